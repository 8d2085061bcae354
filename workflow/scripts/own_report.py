"""Write the tables, the figures and the report of a user's studies."""

from pathlib import Path

from prefreg_job import job

from prefreg.atomic import write_text
from prefreg.jobs.attempts import attempt, require
from prefreg.reporting.chart import write_chart
from prefreg.reporting.closing import effects_text, layout_text
from prefreg.reporting.coefficient_plot import coefficient_plot
from prefreg.reporting.comparison import loo_table
from prefreg.reporting.curve_figures import distribution_chart, prediction_chart
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.forest_figure import shortcuts_chart
from prefreg.reporting.regression_table import estimates_table, population_table, side_by_side
from prefreg.reporting.report.page import write_report
from prefreg.reporting.table import Table
from prefreg.reporting.table_files import write_paper_table

OF_EACH = {
    "tables/estimates": estimates_table,
    "figures/effects": shortcuts_chart,
    "figures/predicted": prediction_chart,
    "figures/distribution": distribution_chart,
}
OF_ALL = {
    "tables/side_by_side": side_by_side,
    "tables/population": population_table,
    "tables/loo": loo_table,
    "figures/coefficients": coefficient_plot,
}


def write(name: str, make, source, needs=()) -> None:
    """One exhibit, if the rule asks for it."""
    stem = page.parent / name
    if files := [file for file in map(Path, snakemake.output) if file.with_suffix("") == stem]:
        with attempt(files):
            require(needs)
            exhibit = make(source)
            (write_paper_table if isinstance(exhibit, Table) else write_chart)(exhibit, stem)


with job(snakemake, despite_failures=True):
    page = Path(snakemake.output.page)
    fits = [load_fit(page.with_name("fits") / study) for study in snakemake.params.studies]
    for fit in fits:
        record, text = fit.folder / "fit.json", fit.folder / "effects.txt"
        for name, make in OF_EACH.items():
            write(f"{name}_{fit.folder.name}", make, fit, [record])
        with attempt([text]):
            require([record])
            write_text(text, effects_text(fit) + (layout_text(fits) if fit is fits[-1] else ""))
    for name, make in OF_ALL.items():
        write(name, make, fits)
    loo = page.with_name("tables") / "loo.csv" if len(fits) > 1 else None
    write_report(page, fits, snakemake.params.title, loo=loo)
