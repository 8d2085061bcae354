# `verify` samples the published studies for longer, so that our Monte Carlo error does not
# dominate a tolerance. Later runs keep those fits for as long as they are current.

PRECISE = "PREFREG_PRECISE"  # tells a cluster's jobs, which have other command lines


def precisely(study):
    sampling = study.sampling
    more = {
        "ess": max(sampling.ess, catalogue.VERIFY_ESS[study.name]),
        "max_draws": max(sampling.max_draws, catalogue.VERIFY_MAX_DRAWS),
    }
    return study.model_copy(update={"sampling": sampling.model_copy(update=more)})


if workflow.is_main_process:
    # Snakemake does not tell a Snakefile its targets.
    verifying = any(Path(word).name in ("verify", "verified.txt") for word in sys.argv[1:])
    published = [STUDIES[name] for name in catalogue.VERIFY_ESS] if RAW else []
    os.environ[PRECISE] = " ".join(
        study.name
        for study in published
        if not is_simulated(study) and (verifying or sample_stamp(precisely(study)).is_done)
    )

STUDIES |= {name: precisely(STUDIES[name]) for name in os.environ.get(PRECISE, "").split()}
