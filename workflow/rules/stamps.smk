# What each job's results depend on, besides its script and the code that it imports.
# A stamp is an input file that is rewritten only when the hash of all that changes.

from prefreg.inference.program import program_key
from prefreg.jobs.folder import STAMPS
from prefreg.jobs.stamps import Stamp, code_of

PRINTED = ROOT / "data" / "printed.csv"
DECLARED = []  # every rule's stamps, which run.smk brings up to date
WANTED = set()  # the files of those that this run's targets need


def stamp(job, *depends_on):
    """`job` is its script's name, and then what tells the script's jobs apart."""
    script = job.partition("/")[0]
    return Stamp(RESULTS / STAMPS / f"{job}.stamp", [code_of(script), *depends_on])


def stamped(stamps, by=None):
    """A rule's input: its one stamp, or one for each value of the wildcard named `by`."""
    DECLARED.extend(stamps.values() if by else [stamps])

    def stamp_file(wildcards):
        path = (stamps[wildcards[by]] if by else stamps).path
        WANTED.add(path)
        return path

    return stamp_file


def stamped_by_study(stamp_of):
    return stamped({name: stamp_of(study) for name, study in STUDIES.items()}, by="study")


def tasks_of(studies):
    """For a job that takes only the tasks' payoffs from these study files."""
    return [
        task.first.model_dump(mode="json")
        for study in studies
        for task in STUDIES[study].preferences.values()
    ]


@cache
def stand_in_stamp(file):
    source = sources.DATA_SETS[sources.STAND_INS[file]].source
    studies = [
        study
        for study in catalogue.CORRECTED_STUDIES
        if sources.DATA_SETS[data_set_of(STUDIES[study])].source == source
    ]
    return stamp(f"stand_in/{file}", PRINTED, tasks_of(studies))


@cache
def clean_stamp(data_set):
    raw, file = RAW[data_set], sources.DATA_SETS[data_set].path
    content = stand_in_stamp(file) if raw.origin == "stand_in" else raw.path
    return stamp(f"clean/{data_set}", raw.origin, content)


def intervals_stamp(study):
    data = clean_stamp(data_set_of(study)) if RAW else study.data_files()
    keys = portable_keys(study, without=[*PRESENTATION_KEYS, "sampling"])
    return stamp(f"intervals/{study.name}", data, keys, is_simulated(study))


def describe_stamp(study):
    return stamp(f"describe/{study.name}", intervals_stamp(study), portable_keys(study))


def sample_stamp(study):
    sampling = study.sampling.model_dump()
    return stamp(f"sample/{study.name}", intervals_stamp(study), COMPILE_STAMP, sampling)


def stamps_of(studies, stamp_of):
    return [stamp_of(STUDIES[study]) for study in studies]


def describe_batch_stamp(suffix):
    return stamp(f"describe/studies{suffix}", stamps_of(BATCHES[suffix], describe_stamp))


def fit_stamps(*studies):
    """For a job that reads these studies' folders."""
    return [
        code_of("summarise"),
        *(stamps_of(studies, of) for of in (describe_stamp, sample_stamp)),
    ]


COMPILE_STAMP = stamp("compile", program_key())
