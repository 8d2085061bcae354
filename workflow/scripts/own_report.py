"""Write the tables, the figures and the report of a user's studies."""

from pathlib import Path

from prefreg_job import job

from prefreg.atomic import write_text
from prefreg.jobs.attempts import attempt, require
from prefreg.reporting.comparison import loo_table, side_by_side
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.fonts import font_notes
from prefreg.reporting.forest_figure import shortcuts_figure
from prefreg.reporting.report.page import write_report
from prefreg.reporting.study_tables import effects_table, estimates_table
from prefreg.reporting.style import save_figure
from prefreg.reporting.table import one_line
from prefreg.reporting.table_files import write_table


def files_of(stem: Path) -> list[Path]:
    return [file for file in map(Path, snakemake.output) if file.with_suffix("") == stem]


def effects_text(fit: Fit) -> str:
    caption = f"{fit.study.name}: average marginal effects on {fit.outcome}"
    table = effects_table(fit.posterior, caption, fit.study.simulated)
    losses = fit.table("flow").query("dropped > 0").itertuples()
    notes = [*(f"Rows dropped: {row.dropped:,} ({row.step})" for row in losses), *fit.study.notes]
    notes += font_notes([fit.study.title, fit.study.formula, *fit.posterior.draws])
    return "\n".join([table.as_text(), *map(one_line, notes)]) + "\n"


with job(snakemake, despite_failures=True):
    page = Path(snakemake.output.page)
    tables, figures = page.with_name("tables"), page.with_name("figures")
    folders = [page.with_name("fits") / study for study in snakemake.params.studies]
    for folder in folders:
        table, figure = tables / f"estimates_{folder.name}", figures / f"effects_{folder.name}"
        with attempt([*files_of(table), *files_of(figure), folder / "effects.txt"]):
            require([folder / "fit.json"])
            fit = load_fit(folder)
            write_table(estimates_table(fit), table)
            write_text(folder / "effects.txt", effects_text(fit))
            save_figure(shortcuts_figure(fit), figure, fit.study.simulated)
    if len(folders) > 1:
        for name, compare in {"side_by_side": side_by_side, "loo": loo_table}.items():
            with attempt(files_of(tables / name)):
                write_table(compare(list(map(load_fit, folders))), tables / name)
    loo = tables / "loo.csv" if len(folders) > 1 else None
    write_report(page, folders, snakemake.params.title, loo=loo)
