"""What tables need to know about a sample, gathered while its data are at hand."""

from collections import Counter

from prefreg.checks.assessment import taken_as_recorded
from prefreg.data.groups import PERSON
from prefreg.data.sample import Sample
from prefreg.model.problem import Problem
from prefreg.reporting.records import SampleRecord

_LONGEST_LABEL = 80  # Stata's limit; longer text is a survey's question


def describe_sample(sample: Sample, problem: Problem) -> SampleRecord:
    """A label that several columns share cannot tell their rows apart, so they keep their names."""
    columns = {name: sample.codebook[name] for name in sample.rows if name in sample.codebook}
    given = {name: " ".join(about.question.split()) for name, about in columns.items()}
    uses = Counter(given.values())
    return SampleRecord(
        labels={
            name: label if 0 < len(label) <= _LONGEST_LABEL and uses[label] == 1 else name
            for name, label in given.items()
        },
        value_labels={name: dict(about.labels) for name, about in columns.items() if about.labels},
        as_recorded=taken_as_recorded(problem),
        groups={
            each.name.rpartition("|")[2]: each.groups
            for each in problem.groupings
            if not each.is_person and not each.name.endswith(f"|{PERSON}")
        },
    )
