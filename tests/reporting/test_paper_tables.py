"""A paper's table and contrasts, from draws that are made up so that the answers are known."""

import io
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest

from prefreg.data.selection import build_sample
from prefreg.errors import InputError
from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.model.assembly import build_problem
from prefreg.model.estimand import Estimand
from prefreg.reporting.closing import layout_text
from prefreg.reporting.coefficient_plot import coefficient_plot
from prefreg.reporting.contrasts import with_contrasts
from prefreg.reporting.fitted import UnsavedFit
from prefreg.reporting.records import FitRecord, SampleRecord, StudyRecord
from prefreg.reporting.regression_table import estimates_table, population_table, side_by_side
from prefreg.reporting.sample_record import describe_sample
from prefreg.reporting.table import Table
from prefreg.reporting.table_files import write_paper_table
from prefreg.reporting.word import as_word
from prefreg.reporting.wording import Wording
from prefreg.study.load import study_from

DIAGNOSTICS = Diagnostics(n=1200, people=60, seed=1, cpu_s=1, attempts=1, draws=2000)


def normal(mean, sd=0.5):
    """Draws with exactly this mean and SD."""
    draws = np.random.default_rng(abs(int(1000 * mean))).normal(size=(4, 500))
    return mean + sd * (draws - draws.mean()) / draws.std(ddof=1)


def posterior_of(coefficients, effects=None):
    """A linear model's, unless `effects` says otherwise."""
    drawn = {term: normal(mean) for term, mean in coefficients.items()}
    records = {
        Estimand(variable=t): x for t, x in drawn.items() if t.isidentifier() and t.islower()
    }
    records |= effects or {}
    return Posterior(
        DIAGNOSTICS,
        drawn,
        {"sigma": normal(9), "mean(r)": normal(0.4), "sd(r)": normal(0.7)},
        {record.name: x for record, x in records.items()},
        estimands={record.name: record for record in records},
    )


def fit_of(name, posterior, sample=None, **keys):
    keys["preferences"] = {"r": {"task": "holt_laury"}}
    return UnsavedFit(
        StudyRecord(name=name, formula="y ~ r", family="linear", study=keys),
        FitRecord(**DIAGNOSTICS.model_dump()),
        Path(),
        draws=with_contrasts(posterior, keys.get("contrasts", {})),
        described=sample or SampleRecord(groups={"session": 6}),
    )


def two_studies(**keys):
    wide = {"Intercept": 3, "r": -2, "age": 1, "C(wave)[T.2]": 4, "C(wave)[T.3]": 5, "r:age": 6}
    return [
        fit_of("short", posterior_of({"Intercept": 3, "r": -1}), **keys),
        fit_of("long", posterior_of(wide)),
    ]


def test_the_default_table_has_each_linear_coefficient_once_and_the_sample_at_its_foot():
    table = side_by_side(two_studies(labels={"r": "Risk aversion", "y": "Effort", "wave": "Wave"}))
    assert table.headings == ["", "(1) short", "(2) long"]
    assert table.cells[:5] == [
        ["Coefficients", "", ""],
        ["Risk aversion", "-1.000", "-2.000"],
        ["", "(0.500)", "(0.500)"],
        ["age", "", "1.000"],
        ["", "", "(0.500)"],
    ]
    assert [row[0] for row in table.cells[5 : table.foot : 2]] == [
        "Wave = 2",
        "Wave = 3",
        "Risk aversion × age",
        "Constant",
    ]
    assert [row[:2] for row in table.cells[table.foot :]] == [
        ["Outcome", "Effort"],
        ["Model", "Linear"],
        ["Task", "Holt–Laury"],
        ["People", "60"],
        ["Observations", "1,200"],
        ["Groups: session", "6"],
    ]
    assert ["SD of r", "0.700", "0.700"] in population_table(two_studies()).cells


