# The chapter's tables and figures: one job for each example, and one for the sensitivity studies.

MAIN_EXHIBITS = catalogue.TABLES | catalogue.FIGURES
SENSITIVITY_EXHIBITS = catalogue.SENSITIVITY_TABLES | catalogue.SENSITIVITY_FIGURES
ALL_TABLES = catalogue.TABLES | catalogue.SENSITIVITY_TABLES

GROUPS = {"sensitivity": SENSITIVITY_EXHIBITS}
for name, studies in MAIN_EXHIBITS.items():
    example = example_of(studies[0]) if studies else "trust"  # Figure 9.2 needs no fit
    GROUPS.setdefault(example, {})[name] = studies


def exhibit_files(names):
    return [
        file for n in names for file in (table_files(n) if n in ALL_TABLES else figure_files(n))
    ]


def exhibit_inputs(studies):
    return fit_files(studies, *FITTED, "summary.csv")


def must_have_passed(exhibit):
    """The other exhibits show a failed fit as such."""
    strict = exhibit in MAIN_EXHIBITS and not exhibit.endswith("_beside_printed")
    return exhibit_inputs(MAIN_EXHIBITS[exhibit] if strict else ())


def studies_behind(group):
    return list(dict.fromkeys(study for studies in GROUPS[group].values() for study in studies))


def exhibits_stamp(group):
    return stamp(f"exhibits/{group}", PRINTED, fit_stamps(*studies_behind(group)))


TARGETS += exhibit_files(MAIN_EXHIBITS)
OTHER_OUTPUTS += exhibit_files(SENSITIVITY_EXHIBITS) + fit_files(STUDIES, "summary.csv")

for example, exhibits in GROUPS.items():

    rule:
        name:
            f"exhibits_{example}"
        input:
            exhibit_inputs(studies_behind(example)),
            cleaned_files(dict.fromkeys(data_set_of(STUDIES[s]) for s in studies_behind(example))),
            stamp=stamped(exhibits_stamp(example)),
        output:
            report(
                exhibit_files(name for name in exhibits if name in ALL_TABLES), category="Tables"
            ),
            report(exhibit_files(n for n in exhibits if n not in ALL_TABLES), category="Figures"),
        log:
            LOGS / "exhibits" / f"{example}.log",
        localrule: True
        params:
            results=RESULTS,
            needs={name: must_have_passed(name) for name in exhibits},
        script:
            "../scripts/exhibits.py"
