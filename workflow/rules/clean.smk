# From the authors' raw files, or stand-ins for them, to the chapter's analysis data.

OTHER_OUTPUTS += [*cleaned_files(RAW), *(RESULTS / "stand_in" / file for file in sources.STAND_INS)]


rule stand_in:
    """Simulate a raw file from the published estimates."""
    input:
        printed=ancient(PRINTED),
        stamp=stamped({file: stand_in_stamp(file) for file in sources.STAND_INS}, by="file"),
    output:
        raw=RESULTS / "stand_in" / "{file}",
    log:
        LOGS / "stand_in" / "{file}.log",
    wildcard_constraints:
        file=one_of(sources.STAND_INS),
    priority: BEFORE_FITS
    localrule: True
    params:
        data_set=lambda wildcards: sources.STAND_INS[wildcards.file],
    script:
        "../scripts/stand_in.py"


rule clean:
    """Apply the chapter's filters and recoding, and count the rows that each one drops."""
    input:
        raw=raw_file,
        stamp=stamped({name: clean_stamp(name) for name in RAW}, by="data_set"),
    output:
        cleaned_files(["{data_set}"]),
    log:
        LOGS / "clean" / "{data_set}.log",
    wildcard_constraints:
        data_set=one_of(RAW),
    priority: BEFORE_FITS
    localrule: True
    params:
        origin=lambda wildcards: RAW[wildcards.data_set].origin,
    script:
        "../scripts/clean.py"
