import csv
import html
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from prefreg.reporting.csv_files import read_csv, write_csv
from prefreg.reporting.table import Table
from prefreg.reporting.table_files import as_markdown, write_table


def table_of(labels, **options):
    return Table(pd.DataFrame({"term": labels, "mean": -1 / 3}), **options)


def csv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_csv_disarms_formulas_and_keeps_numbers(tmp_path):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1"]
    frame = pd.DataFrame({"=head": pd.Categorical([*formulas, "-2.5"]), "mean": -1 / 3})
    write_csv(frame, tmp_path / "t.csv")
    heading, *rows = csv_rows(tmp_path / "t.csv")
    assert heading == ["'=head", "mean"]
    assert [label for label, _ in rows] == [*("'" + formula for formula in formulas), "-2.5"]
    assert {float(number) for _, number in rows} == {-1 / 3}


@given(st.lists(st.text("=+-@'\",\r\n\t 01.aé#", min_size=1), min_size=1), st.booleans())
@example(["None", "NA", "001", "'=x"], True)
def test_csv_gives_back_what_was_written(tmp_path_factory, labels, simulated):
    path, frame = tmp_path_factory.getbasetemp() / "t.csv", table_of(labels).frame
    write_csv(frame, path, simulated)
    pd.testing.assert_frame_equal(read_csv(path), frame, check_exact=True)


@pytest.mark.parametrize("simulated", [True, False])
def test_every_format_says_whether_data_are_simulated(tmp_path, simulated):
    table = table_of(["r", "age"], caption="Effects", simulated=simulated)
    write_table(table, tmp_path / "table_9.1")
    for text in [table.as_text(), *(path.read_text() for path in tmp_path.iterdir())]:
        assert ("SIMULATED DATA" in text) == simulated
    last_column = [row[-1] for row in csv_rows(tmp_path / "table_9.1.csv")]
    assert (last_column == ["data", "SIMULATED DATA", "SIMULATED DATA"]) == simulated


def test_rounding_follows_the_standard_deviation_unless_it_is_given():
    rows = {"mean": [-0.00004, 0.001234, 1234.56, 2e-8], "sd": [0.2, 0.00071, 150.0, 1e-8]}
    frame = pd.DataFrame(rows | {"n": [1, 2, 3, 4], "upper": [np.inf, np.nan, 0, 0]})
    assert Table(frame).cells == [
        ["0.000", "0.200", "1", "∞"],
        ["0.00123", "0.00071", "2", ""],
        ["1234.6", "150.0", "3", "0.0"],
        ["2.00e-08", "1.00e-08", "4", "0.00e+00"],
    ]
    assert Table(frame, columns={"sd": "SD"}, digits=2).cells[:2] == [["0.20"], ["0.00"]]
    assert Table(pd.DataFrame({"sd": [0.2, 0.005]})).cells == [["0.2000"], ["0.0050"]]


def test_the_terminal_table_lines_up_and_has_no_escape_codes():
    text = table_of(["r", "年齢", "a\x1b[2J\nb"], caption="Effects", notes=["40 people."]).as_text()
    assert text.splitlines() == [
        "Effects",
        "term       mean",
        "-------  ------",
        "r        -0.333",
        "年齢     -0.333",
        "a [2J b  -0.333",
        "40 people.",
    ]


@given(st.text("ab_*`|\\<>&[]()!#~$;: é", min_size=1).filter(lambda text: text == text.strip()))
@example("<img src=x onerror=alert(1)> [a](b) &amp; __a__ a_b")
def test_markdown_renders_text_as_text(label):
    markdown = as_markdown(table_of([label], caption=f"x{label}x", notes=[label]))
    page = MarkdownIt().enable(["table", "strikethrough"]).render(markdown)
    text = html.escape(label, quote=False)
    assert f"<strong>x{text}x</strong>" in page
    assert (
        f'<td style="text-align:left">{text}</td>\n<td style="text-align:right">-0.333</td>' in page
    )
    assert f"<p>Note: {text}</p>" in page


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext",
)
def test_latex_compiles_and_prints_text_as_text(tmp_path, hostile):
    commands = [r"\input{absent}", "[1cm]", "*a--b", "<a|b> #1 & 5% {x}", "^^5cend", "!`~"]
    alphabets = [chr(code) for code in [*range(1, 0x180), *range(0x391, 0x3CA), 0x1EC7, 0x2212]]
    tables = {
        "short": table_of([*commands, "年"], caption=hostile, notes=[hostile], simulated=True),
        "long": table_of([hostile * 2, *alphabets, "–—‘’“”…€≤≥≠≈∞→√", "last row"]),
        "wide": Table(pd.DataFrame(np.full((50, 20), -1 / 3))),
    }
    for name, table in tables.items():
        write_table(table, tmp_path / name)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        r"\input{short}\input{wide}\input{long}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout and "too large" not in run.stdout
    printed = subprocess.check_output(["pdftotext", tmp_path / "paper.pdf", "-"], text=True)
    for text in [*commands[:4], "SIMULATED DATA", "−0.333", "δ", "[U+5E74]", "last row"]:
        assert text in printed
