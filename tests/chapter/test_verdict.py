"""The verdict and the report's opening, on fits that are made to match the printed tables."""

import json
import shutil

import pytest

from prefreg.chapter.audit import sections
from prefreg.chapter.catalogue import STUDIES
from prefreg.chapter.printed import read_printed
from prefreg.chapter.verdict import read_verdict, verify, write_verdict
from prefreg.errors import PrefregError
from prefreg.reporting.report.blocks import Callout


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


def edit_provenance(results, data_set, **changes):
    path = results / "cleaned" / f"{data_set}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def callouts(section):
    return [block for block in section.blocks if isinstance(block, Callout)]


def test_verify_passes_when_every_number_comes_back(results):
    verdict = judged(results)
    # 9 rows of 10 numbers, 10 of 7, 11 of 4, two probabilities and seven counts
    assert verdict["verdict"].value_counts().to_dict() == {"agrees": 179, "not comparable": 34}
    assert "179 agree" in verify(results / "verdict.csv")
    opening, data, conclusions, *_ = sections(results)
    assert opening.blocks[0].tone == "good"
    assert "Erratum 7 happens with this workbook: 8 of the 8" in data.blocks[-1]
    assert [c.text.partition(".")[0] for c in callouts(conclusions)] == ["It survives"] * 4

    (results / "verdict.csv").write_text(verdict.head().to_csv(index=False))
    with pytest.raises(PrefregError, match="does not cover"):
        verify(results / "verdict.csv")


def test_a_quarter_of_an_sd_or_one_person_differs(results, save_printed_fit):
    save_printed_fit(results, "trust_binary-published", {"mfx:r": 0.25 * 0.0092})
    save_printed_fit(results, "trust_binary-corrected", {"mfx:r": 0.04})
    counts = {"participants": 86, "fewest observations each": 8, "most observations each": 8}
    edit_provenance(results, "cooperation_coded", counts=counts, text_columns=[])
    verdict = judged(results)
    wrong = verdict[verdict["verdict"] == "differs"]
    assert wrong[["exhibit", "term", "statistic"]].values.tolist() == [
        ["table_9_3", "r", "mean"],
        ["sample_cooperation", "participants", "count"],
    ]
    with pytest.raises(PrefregError, match="2 differ"):
        verify(results / "verdict.csv")
    opening, data, conclusions, *_ = sections(results)
    assert opening.blocks[0].tone == "bad"
    assert "does not happen" in data.blocks[-1]
    assert callouts(conclusions)[-1].text.startswith("It does not survive.")


def test_simulated_input_and_a_failed_fit_are_never_checked(results, save_printed_fit):
    save_printed_fit(results, "trust_binary-published", simulated=True)
    edit_provenance(results, "trust", origin="marked")
    save_printed_fit(results, "cooperation-published", failure="R-hat is 1.3")
    verdict = judged(results)
    assert verdict[verdict["verdict"] == "not checked"].value_counts(
        ["exhibit", "reason", "data"]
    ).to_dict() == {
        ("table_9_2", "a fit failed", "authors' files"): 70,
        ("probability_positive", "a fit failed", "authors' files"): 2,
        ("table_9_3", "simulated input", "SIMULATED DATA"): 20,
        ("sample_trust", "simulated input", "SIMULATED DATA"): 4,
    }
    with pytest.raises(PrefregError, match="96 were not checked"):
        verify(results / "verdict.csv")
    opening, _, conclusions, *_ = sections(results)
    assert "partly checked" in opening.blocks[0].title
    assert callouts(conclusions)[1].text.startswith("It was not checked.")
    assert callouts(conclusions)[3].text.startswith("On SIMULATED DATA, it")


def test_the_printed_values_are_the_chapters(shared):
    chapter = (shared / "chapter9.txt").read_text()
    for (exhibit, term), row in read_printed().iterrows():
        if exhibit.startswith("table"):
            label = {"r": r"\(r\)", "δ": r"\(\delta\)"}.get(term, term)
            assert f"\n{label} {' '.join(row.dropna())}\n" in chapter
