"""What every section of a study file shares: forgiving spelling, and helpful refusals."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

# What Stata and R call things. The nearest spelling would mislead: tobit is not probit.
_OUR_NAMES = {"tobit": "interval", "intreg": "interval", "ols": "linear", "gaussian": "linear"}
_OUR_NAMES |= {"binomial": "logit", "ologit": "ordered_logit", "oprobit": "ordered_probit"}


class WrongKey(ValueError):
    """A problem that lies at `path` below the section being checked."""

    def __init__(self, message: str, *path: str) -> None:
        super().__init__(message)
        self.path = path


def suggest(name: object, valid: Iterable[object]) -> str:
    """A sentence with the valid name nearest to `name`, or with a few if none is near."""
    names = {str(each).casefold(): str(each) for each in valid}
    written = str(name).casefold()
    if (ours := _OUR_NAMES.get(written, "")) and ours in names:
        return f"Did you mean '{names[ours]}'?"
    if near := difflib.get_close_matches(written, names, n=1):
        return f"Did you mean '{names[near[0]]}'?"
    shown = [each[:40] for each in list(names.values())[:12]]
    return f"Choose from: {', '.join(shown)}{', ...' * (len(names) > 12)}." if names else ""


def in_yaml(text: str) -> str:
    """A value as a message should show it, so that it can be pasted between brackets."""
    return text if re.fullmatch(r"-?\w[\w. ]*", text) else json.dumps(text, ensure_ascii=False)


def as_keyword(text: object) -> str:
    """`Holt-Laury` and `ordered logit` as the schema spells them."""
    return re.sub(r"[\s-]+", "_", str(text).strip().lower())


def keywords(annotation: Any) -> list[str]:
    """The words that a key accepts, if it takes one of a fixed few."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    options = [part for part in get_args(annotation) if get_origin(part) is Literal]
    return [] if get_origin(annotation) is dict else [w for o in options for w in get_args(o)]


def tidy_section(model: type[BaseModel], given: Any) -> Any:
    """Respell keys and keywords, leave out empty keys, and refuse unknown ones."""
    if not isinstance(given, Mapping):
        return given
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    tidy = {}
    for written, value in given.items():
        key = as_keyword(written).rstrip("_")
        if key not in fields:
            raise WrongKey(f"unknown key. {suggest(key, fields)}", str(written))
        if key in tidy:
            raise WrongKey("this key is given twice.", key)
        if value is None:
            continue
        if words := keywords(fields[key].annotation):
            if as_keyword(value) not in words:
                raise WrongKey(f"'{value}' is not allowed. {suggest(value, words)}", key)
            value = as_keyword(value)
        tidy[key] = value
    return tidy


class Section(BaseModel):
    """A group of keys."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        serialize_by_alias=True,
        ser_json_inf_nan="constants",
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        return tidy_section(cls, cls.from_shorthand(given))

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        """The keys that a bare value stands for."""
        return given


def _read_fraction(value: Any) -> Any:
    if isinstance(value, str):
        if re.fullmatch(r"\d+ */ *[1-9]\d*", value):
            return float(Fraction(value.replace(" ", "")))
        if re.fullmatch(r"\d+(\.\d+)? *%", value):
            return float(value[:-1]) / 100
    return value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


ONE_OR_MORE = BeforeValidator(_listed)
Chance = Annotated[float, Field(ge=0, le=1), BeforeValidator(_read_fraction)]
Money = Annotated[float, Field(allow_inf_nan=False)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False), BeforeValidator(_read_fraction)]
# A value in the data, kept as text so that it can be matched to a number, a word or a label.
Value = Annotated[str, BeforeValidator(lambda v: str(v) if isinstance(v, bool) else v)]
