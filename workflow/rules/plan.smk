# `--config plan=PLAN.yaml`: the precision and power of each candidate task at each sample size.

from prefreg.simulation.plan_file import load_plan

with as_one_message():
    PLAN = load_plan(SETTINGS.plan)

# Files are named by a task's number, since its name may be any text.
CANDIDATES = {
    str(number): simulated_keys(PLAN.study(task))
    for number, task in enumerate(PLAN.tasks.values(), 1)
}
TRUTHS = dict(zip(CANDIDATES, map(PLAN.truth, PLAN.tasks.values())))
TRIALS_STAMPS = {
    task: stamp(f"trials/{task}", COMPILE_STAMP, keys, TRUTHS[task], PLAN.term)
    for task, keys in CANDIDATES.items()
}
PLAN_CHUNKS = chunks_of(SETTINGS.replications or PLAN.replications)
EXHIBITS = [*table_files("plan"), *figure_files("plan")]
PLAN_STAMP = stamp(
    "plan", TRIALS_STAMPS, list(PLAN.tasks), PLAN.people, PLAN_CHUNKS, PLAN.title, PLAN.effect
)

TARGETS += EXHIBITS
CLOSING[RESULTS / "plan" / "summary.txt"] = PLAN_STAMP


rule trials:
    """Simulate and fit some experiments with one task and one sample size."""
    input:
        program=RESULTS / "program.txt",
        stamp=stamped(TRIALS_STAMPS, by="task"),
    output:
        rows=RESULTS / "plan" / "task_{task}" / "{people}_people_{first}-{last}.csv",
    log:
        LOGS / "trials" / "task_{task}_{people}_people_{first}-{last}.log",
    benchmark:
        BENCHMARKS / "trials" / "task_{task}_{people}_people_{first}-{last}.tsv"
    resources:
        mem_mb=grows(1500),
        runtime=grows(15 + max(PLAN.people) // 100),
    params:
        study_keys=lambda wildcards: CANDIDATES[wildcards.task],
        truth=lambda wildcards: TRUTHS[wildcards.task],
        term=PLAN.term,
    script:
        "../scripts/trials.py"


rule plan:
    """Tabulate and plot precision and power, with their Monte Carlo errors."""
    input:
        chunks=[
            RESULTS / "plan" / f"task_{task}" / f"{people}_people_{chunk}.csv"
            for task in CANDIDATES
            for people in PLAN.people
            for chunk in PLAN_CHUNKS
        ],
        stamp=stamped(PLAN_STAMP),
    output:
        report(EXHIBITS, category="Plan"),
        summary=RESULTS / "plan" / "summary.txt",
    log:
        LOGS / "plan.log",
    localrule: True
    params:
        tasks=lambda wildcards: list(PLAN.tasks),  # functions, since Snakemake fills in {braces}
        title=lambda wildcards: PLAN.title,
        term=PLAN.term,
        effect=PLAN.effect,
        results=RESULTS,
    script:
        "../scripts/plan.py"
