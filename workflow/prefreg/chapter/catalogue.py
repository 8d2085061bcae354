"""The chapter's studies and exhibits, and which studies each exhibit needs. Needs no pandas."""

from prefreg.chapter.chapter_runs import LARGEST_ESS
from prefreg.paths import ROOT

TITLE = "Replication and audit of chapter 9"
SOURCE = "James R. Bland, Structural Bayesian Techniques for Experimental and Behavioral Economics"

EXAMPLES = {
    "table_9_1": "competition",
    "table_9_2": "cooperation",
    "table_9_3": "trust_binary",
    "table_9_4": "trust_scale",
}
VERDICT_STUDIES = tuple(f"{example}-published" for example in EXAMPLES.values())
# With at least the chapter's ESS in every row, our Monte Carlo error does not dominate a tolerance.
VERIFY_ESS = {f"{example}-published": LARGEST_ESS[table] for table, example in EXAMPLES.items()}
VERIFY_MAX_DRAWS = 400_000
CORRECTED_STUDIES = tuple(f"{example}-corrected" for example in EXAMPLES.values())

STUDIES = {
    name: ROOT / "config" / "studies" / f"{name}.yaml"
    for name in (*VERDICT_STUDIES, *CORRECTED_STUDIES, "competition_intensive")
}
SENSITIVITY = {path.stem: path for path in sorted((ROOT / "config" / "sensitivity").glob("*.yaml"))}


def _versions(exhibit: str, example: str) -> dict[str, tuple[str, ...]]:
    published, corrected = f"{example}-published", f"{example}-corrected"
    return {
        exhibit: (published,),
        f"{exhibit}_corrected": (corrected,),
        f"{exhibit}_side_by_side": (published, corrected),
    }


TABLES = {
    **{name: needs for pair in EXAMPLES.items() for name, needs in _versions(*pair).items()},
    **{f"{name}_beside_printed": (f"{example}-published",) for name, example in EXAMPLES.items()},
    "probability_positive_beside_printed": ("cooperation-published",),
    "probability_positive": ("cooperation-published",),
    "probability_positive_corrected": ("cooperation-corrected",),
    "gender_gap": ("competition-corrected",),
    "intensive_margin": ("competition_intensive",),
    "trust_scale_effects": ("trust_scale-corrected",),
}
FIGURES = {**_versions("figure_9_1", "cooperation"), "figure_9_2": ()}

SENSITIVITY_TABLES = {
    "sensitivity": (*VERDICT_STUDIES, *CORRECTED_STUDIES, *SENSITIVITY),
    "trust_by_degree": tuple(name for name in SENSITIVITY if name.endswith("with_degrees")),
}
SENSITIVITY_FIGURES = {
    f"sensitivity_{example}": tuple(
        name for name in SENSITIVITY_TABLES["sensitivity"] if name.startswith(f"{example}-")
    )
    for example in EXAMPLES.values()
}
