"""Which raw files a run uses."""

import subprocess
import sys

import pytest

from prefreg.chapter import sources
from prefreg.chapter.sources import STAND_INS, closing_message, locate
from prefreg.errors import InputError
from prefreg.paths import ROOT


@pytest.fixture
def raw(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "DEFAULT_RAW_DIR", tmp_path / "raw")
    return tmp_path / "raw"


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def test_a_study_with_no_files_gets_a_stand_in_and_the_message_says_where_to_go(raw, tmp_path):
    put(raw, "Data_website_IndivChar.xlsx", ".DS_Store", "README.md")
    located = locate(None, tmp_path)
    assert located["cooperation"] == sources.RawFile(raw / "Data_website_IndivChar.xlsx", "real")
    assert located["trust"].origin == located["competition"].origin == "stand_in"
    message = closing_message(located)
    assert "SIMULATED DATA" in message
    assert "10.1017/esa.2025.2" in message
    assert "Davis" not in message


def test_a_marker_makes_every_file_simulated(raw, tmp_path):
    put(raw, *STAND_INS)
    assert closing_message(locate(raw, tmp_path)) == ""
    put(raw, "SIMULATED")
    assert {file.origin for file in locate(raw, tmp_path).values()} == {"marked"}


def test_an_explicit_folder_must_hold_everything(raw, tmp_path):
    put(raw, *(name for name in STAND_INS if name != "DIK2016.xlsx"))
    with pytest.raises(InputError, match=r"raw/DIK2016\.xlsx"):
        locate(raw, tmp_path)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("DIK2016 (1).xlsx", "raw/DIK2016.xlsx"),
        ("HW2025/confinobs_all_clean_2.dta", "raw/HW2025/Dataset/confinobs_all_clean_2.dta"),
        ("SPG2018/Extensive margin data.csv", "raw/SPG2018/Intensive margin data.csv"),
        ("supplement.zip", "raw/SPG2018/Extensive margin data.csv"),
    ],
)
def test_a_misnamed_or_lone_file_is_never_replaced_by_a_stand_in(raw, tmp_path, name, expected):
    put(raw, name)
    with pytest.raises(InputError, match=expected):
        locate(None, tmp_path)


def test_a_studys_other_material_may_stay_beside_its_data(raw, tmp_path):
    put(raw, "HW2025/Dataset/confinobs_all_clean_2.dta", "HW2025/Code/analysis.do")
    assert locate(None, tmp_path)["trust"].origin == "real"


def test_two_different_workbooks_are_refused(raw, tmp_path):
    put(raw, "DIK2016.xlsx", "Data_website_IndivChar.xlsx")
    with pytest.raises(InputError, match="differ"):
        locate(None, tmp_path)


def test_the_catalogue_imports_no_numpy():
    code = "import sys, prefreg.chapter.sources, prefreg.chapter.catalogue; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "workflow", text=True)
    assert "numpy" not in loaded.split()
