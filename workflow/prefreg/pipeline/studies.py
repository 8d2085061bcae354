"""Studies as the rules see them: read once, and described without this machine's paths."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from prefreg.errors import InputError
from prefreg.pipeline.settings import Settings
from prefreg.study.load import load_study
from prefreg.study.schema import Study

_FILES = ("data", "rounds")


def load_studies(
    files: Iterable[Path], settings: Settings, data_dir: Path | None = None
) -> dict[str, Study]:
    """Each study by name. With a `data_dir`, the workflow itself will make the data."""
    studies = {}
    named: dict[str, Path] = {}
    for file in dict.fromkeys(files):
        study = load_study(file, data_dir)
        # Some file systems ignore letter case.
        if (first := named.setdefault(study.name.casefold(), file)) != file:
            raise InputError(f"{first} and {file} would share a results folder. Rename one.")
        if set(study.name) & set("{}"):
            raise InputError(f"{file}: a study's name cannot hold {{ or }}. Rename the file.")
        if study.data is None:
            raise InputError(f"{file}: the key `data` is missing.")
        for data in study.data_files() if data_dir is None else ():
            if not data.is_file():
                raise InputError(f"{file}: there is no data file {data}.")
        sampling = settings.sampling(study.sampling)
        studies[study.name] = study.model_copy(update={"sampling": sampling})
    return studies


def portable_keys(study: Study, without: Iterable[str] = ()) -> dict[str, Any]:
    """The study's keys, with each data file's name in place of its path."""
    keys = study.model_dump(mode="json", exclude=set(without))
    for key in _FILES:
        if keys[key]:
            keys[key]["path"] = Path(keys[key]["path"]).name
    return keys


def located_study(keys: Mapping[str, Any], files: list[Path]) -> Study:
    """The study that `portable_keys` described, with its data at these paths."""
    located = {key: keys[key] | {"path": file} for key, file in zip(_FILES, files, strict=False)}
    return Study.model_validate({**keys, **located})
