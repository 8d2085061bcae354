"""Studies as the rules see them: read once, and described without this machine's paths."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from prefreg.errors import InputError
from prefreg.jobs.settings import Settings
from prefreg.study.data_file import FILE_KEYS
from prefreg.study.load import load_study
from prefreg.study.schema import Study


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
    for key in FILE_KEYS:
        if source := getattr(study, key):
            first, *below = (path.name for path in source.paths)
            keys[key] |= {"path": first, "below": below or None}
    return keys


def validate(study: Study) -> None:
    """Raise InputError now if the study's own job would, which first removes earlier results."""
    from prefreg.data.selection import build_sample  # slow, and often nothing has changed
    from prefreg.model.assembly import build_problem
    from prefreg.reporting.contrasts import check_contrasts

    try:
        check_contrasts(study.contrasts, build_problem(study, build_sample(study)))
    except InputError as error:
        raise InputError(f"{study.name}: {error}") from None
