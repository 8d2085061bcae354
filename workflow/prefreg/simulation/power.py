"""A plan's table and figure: precision and power for each task and sample size."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import binomtest

from prefreg.reporting.style import GREY, house_style, new_figure
from prefreg.reporting.table import Table, one_line
from prefreg.simulation.recovery import covers

_MARKERS = "os^Dv<>"


def power_table(trials: pd.DataFrame, term: str, effect: float, title: str | None) -> Table:
    """`trials` holds the rows of `run_trials`, with the name of each one's `task`."""
    frame = pd.DataFrame(
        {"task": task, "people": people} | _summary(rows, term, effect)
        for (task, people), rows in trials.groupby(["task", "people"], sort=False)
    )
    columns = {
        "task": "Task",
        "people": "People",
        "unfitted": "No fit",
        "posterior_sd": "Posterior sd",
        "se_posterior_sd": "MCSE",
        "power": "Power",
        "se_power": "MCSE",
    }
    side = "on the side of the true effect" if effect else "so here it is the rate of false alarms"
    notes = [
        f"Each row rests on {frame['replications'].iloc[0]} simulated experiments. Power is the "
        f"share whose 95% interval excludes 0, {side}. MCSE is the Monte Carlo standard error."
    ]
    if len(causes := trials["cause"].dropna()):
        notes.append(
            "An experiment with no fit counts against power, and is left out of the sd. "
            f"The commonest cause: {causes.mode().iloc[0]}"
        )
    caption = f"{title or 'Precision and power'} (coefficient of {term}: {effect:g})"
    return Table(frame, caption, notes, True, columns, {"power": 2, "se_power": 2})


def _summary(rows: pd.DataFrame, term: str, effect: float) -> dict[str, float]:
    count = rows["replication"].nunique()
    fits, marginal = (rows[rows["term"] == name] for name in (term, f"mfx:{term}"))
    found = ((fits["lower"] > 0) & (effect >= 0)) | ((fits["upper"] < 0) & (effect <= 0))
    power = binomtest(int(found.sum()), count).proportion_ci(method="wilson")
    errors = fits["mean"] - effect
    return {
        "replications": count,
        "unfitted": count - len(fits),
        "posterior_sd": fits["sd"].mean(),
        "se_posterior_sd": fits["sd"].std() / np.sqrt(max(len(fits), 1)),
        "power": found.sum() / count,
        # From Wilson's interval, so that 20 successes in 20 do not pass for certainty.
        "se_power": (power.high - power.low) / (2 * 1.96),
        "power_lower": power.low,
        "power_upper": power.high,
        "bias": errors.mean(),
        "rmse": np.sqrt((errors**2).mean()),
        "coverage": covers(fits).mean(),
        "mfx": marginal["truth"].mean(),
        "mfx_posterior_sd": marginal["sd"].mean(),
    }


@house_style()
def power_figure(table: Table, term: str) -> Figure:
    """The bars are 95% intervals for the Monte Carlo error."""
    frame, figure = table.frame, new_figure(7.0, 3.4)
    precision, power = figure.subplots(1, 2, sharex=True)
    tasks, lines = list(frame["task"].unique()), []
    for number, task in enumerate(tasks):
        own = frame[frame["task"] == task]
        # A small shift keeps the tasks' bars apart.
        x = own["people"] * 1.025 ** (number - (len(tasks) - 1) / 2)
        style = {"marker": _MARKERS[number], "elinewidth": 0.8}
        precision.errorbar(x, own["posterior_sd"], 1.96 * own["se_posterior_sd"], **style)
        bars = np.abs([own["power_lower"] - own["power"], own["power_upper"] - own["power"]])
        lines.append(power.errorbar(x, own["power"], bars, **style))
    precision.set(title=f"Posterior sd of the coefficient of {term}", ylim=(0, None), xscale="log")
    power.set(title="Power", ylim=(-0.02, 1.02))
    power.axhline(0.8, color=GREY, linewidth=0.6, linestyle="--")
    sizes = frame["people"].unique()
    for axes in (precision, power):
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        axes.set_xlabel("People")
        axes.grid(axis="y")
    figure.suptitle(one_line(table.caption), x=0, ha="left", wrap=True)
    labels = [one_line(task)[:40] for task in tasks]
    figure.legend(lines, labels, loc="outside lower center", ncols=3)
    return figure
