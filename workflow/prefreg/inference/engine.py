"""Runs the compiled Stan program on one problem under one tuning."""

import json
import logging
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cmdstanpy import CmdStanModel

from prefreg.errors import AccidentError
from prefreg.inference.stan_data import stan_data
from prefreg.inference.tuning import Tuning
from prefreg.model.problem import Floats

_DEEPEST_TREE = 7  # a whitened posterior that needs more steps needs a better tuning instead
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
# What Stan says when the model is at fault, and what CmdStanPy says of a process ended by a signal.
_MODELS_FAULT = re.compile(r"Initialization failed|Rejecting initial|initializing step|Exception:")
_KILLED = re.compile(r"retcodes=\[[^\]]*-\d")
# Rejected proposals and unconverged optimisers are judged by the diagnostics instead.
logging.getLogger("cmdstanpy").addHandler(logging.NullHandler())


class StanError(Exception):
    """Stan could not work with this model at these values."""


@dataclass(frozen=True)
class Stretch:
    """Some iterations of every chain."""

    raw: Floats  # (iterations, chains, raw parameters)
    stats: dict[str, Floats]  # (iterations, chains)

    @property
    def flat(self) -> Floats:
        """The raw draws, going round the chains one iteration after another."""
        return self.raw.reshape(-1, self.raw.shape[2])

    def followed_by(self, later: "Stretch") -> "Stretch":
        stats = {name: np.vstack([own, later.stats[name]]) for name, own in self.stats.items()}
        return Stretch(np.vstack([self.raw, later.raw]), stats)


class Engine:
    """Writes the data once, for as many runs as are needed."""

    def __init__(self, model: CmdStanModel, folder: Path, tuning: Tuning) -> None:
        self.model, self.folder, self.tuning = model, folder, tuning
        self.data = _write_json(folder / "data.json", stan_data(tuning))

    def mode(self) -> Floats:
        """The raw parameters of highest density, searching from zero."""
        with _output_folder(self.folder) as output:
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
        with _output_folder(self.folder) as output:
            points, file = _write_json(output / "at.json", {"params_r": raw}), output / "lp.csv"
            command = [self.model.exe_file, "log_prob", f"unconstrained_params={points}"]
            command += ["data", f"file={self.data}", "output", f"file={file}", "sig_figs=16"]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                raise RuntimeError(f"{done.stderr or done.stdout} retcodes=[{done.returncode}]")
            table = np.loadtxt(file, delimiter=",", comments=("#", "lp__")).reshape(len(raw), -1)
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
    ) -> Stretch:
        """One chain from each start. Warm-up adapts only the step, as the tuning has whitened."""
        with _output_folder(self.folder) as output:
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
                refresh=max(1, 20_000 // len(self.tuning.joint.people)),
                show_progress=False,
                output_dir=output,
            )
            table, names = fit.draws(), fit.column_names
        return Stretch(
            table[..., [name.startswith("raw[") for name in names]],
            {ours: table[..., names.index(stans)].copy() for stans, ours in _STATS.items()},
        )


@contextmanager
def _output_folder(parent: Path) -> Iterator[Path]:
    """A folder for one run. Unless Stan itself blames the model, a failure is an accident."""
    with TemporaryDirectory(dir=parent) as name:
        try:
            yield Path(name)
            # CmdStan does not notice a failed write, so its output may be cut short.
            Path(name, "room").write_bytes(bytes(2**16))
        except (RuntimeError, ValueError, LookupError, OSError, StopIteration) as error:
            said = " ".join(str(error).split())
            if _MODELS_FAULT.search(said) and not _KILLED.search(said):
                raise StanError(said[:300]) from None
            raise accident(parent.parent) from error


def accident(temporary: Path) -> AccidentError:
    return AccidentError(
        "Stan stopped for a reason that says nothing about the model: it was killed, perhaps for "
        f"lack of memory, or the temporary folder {temporary} is full (TMPDIR chooses another). "
        "Run again to finish."
    )


def _write_json(path: Path, content: dict[str, object]) -> str:
    # One call of the C encoder; CmdStanPy's writer streams, and takes several times as long.
    path.write_text(json.dumps(content, default=lambda array: array.tolist()))
    return str(path)
