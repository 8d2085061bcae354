"""An example's two fits, and what the corrections change."""

from dataclasses import dataclass

import pandas as pd

from prefreg.chapter.errata import cite
from prefreg.chapter.layouts import CODE, CORRECTED, LAYOUT_OF, PRINTED, arrange, explained
from prefreg.chapter.printed import printed_rows
from prefreg.reporting.fitted import Fit
from prefreg.reporting.forest_lines import ForestLine
from prefreg.reporting.table import format_number

_SMALL_SHIFT = 0.2


@dataclass(frozen=True)
class Versions:
    """The fit of the chapter's code, which is the study named -published, and the corrected one."""

    example: str
    code: Fit
    corrected: Fit

    def sample_notes(self) -> list[str]:
        """A sentence if the two fits do not use the same rows."""
        sizes = [f"{f.record.people:,} people ({f.record.n:,} rows)" for f in self.by_name.values()]
        if sizes[0] == sizes[1] or not (self.code.sampled and self.corrected.sampled):
            return []
        return [
            f"The samples differ: the chapter's code uses {sizes[0]}, and the corrected study "
            f"{sizes[1]}, since it leaves out anyone with text where a covariate needs a number."
        ]

    @property
    def by_name(self) -> dict[str, Fit]:
        return {CODE: self.code, CORRECTED: self.corrected}

    def what_changes(self) -> str:
        """The largest move between the two, and the intervals that change sides of zero."""
        before, after = (
            table_rows(self.code, self.example),
            table_rows(self.corrected, self.example),
        )
        before = before.loc[after.index]
        shift = ((after["mean"] - before["mean"]) / before["sd"]).abs()
        most = str(shift.idxmax())
        move = f"no row's mean moves by more than {_SMALL_SHIFT} of its SD"
        if shift[most] > _SMALL_SHIFT:
            start, end = (with_minus(rows["mean"][most]) for rows in (before, after))
            move = (
                f"the row that moves most is {explained(most)}: from {start} to {end}, "
                f"or {shift[most]:.1f} times its SD under the chapter's code"
            )
        signs = "No 95% interval gains or loses zero."
        if changed := list(after.index[clear_of_zero(before) != clear_of_zero(after)]):
            names = "; ".join(map(explained, changed))
            signs = f"The 95% interval includes zero in only one of our two fits for: {names}."
        return f"Without {cite(LAYOUT_OF[self.example].errata)}, {move}. {signs}"

    def forest_lines(self) -> list[ForestLine]:
        """The table's rows under each version, after the printed ones unless data are simulated."""
        frames = {name: table_rows(fit, self.example) for name, fit in self.by_name.items()}
        if not self.code.study.simulated:
            frames = {PRINTED: printed_rows(self.example)} | frames
        return [
            ForestLine(explained(str(label)), name, row["mean"], row["q2.5"], row["q97.5"])
            for name, frame in frames.items()
            for label, row in frame.iterrows()
        ]


def table_rows(fit: Fit, example: str) -> pd.DataFrame:
    """A fit's estimates for the rows of the example's table, under the chapter's labels."""
    return arrange(fit.estimates, LAYOUT_OF[example].rows).set_index("term")


def clear_of_zero(rows: pd.DataFrame) -> pd.Series:
    return (rows["q2.5"] > 0) | (rows["q97.5"] < 0)


def with_minus(value: float, decimals: int | None = None) -> str:
    """With a minus sign, since a line may break after a hyphen."""
    return format_number(value, decimals).replace("-", "−")
