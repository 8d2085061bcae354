"""Which study file each of a user's fits came from, over all the runs into one folder."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from prefreg.atomic import write_text
from prefreg.errors import InputError
from prefreg.jobs.folder import STAMPS
from prefreg.jobs.settings import Settings, read_settings
from prefreg.jobs.studies import load_studies
from prefreg.study.sampling import Sampling
from prefreg.study.schema import Study


class Origins:
    """Paths are kept relative to the results, since the two often move together."""

    def __init__(self, results: Path, settings: Settings, names: list[str]) -> None:
        """`names` are those of the settings' studies."""
        self._results, self._file = results.resolve(), results / STAMPS / "origins.json"
        self._earlier = json.loads(self._file.read_bytes()) if self._file.exists() else {}
        sampling = settings.model_dump(include=set(Sampling.model_fields))
        self._now = {
            name: {"file": os.path.relpath(file.resolve(), self._results), "sampling": sampling}
            for file, name in zip(dict.fromkeys(settings.studies), names, strict=False)
        }
        self.replaced: list[str] = []

    def record(self, is_fitted: Callable[[str], bool]) -> None:
        """Note this run's study files, and word any that takes the place of another."""
        for name, now in self._now.items():
            earlier = self._earlier.get(name, now)["file"]
            if earlier != now["file"] and not is_fitted(name):
                self.replaced.append(
                    f"This run replaces the results of another study named {name}, "
                    f"which came from {(self._results / earlier).resolve()}."
                )
        write_text(self._file, json.dumps(self._earlier | self._now))

    def others(self) -> dict[str, Study]:
        """The studies of earlier runs as their files now read, where they still do."""
        studies: dict[str, Study] = {}
        for name in self._earlier.keys() - self._now.keys():
            origin = self._earlier[name]
            with suppress(InputError, OSError):
                file = (self._results / origin["file"]).resolve()
                studies |= load_studies([file], read_settings(origin["sampling"]))
        return studies
