"""The verdict and the report's opening, on fits that are made to match the printed tables."""

import json
import shutil

import pytest

from prefreg.chapter import audit
from prefreg.chapter.catalogue import SENSITIVITY, STUDIES
from prefreg.chapter.printed import read_printed
from prefreg.chapter.tables import write_table
from prefreg.chapter.verdict import read_verdict, verify, write_verdict
from prefreg.checks.assessment import Assessment, Resolution
from prefreg.errors import PrefregError
from prefreg.failures import record_failure
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.records import write_record


@pytest.fixture(scope="module")
def matching(stand_ins, save_printed_fit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("matching")
    shutil.copytree(stand_ins / "cleaned", folder / "cleaned")
    extras = {"gap:female|share": 0.1, "mfx:r": 0.0}
    for name in STUDIES:
        # The quartile printed as 0.000 must be just below zero to give the printed 0.701.
        shift = {"mfx:delta": -0.0002} if name.startswith("cooperation") else extras
        save_printed_fit(folder, name, shift)
    return folder


@pytest.fixture
def results(matching, tmp_path):
    return shutil.copytree(matching, tmp_path / "results")


def judged(results):
    write_verdict(results, results / "verdict.csv")
    return read_verdict(results / "verdict.csv")


def sections(results, sensitivity=False):
    fits = {name: load_fit(results / "fits" / name) for name in STUDIES}
    return audit.sections(results, fits, sensitivity)


def edit_provenance(results, data_set, **changes):
    path = results / "cleaned" / f"{data_set}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_verify_passes_when_every_number_comes_back(results):
    verdict = judged(results)
    # 9 rows of 10 numbers, 10 of 7, 11 of 4, two probabilities and six counts
    assert verdict["verdict"].value_counts().to_dict() == {"agrees": 178, "not comparable": 34}
    assert "178 agree" in verify(results / "verdict.csv")
    opening, conclusions, *_, data = sections(results)
    assert opening.blocks[0].tone == "good"
    assert "Erratum 7 happens with this workbook." in data.blocks[-1]
    assert all(c.text.startswith("It survives") for c in conclusions.blocks[:4])
    assert "no correction could have touched it" in conclusions.blocks[4].text
    means = verdict[(verdict["exhibit"] == "table_9_3") & (verdict["statistic"] == "mean")]
    # For r: 4,000 independent draws against the chapter's 9,575, and a printed SD of 0.0092
    expected = 4.5 * (1 / 4000 + 1 / 9575) ** 0.5 + 0.00005 / 0.0092
    assert means["allowed_sds"].iloc[0] == pytest.approx(expected, rel=0.1)

    (results / "verdict.csv").write_text(verdict.head().to_csv(index=False))
    with pytest.raises(PrefregError, match="does not cover"):
        verify(results / "verdict.csv")


def test_a_quarter_of_an_sd_or_one_person_differs(results, save_printed_fit):
    save_printed_fit(results, "trust_binary-published", {"mfx:r": 0.25 * 0.0092})
    counts = {"participants": 86, "fewest observations each": 8, "most observations each": 8}
    edit_provenance(results, "cooperation_coded", counts=counts, text_columns=[])
    verdict = judged(results)
    wrong = verdict[verdict["verdict"] == "differs"]
    assert wrong[["exhibit", "term", "statistic"]].values.tolist() == [
        ["table_9_3", "r", "mean"],
        ["table_9_3", "r", "q2.5"],
        ["sample_cooperation", "participants", "count"],
    ]
    with pytest.raises(PrefregError, match="3 differ"):
        verify(results / "verdict.csv")
    opening, conclusions, *_, data = sections(results)
    assert opening.blocks[0].tone == "bad"
    assert "does not happen" in data.blocks[-1]
    assert conclusions.blocks[4].text == "Not judged: Table 9.3 does not come back."
    for name in ("table_9_3", "table_9_3_beside_printed"):
        write_table(name, results, results / name)
        assert "does not come back" in (results / f"{name}.md").read_text().splitlines()[0]
    rows = (results / "table_9_3_beside_printed.md").read_text().replace(" ", "")
    assert "|r|Printed|-0.0409|" in rows and "||Chapter'scode|≠-0.03" in rows


def test_simulated_input_and_a_failed_fit_are_never_checked(results, save_printed_fit):
    save_printed_fit(results, "trust_binary-published", simulated=True)
    edit_provenance(results, "trust", origin="marked")
    save_printed_fit(results, "cooperation-published", failure="R-hat is 1.3")
    verdict = judged(results)
    failed = "the fit of cooperation-published failed its diagnostics"
    assert verdict[verdict["verdict"] == "not checked"].value_counts(
        ["exhibit", "reason", "data"]
    ).to_dict() == {
        ("table_9_2", failed, "authors' files"): 70,
        ("probability_positive", failed, "authors' files"): 2,
        ("table_9_3", "simulated input", "SIMULATED DATA"): 20,
        ("sample_trust", "simulated input", "SIMULATED DATA"): 3,
    }
    with pytest.raises(PrefregError, match="95 were not checked"):
        verify(results / "verdict.csv")
    opening, conclusions, *_ = sections(results)
    assert "partly checked" in opening.blocks[0].title
    assert [c.text.startswith("Not judged") for c in conclusions.blocks] == [False] + [True] * 5


def test_an_unreadable_workbook_costs_only_its_own_numbers(results):
    reason = "/home/someone/DIK2016.xlsx cannot be read."
    for name in ("cooperation", "cooperation_coded"):
        (results / "cleaned" / f"{name}.json").write_text("")
        record_failure(results / "cleaned" / f"{name}.json", reason)
    for version in ("published", "corrected"):
        shutil.rmtree(results / "fits" / f"cooperation-{version}")
        record_failure(results / "fits" / f"cooperation-{version}" / "fit.json", reason)
    verdict = judged(results)
    unchecked = verdict[verdict["verdict"] == "not checked"]
    assert unchecked["reason"].tolist() == ["DIK2016.xlsx cannot be read"] * 75
    assert (verdict["verdict"] == "agrees").sum() == 103
    assert "someone" not in repr(sections(results))


def test_a_conclusion_is_tested_for_its_size_its_readings_and_its_measurement(
    results, save_printed_fit
):
    save_printed_fit(results, "competition-corrected", {"mfx:female": 0.1, "gap:female|share": 0.1})
    for name in SENSITIVITY:
        shift = {"mfx:r": -0.058} if name.endswith("risky_count") else {}
        save_printed_fit(results, name, shift, summary=False)
    shares = {"r": 0.95, "delta": 0.3}
    found = [
        Resolution(preference=p, term=p, open_share=0.1, resolved_share=x)
        for p, x in shares.items()
    ]
    assessment = Assessment(preferences=found, well_measured=False, verdict="")
    write_record(assessment, results / "fits/cooperation-corrected/measurement.json")
    judged(results)
    gap, _, sign, positive, *_ = sections(results, sensitivity=True)[1].blocks
    assert gap.text.startswith("It does not survive") and "reading 9 restores it" in gap.text
    assert "reading 8 reverses it" in positive.text and "reading" not in sign.text
    assert "Poorly resolved: the discount rate." in sign.text
    assert "readings 8 and 10 are untried" in sections(results)[1].blocks[3].text


def test_a_fate_that_monte_carlo_error_could_change_says_so(results, save_printed_fit):
    judged(results)
    assert "Monte Carlo" not in sections(results)[1].blocks[0].text
    save_printed_fit(
        results, "competition-corrected", {"mfx:female": 0.055, "gap:female|share": 0.1}
    )
    assert "Monte Carlo error could change that." in sections(results)[1].blocks[0].text


def test_the_printed_values_are_the_chapters(shared):
    chapter = (shared / "chapter9.txt").read_text()
    for (exhibit, term), row in read_printed().iterrows():
        if exhibit.startswith("table"):
            label = {"r": r"\(r\)", "δ": r"\(\delta\)"}.get(term, term)
            assert f"\n{label} {' '.join(row.dropna())}\n" in chapter
