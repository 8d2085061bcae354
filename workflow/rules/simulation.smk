# What the rules of calibration and planning share.

from prefreg.study.load import load_study

CALIBRATION = {file.stem: file for file in sorted((ROOT / "config" / "calibration").glob("*.yaml"))}
CHUNK = 25  # replications in one job


def chunks_of(replications):
    """Ranges such as 26-50. Asking for more replications later reuses the full ones."""
    starts = range(1, replications + 1, CHUNK)
    return [f"{first}-{min(first + CHUNK - 1, replications)}" for first in starts]


def simulated_keys(study):
    sampling = SETTINGS.sampling(study.sampling)
    return portable_keys(study.model_copy(update={"sampling": sampling}), without=PRESENTATION_KEYS)


@cache
def calibration_keys(name):
    with as_one_message():
        return simulated_keys(load_study(CALIBRATION[name]))
