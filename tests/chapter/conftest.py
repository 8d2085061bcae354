import numpy as np
import pytest
from scipy.special import ndtri

from prefreg.chapter.catalogue import EXAMPLES, SENSITIVITY, STUDIES
from prefreg.chapter.cleaning import write_cleaned
from prefreg.chapter.layouts import LAYOUTS
from prefreg.chapter.printed import read_printed
from prefreg.chapter.sources import DATA_SETS, STAND_INS, RawFile
from prefreg.chapter.stand_in import write_stand_in
from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.inference.summary import QUANTILES, summarise
from prefreg.model.estimand import Estimand
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.records import StudyRecord, write_record
from prefreg.reporting.store import save_fit
from prefreg.study.load import load_study

RECORDS = [Estimand(variable="C(degree)", level="3")]


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    """A folder with stand_in/ and cleaned/, in which the stand-ins pass for the authors' files."""
    folder = tmp_path_factory.mktemp("chapter")
    for path, data_set in STAND_INS.items():
        write_stand_in(data_set, folder / "stand_in" / path)
    for name, data_set in DATA_SETS.items():
        raw = RawFile(folder / "stand_in" / data_set.path, "real")
        write_cleaned(name, raw, folder / "cleaned")
    return folder


def draws_like(row, rng):
    """4,000 shuffled draws with a printed row's quantiles, joined in straight lines."""
    printed = row.dropna().astype(float)
    z, values = np.transpose([(ndtri(p), printed[q]) for q, p in QUANTILES.items() if q in printed])
    tails = values[[0, -1]] + 2 * (values[[0, -1]] - values[[1, -2]]) / abs(z[[0, -1]] - z[[1, -2]])
    z, values = np.r_[z[0] - 2, z, z[-1] + 2], np.r_[tails[0], values, tails[1]]
    return rng.permutation(np.interp(ndtri(np.arange(0.5, 4000) / 4000), z, values)).reshape(4, -1)


@pytest.fixture(scope="session")
def save_printed_fit():
    """Saves a study's fit as if it had given the printed table, so that no sampler is needed."""
    printed = read_printed()

    def save(results, name, shift=None, simulated=False, summary=True, **diagnostics):
        study, rng = load_study((STUDIES | SENSITIVITY)[name]), np.random.default_rng(0)
        table = next(t for t, example in EXAMPLES.items() if name.startswith(example))
        rows = LAYOUTS[table].rows
        draws = {term: draws_like(printed.loc[table, label], rng) for label, term in rows.items()}
        if table == "table_9_4" and not study.intercept:
            del draws["Intercept"]
        for term, amount in (shift or {}).items():
            draws[term] = draws.get(term, rng.normal(0, 0.01, (4, 1000))) + amount
        record = {"n": 80, "people": 80, "seed": 1, "cpu_s": 1, "attempts": 1, "draws": 4000}
        record["min_ess_bulk"] = 4000
        posterior = Posterior(
            Diagnostics(**record | diagnostics),
            sample_stats={"lp": draws.pop("lp__", np.zeros((4, 1000)))},
            effects=draws,
            estimands={e.name: e for e in RECORDS if e.name in draws},
        )
        folder = results / "fits" / name
        save_fit(folder, posterior, simulated=simulated)
        keys = study.model_dump(include={"name", "title", "formula", "family"})
        write_record(StudyRecord(**keys, simulated=simulated), folder / "study.json")
        if summary and not posterior.diagnostics.failure:
            write_csv(summarise(posterior), folder / "summary.csv", simulated)

    return save
