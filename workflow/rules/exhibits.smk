# The chapter's tables and figures, as published and as corrected.

TABLE_INPUTS = inputs_by_exhibit(catalogue.TABLES, catalogue.SENSITIVITY_TABLES)
FIGURE_INPUTS = inputs_by_exhibit(catalogue.FIGURES, catalogue.SENSITIVITY_FIGURES)
EXHIBITS = table_files(*catalogue.TABLES) + figure_files(*catalogue.FIGURES)


rule table:
    input:
        lambda wildcards: TABLE_INPUTS[wildcards.name],
    output:
        report(table_files("{name}"), category="Tables"),
    log:
        LOGS / "table" / "{name}.log",
    wildcard_constraints:
        name=one_of(TABLE_INPUTS),
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        STEP


rule figure:
    input:
        lambda wildcards: FIGURE_INPUTS[wildcards.name],
    output:
        report(figure_files("{name}"), category="Figures"),
    log:
        LOGS / "figure" / "{name}.log",
    wildcard_constraints:
        name=one_of(FIGURE_INPUTS),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        tasks=tasks_behind_figure,
    shell:
        STEP


rule sensitivity:
    """Fit one erratum at a time, and draw what each does to each effect."""
    input:
        table_files(*catalogue.SENSITIVITY_TABLES),
        figure_files(*catalogue.SENSITIVITY_FIGURES),
        fit_files(catalogue.SENSITIVITY, "summary.csv"),
