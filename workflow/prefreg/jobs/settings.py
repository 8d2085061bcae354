"""The keys of config/config.yaml and of `--config`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from prefreg.errors import InputError
from prefreg.keys import ONE_OR_MORE, Section, WrongKey
from prefreg.study.sampling import Sampling

# YAML reads a folder named 2025 as a number, and the shell leaves the ~ of key=~/folder alone.
Location = Annotated[Path, BeforeValidator(lambda given: Path(str(given)).expanduser())]
# The working directory may change.
Absolute = Annotated[Location, AfterValidator(lambda path: path.absolute())]


class Settings(Section):
    """What to run, and where."""

    results_dir: Location = Path("results")
    raw_dir: Absolute | None = None
    studies: Annotated[list[Absolute], ONE_OR_MORE] = Field(default_factory=list)
    plan: Absolute | None = None
    replications: int | None = Field(None, ge=2, le=10_000)
    ess: int | None = None
    seed: int | None = None
    chains: int | None = None
    max_draws: int | None = None

    def sampling(self, stated: Sampling) -> Sampling:
        """A study's sampling, with whatever is set here in place of its own."""
        changes = self.model_dump(include=set(Sampling.model_fields), exclude_none=True)
        return Sampling.model_validate(stated.model_dump() | changes)


def read_settings(config: Mapping[str, Any]) -> Settings:
    """Check the workflow's config."""
    try:
        settings = Settings.model_validate(dict(config))
        settings.sampling(Sampling.model_validate({}))
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, WrongKey):
            raise InputError(f"Setting {cause.path[0]}: {cause}") from None
        raise InputError(f"Setting {first['loc'][0]}: {first['msg']}.") from None
    if settings.studies and settings.raw_dir:
        raise InputError("raw_dir is for the chapter's studies. A study file names its own data.")
    if settings.plan and (settings.studies or settings.raw_dir):
        raise InputError("A plan simulates its own data, so it takes no studies or raw_dir.")
    if any(brace in str(settings.results_dir) for brace in "{}"):
        raise InputError("Snakemake cannot write to a results_dir with { or } in its name.")
    return settings
