"""A study's sample, intervals and priors, as text."""

import pandas as pd

from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.model.outcome_notes import outcome_notes
from prefreg.model.prior_table import prior_table
from prefreg.model.problem import Problem
from prefreg.reporting.contrasts import check_contrasts
from prefreg.reporting.fonts import font_notes
from prefreg.reporting.table import Table, one_line
from prefreg.study.schema import Study

_MOST_INTERVALS = 20  # for each preference


def overview(study: Study) -> str:
    sample = build_sample(study)
    problem = build_problem(study, sample)
    check_contrasts(study.contrasts, problem)
    tables = [Table(sample.flow, "Sample", sample.notes)]
    for name, intervals in interval_table(sample).groupby("preference", sort=False):
        shown = intervals.nlargest(_MOST_INTERVALS, "people").sort_index()
        cut = f"These are the {len(shown)} commonest of {len(intervals)} choices."
        notes = [cut] if len(shown) < len(intervals) else []
        tables.append(Table(shown.drop(columns="preference"), f"Intervals for {name}", notes))
    if problem.groupings:
        tables.append(_groupings(problem))
    tables.append(Table(prior_table(problem), "Priors"))
    levels = problem.outcome.levels if problem.outcome else []
    labels = [study.title or "", study.formula, *problem.regression.terms, *levels]
    return "\n\n".join(
        [
            one_line(f"{study.name}: {study.formula} ({study.family or 'preference as outcome'})"),
            *(table.as_text() for table in tables),
            *map(one_line, outcome_notes(problem) + font_notes(labels)),
            f"Ready to fit: {sample.individual.nunique():,} people, {len(sample.rows):,} rows.",
        ]
    )


def _groupings(problem: Problem) -> Table:
    rows = []
    for each in problem.groupings:
        names = [*problem.regression_of(each).terms, "Intercept"]
        blocks: dict[int, list[str]] = {}
        for block, column in zip(each.blocks, each.columns, strict=True):
            blocks.setdefault(block, []).append(names[column])
        rows.append((each.name, each.groups, "; ".join(map(" & ".join, blocks.values()))))
    notes = ["Effects joined by & are correlated."] * any(" & " in row[2] for row in rows)
    if any(any(each.origins) for each in problem.groupings):
        notes.append("Each person has their own slopes. For intercepts alone, add (1 | id).")
    return Table(pd.DataFrame(rows, columns=["grouping", "groups", "effects"]), "Groups", notes)