def test_rows_are_chosen_ordered_and_folded_while_the_csv_file_keeps_them_all():
    fits = two_studies(
        table={"rows": ["AGE", "r", "agee"], "fold": {"Waves": ["wave"]}, "digits": 1}
    )
    table = side_by_side(fits)
    assert [row[0] for row in table.cells[1 : table.foot : 2]] == ["age", "r", "r × age"]
    assert table.cells[1] == ["age", "", "1.0"]
    assert table.cells[table.foot] == ["Waves", "No", "Yes"]
    pd.testing.assert_frame_equal(table.tidy, side_by_side(two_studies()).tidy)
    assert layout_text(fits) == "table.rows: no study has 'agee'. Did you mean 'age'?\n"


def test_one_name_under_two_labels_is_two_rows():
    posterior = posterior_of({"r": 1})
    fits = [fit_of(label, posterior, labels={"r": label}) for label in ("Gains", "Losses")]
    cells = side_by_side(fits).cells
    assert ["Gains", "1.000", ""] in cells and ["Losses", "", "1.000"] in cells


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("edad", "Age in years"),
        ("I(edad ** 2)", "Age in years, squared"),
        ("log(edad):r", "log(Age in years) × Risk"),
        ("C(arm)[T.High: 10]", "Arm: High: 10"),
        ("r:C(arm)[T.Low]", "Risk × Small stakes"),
        ("a:b:r", "a:b × Risk"),
    ],
)
def test_terms_take_the_studys_labels_and_then_the_files(term, words):
    sample = SampleRecord(
        labels={"edad": "Age in years", "arm": "Treatment arm", "a:b": "a:b"},
        value_labels={"arm": {"1": "Low", "2": "High: 10"}},
    )
    assert (
        Wording({"R": "Risk", "arm": "Arm", "arm = 1": "Small stakes"}, sample).term(term) == words
    )


def test_contrasts_are_taken_draw_by_draw():
    low, high = (Estimand(variable="arm", level=level) for level in ("1-2", "1-2 + x"))
    posterior = posterior_of({"r": 5, "r:age": 2}, {low: normal(1), high: normal(4)})
    stated = {
        "gap": "mfx:arm[T.1-2 + x]-mfx:arm[T.1-2]",
        "slope": "-(R + 30*r:age)/2",
        "worth": "r:age / r",
        "scaled": "mfx:r*sd(r)",
    }
    found, draws = with_contrasts(posterior, stated), posterior.draws
    assert found.contrasts["gap"] == pytest.approx(normal(4) - normal(1))
    assert found.contrasts["slope"].mean() == pytest.approx(-32.5)
    assert found.contrasts["scaled"] == pytest.approx(draws["r"] * draws["sd(r)"])
    lower, median, upper = np.quantile(draws["r:age"] / draws["r"], [0.025, 0.5, 0.975])
    cells = estimates_table(fit_of("a", posterior, contrasts=stated)).cells
    assert cells[cells.index(["worth", f"{median:.3f}"]) + 1] == ["", f"[{lower:.3f}, {upper:.3f}]"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mfx:rr - r", "'mfx:rr' is not reported. Did you mean 'mfx:r'"),
        ("exp(r)", "not reported"),
        ("r ** 9", "use only"),
        ("r +", "Cannot read"),
        ("1 + 2", "names no quantity"),
        ("r / 0", "divides by zero"),
        ("sigma", "two quantities"),
    ],
)
def test_a_wrong_contrast_is_named(text, message):
    with pytest.raises(InputError, match=f"contrasts.c: .*{message}"):
        with_contrasts(posterior_of({"r": 1, "sigma": 2}), {"c": text})


def test_differences_between_groups_come_without_asking():
    r = Estimand(variable="r")
    within = {r.replace(by="arm", group=g): normal(m) for g, m in [("a", 1), ("b", 3), ("c", 7)]}
    fit = fit_of("a", posterior_of({"r": 1}, within | {r: normal(2)}), labels={"arm=a": "Control"})
    assert fit.posterior.effects["mfx:r|arm=c vs b"] == pytest.approx(normal(7) - normal(3))
    cells = estimates_table(fit).cells
    assert ["r, Control", "1.000"] in cells and ["r, arm: c − Control", "6.000"] in cells


