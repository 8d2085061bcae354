import shutil

import pytest
from playwright.sync_api import sync_playwright

from prefreg.checks.assessment import Assessment
from prefreg.failures import record_failure
from prefreg.reporting.comparison import loo_table
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.forest_figure import shortcuts_chart
from prefreg.reporting.records import write_record
from prefreg.reporting.report.blocks import Callout, Heading, Picture, ReportSection
from prefreg.reporting.report.page import write_report
from prefreg.reporting.style import png_bytes
from prefreg.reporting.table_files import write_table


@pytest.fixture(scope="module")
def reports(tmp_path_factory, write_fit, hostile):
    """A folder with a user's report and one that has opening sections."""
    root = tmp_path_factory.mktemp("private")
    fits = [
        write_fit(root / "plain", notes=[f"Read '{root}/my data/trial.csv' in 1/2 s."]),
        write_fit(root / "odd", term=hostile + "w" * 90, simulated=True, notes=[hostile]),
        write_fit(root / "broken", failure=f"R-hat is 1.4; see {root}/chain.txt. Try more draws."),
    ]
    (root / "broken" / "measurement.json").unlink()
    write_table(loo_table([load_fit(folder) for folder in fits]), root / "loo")
    write_report(root / "own.html", fits, hostile, loo=root / "loo.csv")
    picture = Picture(png_bytes(shortcuts_chart(load_fit(fits[0])).figure), hostile)
    opening = ReportSection(
        "Verdict", [Callout(hostile, hostile, "good"), Heading(hostile), picture]
    )
    write_report(root / "opened.html", fits, "Replication", [opening])
    return root


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def test_the_report_gives_each_studys_evidence_and_the_failure(reports):
    page = (reports / "own.html").read_text()
    effect = load_fit(reports / "plain").posterior.effects["mfx:age"].mean()
    for text in [
        f"−{-effect:.3f}",
        "The task measures r well.",
        "missing age",
        "0.150 to ∞",
        "normal(0, 1)",
        "Shares outside their line: 0 of 2",
        "Best of 2.",
        "R-hat is 1.4; see chain.txt. Try more draws.",
        "trial.csv&#39; in 1/2 s.",
        ">77<",
    ]:
        assert text in page
    assert "Average marginal effects" not in page.partition("<h2>broken</h2>")[2]


def test_a_failed_fit_still_says_that_its_task_measures_poorly(tmp_path, write_fit):
    folder = write_fit(tmp_path / "broken", failure="R-hat is 1.4.")
    poor = Assessment(preferences=[], well_measured=False, verdict="Every interval is open.")
    write_record(poor, folder / "measurement.json")
    write_report(tmp_path / "page.html", [folder], "Report")
    assert "Every interval is open." in (tmp_path / "page.html").read_text()


def test_the_report_holds_no_ids_or_folders(reports):
    page = (reports / "own.html").read_text()
    for private in ["participant-", reports.name, "my data"]:
        assert private not in page


def test_only_simulated_results_are_stamped(reports):
    for name, simulated in {"plain": False, "odd": True}.items():
        write_report(reports / "one.html", [reports / name])
        figures = (reports / "one.html").read_text().partition("Input files")[0].split("<figure>")
        assert {"SIMULATED DATA" in figure for figure in figures} == {simulated}


def test_the_report_is_built_when_every_fit_failed(reports):
    write_table(loo_table([load_fit(reports / "broken")] * 2), reports / "none")
    write_report(reports / "failed.html", [reports / "broken"] * 2, loo=reports / "none.csv")
    assert "Its fit failed." in (reports / "failed.html").read_text()


def test_the_report_says_what_could_not_be_made(tmp_path, write_fit):
    folders = [write_fit(tmp_path / "good"), tmp_path / "unread"]
    record_failure(folders[1] / "fit.json", f"{tmp_path}/data.csv is empty.")
    record_failure(folders[0] / "measurement.json", "The disk is full.")
    record_failure(tmp_path / "loo.csv", "There is no memory left.")
    write_report(tmp_path / "page.html", folders, loo=tmp_path / "loo.csv")
    page = (tmp_path / "page.html").read_text()
    for text in [
        "<p>data.csv is empty.",
        "disk is full.",
        "no memory left.",
        "marginal effects on",
    ]:
        assert text in page
    assert "Well measured</strong>" not in page


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize(("name", "pictures"), [("own.html", 0), ("opened.html", 1)])
def test_the_report_works_in_a_browser(browser, reports, hostile, name, pictures, width):
    page, events, address = browser.new_page(), [], (reports / name).as_uri()
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: events.append(what))
    page.on("request", lambda request: events.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(address)
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")

    assert events == [address]
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * pictures
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.links].every(a => document.querySelector(a.hash))")
    assert page.evaluate("document.scripts.length") == 0
    cells = page.evaluate(
        "[...document.querySelectorAll('td.n')].map(c => c.getBoundingClientRect().right)"
    )
    assert max(cells) <= width
    assert hostile in page.inner_text("main")
    bars = [bar.bounding_box()["width"] for bar in page.locator(".bar").all()[:2]]
    assert bars[0] / bars[1] == pytest.approx(30 / 10, rel=0.02)
    page.close()
