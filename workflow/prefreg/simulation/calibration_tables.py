"""What the replications of each calibration study add up to."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from prefreg.reporting.table import Table
from prefreg.simulation.recovery import RANK_DRAWS, covers
from prefreg.simulation.uniformity import Uniformity

ALPHA = 0.01  # for each study, over all of its quantities


def passed(rows: pd.DataFrame, analysis: str = "joint") -> pd.DataFrame:
    return rows[(rows["analysis"] == analysis) & (rows["status"] == "passed")]


def by_quantity(rows: pd.DataFrame) -> pd.DataFrame:
    """For each quantity of one study: the ranks' p-value, the coverage, and the data's weight.

    A fit that returned its prior would have uniform ranks too, but a `contraction` near 0.
    """
    joint, midpoint = passed(rows), passed(rows, "midpoint")
    null = Uniformity(joint["replication"].nunique(), RANK_DRAWS)
    found = [
        {
            "term": term,
            "p": null.p_value(own["rank"].to_numpy(int)),
            "coverage": covers(own).mean(),
            "midpoint_coverage": covers(midpoint[midpoint["term"] == term]).mean(),
            "contraction": own["mean"].var() / (own["mean"].var() + (own["sd"] ** 2).mean()),
        }
        for term, own in joint.groupby("term", sort=False)
    ]
    return pd.DataFrame(
        found, columns=["term", "p", "coverage", "midpoint_coverage", "contraction"]
    )


def quantities_table(studies: Mapping[str, pd.DataFrame]) -> Table:
    frames = {name: by_quantity(rows) for name, rows in studies.items()}
    frame = pd.concat(frames, names=["study"]).reset_index("study")
    note = (
        "p tests the ranks' uniformity, with no allowance for the number of quantities. Coverage "
        "is that of 95% intervals. Contraction is the share of prior variance that the data remove."
    )
    return Table(frame, "Calibration of each quantity", [note], simulated=True, digits=3)


def overview_table(studies: Mapping[str, pd.DataFrame]) -> Table:
    """A row for each study."""
    frame = pd.DataFrame({"study": name} | _overview(rows) for name, rows in studies.items())
    columns = {
        "study": "Study",
        "replications": "Runs",
        "refused": "Refused",
        "failed": "Failed",
        "quantities": "Quantities",
        "coverage": "Coverage",
        "shared_coverage": "Joint",
        "midpoint_coverage": "Midpoint",
        "p": "p",
        "verdict": "Verdict",
    }
    notes = [
        "Coverage is that of 95% intervals, over all quantities. Joint and Midpoint are the "
        "coverages of the coefficients and sds that both analyses report.",
        "p is the smallest p-value of the ranks' uniformity, times the number of quantities. "
        f"A study is miscalibrated if it is below {ALPHA}.",
    ]
    return Table(frame, "Simulation-based calibration", notes, True, columns, digits=3)


def _overview(rows: pd.DataFrame) -> dict[str, object]:
    status = rows[rows["analysis"] == "joint"].groupby("replication")["status"].first()
    each = by_quantity(rows)
    shared = each[each["midpoint_coverage"].notna() & ~each["term"].str.startswith("mfx:")]
    p = np.minimum(each["p"].min() * len(each), 1.0)
    control = rows["control"].all()
    verdicts = ("caught", "NOT CAUGHT") if control else ("MISCALIBRATED", "calibrated")
    return {
        "replications": len(status),
        "refused": (status == "refused").sum(),
        "failed": (status == "failed").sum(),
        "quantities": len(each),
        "coverage": each["coverage"].mean(),
        "shared_coverage": shared["coverage"].mean(),
        "midpoint_coverage": shared["midpoint_coverage"].mean(),
        "p": p,
        "verdict": verdicts[int(p >= ALPHA)] if len(each) else "NO FITS",
    }
