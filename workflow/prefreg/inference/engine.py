"""Runs the compiled Stan program on one problem under one plan."""

import json
import logging
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cmdstanpy import CmdStanModel

from prefreg.inference.joint import Draws, Joint
from prefreg.inference.preconditioner import Plan, stan_people
from prefreg.inference.stan_data import stan_data
from prefreg.model.problem import Floats

_DEEPEST_TREE = 7  # a whitened posterior that needs more steps needs a better plan instead
_STATS = {
    "lp__": "lp",
    "accept_stat__": "acceptance_rate",
    "stepsize__": "step_size",
    "treedepth__": "tree_depth",
    "n_leapfrog__": "n_steps",
    "divergent__": "diverging",
    "energy__": "energy",
    "log_prior": "log_prior",
}
# Rejected proposals and unconverged optimisers are judged by the diagnostics instead.
logging.getLogger("cmdstanpy").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Run:
    """A stretch of every chain. `draws` goes round the chains, one iteration after another."""

    draws: Draws
    raw: Floats  # (iterations, chains, raw parameters)
    stats: dict[str, Floats]  # (iterations, chains)


class Engine:
    """Writes the data once, for as many runs as are needed."""

    def __init__(self, model: CmdStanModel, folder: Path, joint: Joint, plan: Plan) -> None:
        self.model, self.folder, self.joint, self.plan = model, folder, joint, plan
        self.size = joint.layout.size + len(plan.person_scale)
        self.data = _write_json(folder / "data.json", stan_data(joint, plan))

    def mode(self) -> Floats:
        """The raw parameters of highest density, searching from zero."""
        with TemporaryDirectory(dir=self.folder) as output:
            found = self.model.optimize(
                self.data,
                algorithm="lbfgs",
                inits=0,
                jacobian=True,
                seed=1,
                tol_rel_grad=1e5,
                tol_obj=1e-5,
                iter=400,
                require_converged=False,
                output_dir=output,
            )
            return np.array(found.stan_variable("raw"))

    def log_density(self, raw: Floats) -> tuple[Floats, Floats]:
        """Its value and gradient at many points; CmdStanPy's log_prob takes one at a time."""
        points = _write_json(self.folder / "points.json", {"params_r": raw})
        output = self.folder / "density.csv"
        command = [self.model.exe_file, "log_prob", f"unconstrained_params={points}"]
        command += ["data", f"file={self.data}", "output", f"file={output}", "sig_figs=16"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(done.stderr or done.stdout)
        table = np.loadtxt(output, delimiter=",", comments=("#", "lp__"), ndmin=2)
        return table[:, 0], table[:, 1:]

    def sample(
        self,
        starts: Floats,
        iterations: int,
        step_size: float,
        seed: int,
        parallel: int,
        warmup: int = 0,
        acceptance: float | None = None,
    ) -> Run:
        """One chain from each start. Warm-up adapts only the step, as the plan has whitened."""
        with TemporaryDirectory(dir=self.folder) as output:
            fit = self.model.sample(
                self.data,
                chains=len(starts),
                parallel_chains=min(parallel, len(starts)),
                # One process for all chains gives the same draws, and reads the data once.
                force_one_process_per_chain=parallel > 1,
                inits=[{"raw": start} for start in starts],
                seed=seed,
                metric="unit_e",
                max_treedepth=_DEEPEST_TREE,
                step_size=step_size,
                iter_warmup=warmup,
                adapt_engaged=warmup > 0,
                adapt_delta=acceptance,
                iter_sampling=iterations,
                # A chain whose parent has died ends, on a broken pipe, when it next reports.
                refresh=max(1, 20_000 // len(self.joint.people)),
                show_progress=False,
                output_dir=output,
            )
            table, names = fit.draws(), fit.column_names
        variable = np.array([name.partition("[")[0] for name in names])
        flat = table.reshape(-1, len(names))
        people = len(self.joint.people)
        effect = preference = None
        if self.plan.levels:
            order = np.argsort(stan_people(self.joint, self.plan.rule is None)[0])
            effect = flat.T[np.flatnonzero(variable == "person_effect")[order]]
        if self.plan.rule is None:
            preference = flat.T[variable == "preference"].reshape(-1, people, len(flat))
        return Run(
            Draws(flat[:, variable == "theta"], effect, preference),
            table[..., variable == "raw"],
            {ours: table[..., names.index(stans)].copy() for stans, ours in _STATS.items()},
        )


def _write_json(path: Path, content: dict[str, object]) -> str:
    # One call of the C encoder; CmdStanPy's writer streams, and takes several times as long.
    path.write_text(json.dumps(content, default=lambda array: array.tolist()))
    return str(path)
