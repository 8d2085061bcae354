"""The keys of a study file. Their descriptions become docs/study-files.md."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainValidator,
    SerializeAsAny,
    field_validator,
    model_validator,
)

from prefreg.families import FAMILIES
from prefreg.keys import ONE_OR_MORE, Money, Section, Value, WrongKey, tidy_section
from prefreg.study.data_file import FILE_KEYS, DataFile
from prefreg.study.densities import PriorText
from prefreg.study.preference import Preferences
from prefreg.study.presentation import TableKeys
from prefreg.study.sampling import Sampling

if TYPE_CHECKING:
    FamilyName = str
else:
    FamilyName = Literal[tuple(FAMILIES)]


class OutcomeKeys(Section):
    """How to read the outcome."""

    levels: list[Value] | None = Field(
        None,
        min_length=2,
        description="Binary and ordered families: the categories, lowest first, as in `[No, Yes]`.",
    )
    lower: str | None = Field(
        None,
        description="Family `interval`: column with the lower bound, empty where there is none. "
        "The formula's left side is then only a name.",
    )
    upper: str | None = Field(None, description="Column with the upper bound, likewise.")
    censor_below: Money | None = Field(
        None, description="Family `interval`: an outcome at or below this is censored."
    )
    censor_above: Money | None = Field(None, description="Likewise, at or above.")
    response: Literal["identity", "share", "censored"] | None = Field(
        None,
        description="What marginal effects are effects on: the latent outcome, its inverse logit, "
        "or the outcome as censored.",
    )

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        below, above = self.censor_below, self.censor_above
        if (self.lower is None) != (self.upper is None):
            raise ValueError("give both `lower` and `upper`.")
        if self.lower and (below, above) != (None, None):
            raise ValueError("give either bounds or points of censoring.")
        if below is not None and above is not None and below >= above:
            raise WrongKey("it must be less than `censor_above`.", "censor_below")
        if self.levels and len({level.casefold() for level in self.levels}) < len(self.levels):
            raise WrongKey("a category is listed twice.", "levels")
        return self


class Contrast(Section):
    """An effect as the difference between two settings of a column."""

    from_: float | str = Field(
        alias="from", description="The first value, or `observed` for each row's own."
    )
    to: float | str = Field(description="The second value, or `observed`.")


def _effect_from(given: Any) -> Literal["derivative"] | Contrast:
    if not isinstance(given, str):
        return Contrast.model_validate(given)
    if given.lower() != "derivative":
        raise ValueError("write `derivative`, or two settings such as `{from: 0, to: 1}`.")
    return "derivative"


Effect = Annotated[Literal["derivative"] | Contrast, PlainValidator(_effect_from), SerializeAsAny()]

OldValue = Annotated[Value, BeforeValidator(lambda v: "null" if v is None else v)]
ID_JOINER = " + "
Id = Annotated[
    str,
    BeforeValidator(lambda v: ID_JOINER.join(map(str, v)) if isinstance(v, list | tuple) else v),
]


class Study(Section):
    """Everything that a study file states."""

    name: str = Field("study", description="Not a key: the study file's name.")
    title: str | None = Field(None, description="A caption. Changing it refits nothing.")
    data: DataFile | None = Field(
        None, description="The data: a path, or the keys below. From Python, a DataFrame instead."
    )
    rounds: DataFile | None = Field(
        None, description="A second file with each person's repeated outcomes, joined on `id`."
    )
    decisions: DataFile | None = Field(
        None, description="A file with a row for each decision in a list, joined on `id`."
    )
    covariates: DataFile | None = Field(
        None, description="A file with more columns for each person, joined on `id`."
    )
    id: Id | None = Field(
        None,
        description="Column that identifies people, or several, as in `[Session, Subject]`. "
        "Without it, each row is one person.",
    )
    rounds_id: Id | None = Field(None, description="That column in `rounds`, if its name differs.")
    recode: dict[str, dict[OldValue, Value | None]] = Field(
        {},
        description="For a column, `{old: new}`. Other values stay. `null` is a missing value, on "
        "either side.",
    )
    no_answer_codes: Literal["refuse", "keep"] = Field(
        "refuse",
        description="Values such as -99 that look like codes for no answer. `keep` fits them as "
        "numbers, as when you replicate an analysis that did.",
    )
    derive: dict[str, str] = Field(
        {}, description="New columns, in order, as `name: expression`. They follow `recode`."
    )
    keep: Annotated[list[str], ONE_OR_MORE] = Field(
        [], description="Conditions that a row must meet. They follow `derive`."
    )
    formula: str = Field(
        description="`outcome ~ terms`, where terms name preferences, columns, and groupings such "
        "as `(1 | session)`. The outcome may be a preference."
    )
    formula_comment: str | None = Field(
        None, description="Not a key: a comment after the formula that may be more terms."
    )
    family: FamilyName = Field(
        "",
        exclude_if=lambda name: not name,
        description="The regression; required unless the outcome is a preference. `probit_approx` "
        "uses Stan's `Phi_approx` as its link.",
    )
    outcome: OutcomeKeys = Field(
        default_factory=lambda: OutcomeKeys.model_validate({}),
        description="How to read the outcome.",
    )
    random_effect: bool | None = Field(
        None,
        description="Each person's own intercept and slopes. By default, on when ids repeat.",
    )
    independent: Annotated[list[str], ONE_OR_MORE] = Field(
        [],
        description="Columns that look like sessions or groups, but whose members share nothing.",
    )
    intercept: bool = Field(
        False, description="`true` keeps a constant beside an ordered model's cut-points."
    )
    preferences: Preferences = Field(
        {}, description="For each preference's name in the formula, how it was measured."
    )
    priors: dict[str, PriorText] = Field(
        {},
        description="By term, parameter or group: `normal(0, 1)`, `student_t(3, 0, 1)`, "
        "`cauchy(0, 1)`, `beta(2, 20)`, `flat` or `lkj(2)`. `prefreg check` lists the names and "
        "the defaults.",
    )
    effects: dict[str, Effect] = Field(
        {},
        description="For a column, its marginal effect: `derivative`, or `{from: 0, to: 1}`.",
    )
    effects_by: str | None = Field(
        None, description="A column within whose groups the marginal effects are also given."
    )
    explain_gap: str | None = Field(
        None, description="A 0/1 column. Reports how much of its gap the preferences account for."
    )
    contrasts: dict[str, str] = Field(
        {},
        description="By name, a sum, difference or ratio of reported quantities, such as "
        "`mfx:arm[T.high] - mfx:arm[T.low]`. Changing them refits nothing.",
    )
    labels: dict[str, Value] = Field(
        {},
        description="What tables and figures call a variable, a quantity, or a value such as "
        "`treated=1`. Changing them refits nothing.",
    )
    table: TableKeys = Field(
        default_factory=lambda: TableKeys.model_validate({}),
        description="The table's layout. Changing it refits nothing.",
    )
    sampling: Sampling = Field(
        Sampling.model_validate({}), description="How precisely the study is fitted."
    )

    @property
    def explained(self) -> str | None:
        """The preference that is the outcome, if one is."""
        left = re.sub(r"[\s`]|np\.", "", self.formula.partition("~")[0])
        found = re.fullmatch(r"(\w+)|(?:log|ln)\((?:1-)?(\w+)\)", left)
        name = found and (found[1] or found[2])
        return name if name in self.preferences and not self.outcome.lower else None

    def data_files(self) -> list[Path]:
        """The files that the study reads."""
        sources = (getattr(self, key) for key in FILE_KEYS)
        return [path for source in sources if source for path in source.paths]

    @field_validator("sampling", mode="before")
    @classmethod
    def _tidy_sampling(cls, given: Any) -> Any:
        return tidy_section(Sampling, given)

    @field_validator("formula")
    @classmethod
    def _check_formula(cls, formula: str) -> str:
        outcome, _, terms = formula.partition("~")
        if not (outcome.strip() and terms.strip()):
            raise ValueError("write it as `outcome ~ terms`, such as `entered ~ r + female`.")
        return formula

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        for key in () if self.id else (*FILE_KEYS[1:], "rounds_id"):
            if getattr(self, key):
                raise WrongKey("add `id`, the column that joins the two files.", key)
        tasks = [task for each in self.preferences.values() for task in each.measures.values()]
        if any(task.decisions for task in tasks) and not self.id:
            raise WrongKey(
                "with a row for each decision, add `id` to say whose it is.", "preferences"
            )
        if self.decisions and not any(task.decisions for task in tasks):
            raise WrongKey("no task reads it. Give a list `column` and `codes`.", "decisions")
        return self

    @model_validator(mode="after")
    def _check_family(self) -> Self:
        if name := self.explained:
            for key in ("family", "outcome", "intercept", "explain_gap"):
                value = getattr(self, key)
                if value.model_dump(exclude_none=True) if key == "outcome" else value:
                    raise WrongKey(f"remove it, since the preference {name} is the outcome.", key)
            if self.preferences[name].population.mean:
                path = ("preferences", name, "population", "mean")
                raise WrongKey("remove it: the formula gives this population's mean.", *path)
            return self
        if not self.family:
            raise ValueError("the key `family` is missing.")
        for key, value in self.outcome:
            if value is not None and key not in FAMILIES[self.family].keys:
                others = " or ".join(name for name, each in FAMILIES.items() if key in each.keys)
                problem = f"it does not apply to family {self.family}, only to {others}."
                raise WrongKey(problem, "outcome", key)
        return self
