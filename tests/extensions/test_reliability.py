"""Reliabilities on real data, against maximum likelihood. With -s, it prints the docs' figures."""

import numpy as np
import pytest

import prefreg

PRIZES = [2.5, 4.5, 4.75, 5, 5.5, 6, 6.5, 7, 8, 9, 10, 12, 15, 20, 30, 60]
LIST = {"task": "holt_laury", "coding": "safe_count", "risky": [PRIZES, 1], "chances": 0.2}


@pytest.mark.slow
def test_two_real_lists_have_the_reliabilities_that_their_correlation_implies(shared):
    measures = {
        "sure": LIST | {"column": "ce_nsafe", "safe": [2, 2]},
        "lottery": LIST | {"column": "uc1_nsafe", "safe": [2.5, 2]},
    }
    study = {
        "data": str(shared / "real/jaspersen/data.csv"),
        "keep": ["ce_nsafe > 0", "uc1_nsafe > 0"],
        "formula": "avgcoins ~ r",
        "family": "linear",
        "preferences": {"r": {"measures": measures}},
        "sampling": {"ess": 100, "chains": 2},
    }
    result = prefreg.fit(study, cores=1)
    draws = result.datatree.posterior["parameter"]
    sure, lottery = (draws.sel(parameter_term=f"reliability(r,{name})") for name in measures)
    together = np.sqrt(sure * lottery)
    print(result.parameters.round(3), result.diagnostics, together.quantile([0.025, 0.5, 0.975]))
    assert result.diagnostics.people == 1410
    assert float(together.mean()) == pytest.approx(0.72, abs=0.02)
