"""Sets the slope from two noisy measures beside two-stage least squares, on simulated studies.

    ./run python benchmarks/instruments.py [--replications 40]

The true slope is 1, and both measures have a reliability of 0.6 and the same units. ORIV stacks
the two regressions in which each measure is the other's instrument, and so assumes those units.
"""

import argparse

import numpy as np
import pandas as pd

import prefreg

PEOPLE = 400
STUDY = {
    "formula": "y ~ r",
    "family": "linear",
    "preferences": {
        "r": {
            "measures": {
                name: {"task": "interval", "lower": f"{name}_low", "upper": f"{name}_high"}
                for name in "ab"
            }
        }
    },
    "sampling": {"ess": 200, "chains": 2},
}
SAME_UNITS = {"priors": {"loading(r,b)": "normal(1, 0.01)"}}


def instrumented(y: np.ndarray, x: np.ndarray, instruments: np.ndarray) -> tuple[float, float]:
    """Stacked regressions, one for each row of `x`: the slope, and its SE clustered by person."""
    y, x, instruments = (v - v.mean(axis=-1, keepdims=True) for v in (y, x, instruments))
    strength = (instruments * x).sum()
    slope = (instruments * y).sum() / strength
    return slope, np.linalg.norm((instruments * (y - slope * x)).sum(axis=0)) / strength


def replicate(number: int) -> list[tuple[int, str, float, float]]:
    rng = np.random.default_rng(number)
    r = rng.normal(size=PEOPLE)
    y, shown = rng.normal(r), rng.normal(r, np.sqrt(1 / 0.6 - 1), (2, PEOPLE))
    data = pd.DataFrame({"y": y})
    for name, values in zip("ab", shown, strict=True):
        data[f"{name}_low"], data[f"{name}_high"] = values - 0.01, values + 0.01
    found = {
        "2SLS, the second measure as instrument": instrumented(y, shown[:1], shown[1:]),
        "ORIV": instrumented(y, shown, shown[::-1]),
    }
    for name, keys in {"joint": {}, "joint, the same units stated": SAME_UNITS}.items():
        slope = prefreg.fit(STUDY | keys, data, cores=1).coefficients.set_index("term").loc["r"]
        found[name] = slope["mean"], slope["sd"]
    return [(number, name, *estimate) for name, estimate in found.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replications", type=int, default=40)
    rows = [row for number in range(parser.parse_args().replications) for row in replicate(number)]
    table = pd.DataFrame(rows, columns=["replication", "method", "slope", "se"])
    slopes = table.pivot(index="replication", columns="method", values="slope")
    summary = {
        "mean": slopes.mean(),
        "root mean square error": ((slopes - 1) ** 2).mean() ** 0.5,
        "mean SE": table.groupby("method")["se"].mean(),
        "correlation with ORIV": slopes.corrwith(slopes["ORIV"]),
    }
    print(pd.DataFrame(summary).round(3).to_string())


if __name__ == "__main__":
    main()
