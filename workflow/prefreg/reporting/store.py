"""A posterior as an ArviZ DataTree, and as the files of a fit's folder."""

import json
import platform
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import prefreg
from prefreg.atomic import write_bytes
from prefreg.inference.posterior import Array, Diagnostics, Posterior, PredictiveCheck
from prefreg.inference.summary import by_kind
from prefreg.model.estimand import Estimand
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.migrations import FORMAT_VERSION, upgraded
from prefreg.reporting.records import SIMULATED, FitRecord, read_fit, write_record

if TYPE_CHECKING:
    from xarray import DataTree

_SAMPLE = ("chain", "draw")
_LIBRARIES = ("cmdstanpy", "numpy", "scipy", "pandas", "formulaic", "arviz-stats")


def to_datatree(posterior: Posterior, simulated: bool = False) -> "DataTree":
    """The draws as ArviZ expects them. A fit that failed keeps only the sampler's statistics."""
    import xarray  # slow to import

    def group(variables: Mapping[str, Any], **labels: Any) -> xarray.Dataset:
        data = xarray.Dataset(variables)
        return data.assign_coords({dim: np.arange(n) for dim, n in data.sizes.items()} | labels)

    groups = {}
    if stats := posterior.sample_stats:
        groups["sample_stats"] = group({name: (_SAMPLE, x) for name, x in stats.items()})
    if not posterior.diagnostics.failure:
        # Terms are labels and not variables' names, in which netCDF forbids "/" and more.
        kinds = {kind: draws for kind, draws in by_kind(posterior).items() if draws}
        groups["posterior"] = group(
            {
                kind: ((*_SAMPLE, f"{kind}_term"), np.stack(list(draws.values()), axis=-1))
                for kind, draws in kinds.items()
            },
            **{f"{kind}_term": list(draws) for kind, draws in kinds.items()},
        )
        if posterior.effects:
            records = [e.model_dump(exclude_none=True) for e in posterior.estimands.values()]
            groups["posterior"]["effect"].attrs["estimands"] = json.dumps(records)
        if posterior.log_prior is not None:
            groups["log_prior"] = group({"prior": (_SAMPLE, posterior.log_prior)})
        if posterior.log_likelihood is not None:
            groups["log_likelihood"] = group(
                {"outcome": ((*_SAMPLE, "person"), posterior.log_likelihood)},
                draw=posterior.likelihood_draws,
            )
        if check := posterior.predictive:
            groups["predictive_check"] = group(
                {
                    "observed": ("bin", check.observed),
                    "replicated": (("replication", "bin"), check.replicated),
                },
                bin=check.labels,
            )
        if (curves := posterior.curves) is not None:
            groups["curves"] = group({name: ("point", curves[name].tolist()) for name in curves})
    tree = xarray.DataTree.from_dict(groups)
    tree.attrs = {"format_version": FORMAT_VERSION} | ({"data": SIMULATED} if simulated else {})
    return tree


def save_fit(
    folder: Path,
    posterior: Posterior,
    fingerprint: str = "",
    inputs: Mapping[str, str] | None = None,
    wall_s: float | None = None,
    simulated: bool = False,
    versions: Mapping[str, str] | None = None,
) -> None:
    """Write posterior.nc, people.csv and fit.json. `versions` adds to those of the libraries."""
    record = FitRecord(
        **posterior.diagnostics.model_dump(),
        simulated=simulated,
        wall_s=wall_s,
        fingerprint=fingerprint,
        inputs=dict(inputs or {}),
        versions=_library_versions() | dict(versions or {}),
    )
    people = posterior.people
    if people is None or record.failure:
        people = pd.DataFrame(columns=["id", "preference"])
    # fit.json vouches for the other two, so it goes first and comes back last.
    (folder / "fit.json").unlink(missing_ok=True)
    # Built in memory, since HDF5 does not fail cleanly on a full disk.
    netcdf = to_datatree(posterior, simulated).to_netcdf(engine="h5netcdf")
    write_bytes(folder / "posterior.nc", netcdf)
    write_csv(people, folder / "people.csv", simulated)
    write_record(record, folder / "fit.json")


def load_posterior(folder: Path, likelihood: bool = False) -> Posterior:
    """Read a fit back, without `people`. The log likelihood is large, and comes on request."""
    import xarray

    diagnostics = Diagnostics.model_validate(read_fit(folder).model_dump())
    unlocked = {"locking": False}  # cluster disks may not lock
    path = folder / "posterior.nc"
    with xarray.open_datatree(path, engine="h5netcdf", driver_kwds=unlocked) as stored:
        tree = upgraded(folder, "posterior.nc", stored)
        found = {f"{node.name}/{k}": x for node in tree.subtree for k, x in node.variables.items()}

        def array(name: str) -> Any:
            return found[name].values if name in found else None

        def draws(kind: str) -> dict[str, Array]:
            if (values := array(f"posterior/{kind}")) is None:
                return {}
            terms = array(f"posterior/{kind}_term").tolist()
            return dict(zip(terms, np.moveaxis(values, -1, 0), strict=True))

        effects, check = draws("effect"), None
        records = json.loads(found["posterior/effect"].attrs["estimands"]) if effects else []
        if (bins := array("predictive_check/bin")) is not None:
            shares = array("predictive_check/observed"), array("predictive_check/replicated")
            check = PredictiveCheck(bins.tolist(), *shares)
        points = {name: x.values for name, x in tree.get("curves", {}).items()}
        return Posterior(
            diagnostics=diagnostics,
            coefficients=draws("coefficient"),
            parameters=draws("parameter"),
            effects=effects,
            sample_stats={str(k): x.values for k, x in tree.get("sample_stats", {}).items()},
            log_prior=array("log_prior/prior"),
            log_likelihood=array("log_likelihood/outcome") if likelihood else None,
            likelihood_draws=array("log_likelihood/draw") if likelihood else None,
            predictive=check,
            curves=pd.DataFrame(points) if points else None,
            estimands={e.name: e for e in map(Estimand.model_validate, records)},
        )


def _library_versions() -> dict[str, str]:
    own = {"prefreg": prefreg.__version__, "python": platform.python_version()}
    return own | {name: metadata.version(name) for name in _LIBRARIES}
