"""The keys that say how a study's results are shown. None of them changes the fit."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from prefreg.keys import ONE_OR_MORE, Section, as_keyword

PRESENTATION_KEYS = ("title", "labels", "contrasts", "table")


def _keyword(given: Any) -> Any:
    return as_keyword(given) if isinstance(given, str) else given


Panel = Literal["effects", "contrasts", "coefficients", "population", "other"]
Names = Annotated[list[str], ONE_OR_MORE]


class TableKeys(Section):
    """A regression table's layout. Where studies share a table, the first to give a key sets it."""

    caption: str | None = Field(None, description="The caption of the table of several studies.")
    heading: str | None = Field(
        None, description="Of this study's column. By default a short `title`, or else its name."
    )
    below: Literal["sd", "interval"] | None = Field(
        None, description="What stands under each estimate; by default its posterior SD."
    )
    panels: Annotated[list[Annotated[Panel, BeforeValidator(_keyword)]], ONE_OR_MORE] = Field(
        [],
        description="In order: `coefficients`, `effects`, `contrasts`, `population`, `other`.",
    )
    rows: Names = Field(
        [], description="The variables or quantities to show, in order. By default, all."
    )
    fold: dict[str, Names] = Field(
        {}, description='For each "Yes" row at the foot, the variables that it stands for.'
    )
    digits: int | None = Field(
        None, ge=0, le=6, description="Decimal places. By default, as suits each row."
    )
    notes: Names = Field([], description="Sentences to add under the table.")
