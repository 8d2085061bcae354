# From the authors' raw files, or stand-ins for them, to the chapter's analysis data.


rule stand_in:
    """Simulate a raw file from the published estimates."""
    input:
        printed=ancient(ROOT / "data" / "printed.csv"),
    output:
        raw=RESULTS / "stand_in" / "{file}",
    log:
        LOGS / "stand_in" / "{file}.log",
    wildcard_constraints:
        file=one_of(sources.STAND_INS),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        data_set=lambda wildcards: sources.STAND_INS[wildcards.file],
        tasks=tasks_behind_stand_in,
    shell:
        STEP


rule clean:
    """Apply the chapter's filters and recoding, and count the rows that each one drops."""
    input:
        raw=raw_file,
    output:
        cleaned_files(["{data_set}"], "csv", "flow.csv", "json"),
    log:
        LOGS / "clean" / "{data_set}.log",
    wildcard_constraints:
        data_set=one_of(RAW),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        origin=lambda wildcards: RAW[wildcards.data_set].origin,
    shell:
        STEP
