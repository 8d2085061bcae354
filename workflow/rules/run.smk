# The start and the end of a run. A job on a cluster reads the Snakefile too, and skips this.

from prefreg.jobs.folder import refuse_strangers
from prefreg.jobs.messages import listed
from prefreg.jobs.origins import Origins
from prefreg.jobs.handlers import Run
from prefreg.jobs.studies import validate

PATH_LABELS = {
    "verdict.csv": "Each printed number beside ours",
    "report.html": "Report",
}


def out_of_date():
    """What lies in the results folder, and no longer follows from its sources."""
    stamps = CLOSING | {
        RESULTS / "fits" / name / "fit.json": sample_stamp(study)
        for name, study in (STUDIES if RAW else ORIGINS.others() | STUDIES).items()
    }
    stale = [file for file, made in stamps.items() if file.exists() and not made.is_done]
    if len(STUDIES) == 1:  # comparisons from a run of several studies
        fit = fit_files(STUDIES, "fit.json")[0]
        tables = [file for file in COMPARISONS if file.exists()]
        stale += [t for t in tables if fit.exists() and t.stat().st_mtime < fit.stat().st_mtime]
    places = (file.parent if "fits" in file.parts[-3:-2] else file for file in stale)
    return list(dict.fromkeys(os.path.relpath(place, RESULTS) for place in places))


def closing_message():
    made = [f for f, by in CLOSING.items() if by.path in WANTED and by.is_done and f.exists()]
    parts = [file.read_text("utf-8") for file in made if file.suffix == ".txt"]
    if any(path.parent.name == "clean" for path in WANTED):
        parts.append(sources.closing_message(RAW))
    parts += ORIGINS.replaced
    if stale := out_of_date():
        parts.append(f"Out of date in {RESULTS.absolute()}, until run again: {listed(stale)}.")
    paths = [f"{PATH_LABELS[f.name]}: {f.absolute()}" for f in made if f.name in PATH_LABELS]
    return "\n\n".join(part.strip() for part in [*parts, "\n".join(paths)] if part)


if workflow.is_main_process:
    with as_one_message():
        refuse_strangers(RESULTS, [*TARGETS, *OTHER_OUTPUTS, *CLOSING])
        for study in STUDIES.values() if SETTINGS.studies else ():
            if not intervals_stamp(study).is_done or (study.contrasts and not REPORT_STAMP.is_done):
                validate(study)
        RUN = Run(RESULTS, logger, closing_message)
        for declared in DECLARED:
            declared.update()
        ORIGINS = Origins(RESULTS, SETTINGS, MAIN_STUDIES)


onstart:
    RUN.start(on_cluster=workflow.non_local_exec)
    ORIGINS.record(lambda name: sample_stamp(STUDIES[name]).is_done)


onsuccess:
    RUN.close()


onerror:
    RUN.close(snakemake_log=", ".join(log))