def test_the_coefficient_plot_draws_what_its_data_say():
    chart = coefficient_plot(two_studies(), rows=["r"])
    assert chart.data[["study", "mean"]].round(6).to_numpy().tolist() == [
        ["short", -1],
        ["long", -2],
    ]
    drawn = [bars.get_segments()[0][:, 0] for bars in chart.figure.axes[0].collections]
    assert np.allclose(drawn, [np.quantile(normal(mean), [0.025, 0.975]) for mean in (-1, -2)])


def test_word_keeps_text_as_text_and_equal_tables_are_equal_files(hostile):
    labels = [hostile, '</w:t><w:fldSimple w:instr="DDE x"/>', "=1+1", "a\x00\uffffb"]
    table = Table(
        pd.DataFrame({"term": labels, "mean": -1 / 3}), hostile, [hostile], simulated=True
    )
    document = docx.Document(io.BytesIO(as_word(table)))
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows[1:]] == [
        [label, "−0.333"] for label in [*labels[:3], "a b"]
    ]
    assert [p.text for p in document.paragraphs] == [
        f"SIMULATED DATA. {hostile}",
        f"Notes: {hostile}",
    ]
    assert as_word(table) == as_word(replace(table))


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext",
)
def test_a_long_table_with_panels_compiles_and_fits_its_pages(tmp_path, hostile):
    posterior = posterior_of({f"x{n}": n for n in range(40)} | {"r": -1})
    keys = {"labels": {"r": hostile, "y": hostile}, "contrasts": {hostile: "r / x9"}}
    fits = [fit_of(name, posterior, **keys) for name in ("[a]", "*b & a heading that is long")]
    write_paper_table(side_by_side(fits), tmp_path / "table")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{table}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout and "too large" not in run.stdout
    printed = subprocess.check_output(["pdftotext", tmp_path / "paper.pdf", "-"], text=True)
    assert all(text in printed for text in ["B. Contrasts", "39.000", "<script>", "Observations"])


def test_a_stata_files_labels_are_the_default(tmp_path):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(30, 4)), columns=["y", "edad", "a", "b"])
    data.assign(arm=np.arange(30) % 2).to_stata(
        tmp_path / "d.dta",
        variable_labels={"edad": "Age in years", "arm": "Arm", "a": "Score", "b": "Score"},
        value_labels={"arm": {0: "Control", 1: "Bonus"}},
    )
    keys = {"data": tmp_path / "d.dta", "formula": "y ~ edad + a + b + C(arm)", "family": "linear"}
    sample = build_sample(study := study_from(keys))
    problem = build_problem(study, sample)
    words = map(Wording({}, describe_sample(sample, problem)).term, problem.regression.terms)
    assert list(words) == ["Constant", "Age in years", "a", "b", "Arm: Bonus"]


def test_a_preference_that_is_the_outcome_is_laid_out_as_a_regression():
    treated, slope = Estimand(variable="treated"), normal(2)
    parameters = {"mean(r)": normal(1), "mean(r):treated": slope, "sd(r|session)": normal(3)}
    posterior = Posterior(
        DIAGNOSTICS, {}, parameters, {treated.name: slope}, estimands={treated.name: treated}
    )
    fit = fit_of("a", posterior)
    study = fit.study.model_copy(update={"formula": "r ~ treated", "family": ""})
    table = estimates_table(replace(fit, study=study))
    assert [row for row in table.cells[: table.foot + 2] if row[0]] == [
        ["A. Coefficients", ""],
        ["treated", "2.000"],
        ["Constant", "1.000"],
        ["B. Other parameters", ""],
        ["SD of session effects on r", "3.000"],
        ["Outcome", "r"],
        ["Task", "Holt–Laury"],
    ]
