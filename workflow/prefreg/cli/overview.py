"""A study's sample, intervals and priors, as text."""

from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.model.outcome_notes import outcome_notes
from prefreg.model.prior_table import prior_table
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
    tables.append(Table(prior_table(problem), "Priors"))
    levels = problem.outcome.levels if problem.outcome else []
    labels = [study.title or "", study.formula, *problem.regression.terms, *levels]
    return "\n\n".join(
        [
            one_line(f"{study.name}: {study.formula} ({study.family})"),
            *(table.as_text() for table in tables),
            *map(one_line, outcome_notes(problem) + font_notes(labels)),
            f"Ready to fit: {len(sample.people):,} people, {len(sample.rows):,} rows.",
        ]
    )
