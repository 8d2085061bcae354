"""Samples a problem.json with nutpie: peer.py PROBLEM RESULT SEED. Runs in its own environment."""

import json
import sys
import time
from pathlib import Path

import nutpie
from arviz_stats.base import array_stats
from peer_model import build

# nutpie's own defaults, but for the number of chains
CHAINS, TUNE, DRAWS = 2, 400, 1000
ACCEPTANCES = (0.8, 0.95, 0.99)
MOST_DIVERGENT = 0.01
LEAST_ESS = 200  # below which its estimate is too noisy


def main(problem_file: Path, result_file: Path, seed: int) -> None:
    """Retries as a user would. Only the last attempt's time counts."""
    problem = json.loads(problem_file.read_text())
    model, names = build(problem)
    compiled = nutpie.compile_pymc_model(model, var_names=["reported"])
    care, length = 0, DRAWS
    for attempt in range(1, len(ACCEPTANCES) + 1):
        started = time.process_time()
        trace = nutpie.sample(
            compiled,
            chains=CHAINS,
            tune=TUNE,
            draws=length,
            target_accept=ACCEPTANCES[care],
            cores=1,
            seed=seed,
            save_warmup=False,
            progress_bar=False,
        )
        cpu_s = time.process_time() - started
        draws = dict(zip(names, trace.posterior["reported"].values.transpose(2, 0, 1), strict=True))
        ess = min(array_stats.ess(draws[term]) for term in problem["regression"]["terms"])
        diverging = trace.sample_stats["diverging"].values
        result = {
            "cpu_s": cpu_s,
            "min_ess_bulk": ess,
            "max_rhat": max(array_stats.rhat(x) for x in draws.values()),
            "divergences": diverging.sum(),
            "attempts": attempt,
            "means": {name: [x.mean(), array_stats.mcse(x)] for name, x in draws.items()},
        }
        if diverging.mean() > MOST_DIVERGENT:
            care += 1
        elif ess < LEAST_ESS and length == DRAWS:
            length *= 4
        else:
            break
    result_file.write_text(json.dumps(result, default=float))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
