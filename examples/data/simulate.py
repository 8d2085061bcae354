"""Writes the examples' data: python examples/data/simulate.py

Nobody took part in these experiments. The numbers below are the truth that the examples estimate.
"""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
HOLT_LAURY = np.array([-1.713, -0.947, -0.487, -0.143, 0.146, 0.411, 0.676, 0.971, 1.368, np.inf])


def insurance(rng: np.random.Generator, people: int = 300) -> pd.DataFrame:
    """A survey's export. A subsidy makes buying insurance depend less on risk aversion."""
    female, subsidy = rng.integers(2, size=(2, people))
    age = rng.integers(20, 70, people)
    r = rng.normal(0.3 + 0.2 * female, 0.55)
    index = -1.6 + 2.2 * r + subsidy * (1.6 - 1.7 * r) + 0.02 * (age - 45)
    safe = r[:, None] + rng.logistic(0, 0.05, (people, 10)) > HOLT_LAURY
    answers = pd.DataFrame(
        {
            "ResponseId": [f"R_{number:03}" for number in range(people)],
            "Finished": rng.random(people) > 0.03,
            "arm": np.where(subsidy, "subsidy", "control"),
            **{
                f"Q1_{row + 1}": np.where(safe[:, row], "Lottery A", "Lottery B")
                for row in range(10)
            },
            "Q2": np.where(index + rng.logistic(size=people) > 0, "Yes", "No"),
            "Q3": np.where(female, "Woman", "Man"),
            "Q4": age,
        }
    )
    answers[["Q2", "Q3", "Q4"]] = answers[["Q2", "Q3", "Q4"]].astype(str).where(answers["Finished"])
    questions = ["Response ID", "Finished", "arm"]
    questions += [f"Which lottery do you prefer? - Decision {row}" for row in range(1, 11)]
    questions += ["Would you buy this policy?", "What is your gender?", "How old are you?"]
    imports = [f'{{"ImportId":"{name}"}}' for name in answers]
    return pd.concat([pd.DataFrame([questions, imports], columns=answers.columns), answers])


def contest(rng: np.random.Generator, sessions: int = 12, seats: int = 8) -> pd.DataFrame:
    """Six rounds of bids in a laboratory, highest among the moderately risk averse."""
    session = np.repeat(np.arange(sessions), seats)
    r = rng.normal(0.4, 0.5, len(session))
    people = pd.DataFrame(
        {
            "subject": np.arange(len(session)) + 1,
            "session": session + 1,
            "high_prize": session % 2,
            "safe_choices": np.searchsorted(HOLT_LAURY, r),
            "usual": 40 + 10 * (session % 2) + 12 * r - 16 * r**2,
        }
    )
    people["usual"] += rng.normal(0, 2, sessions)[session] + rng.normal(0, 4, len(session))
    rounds = people.merge(pd.DataFrame({"round": range(1, 7)}), how="cross")
    bid = rounds.pop("usual") - 0.8 * rounds["round"] + rng.normal(0, 7, len(rounds))
    return rounds.assign(bid=bid.round().astype(int))


def saving(rng: np.random.Generator, people: int = 200) -> pd.DataFrame:
    """A risk list, and a list of 100 now against more later, both valued at a wealth of 100."""
    r, delta = rng.normal(0.3, 0.3, people), rng.lognormal(-2.3, 0.7, people)
    later = np.array([102, 105, 110, 115, 120, 130, 140, 160])

    def utility(money: np.ndarray) -> np.ndarray:
        return ((100 + money) ** (1 - r[:, None]) - 100 ** (1 - r[:, None])) / (1 - r[:, None])

    waits = utility(later) / (1 + delta[:, None]) > utility(np.array([100]))
    chance = np.arange(1, 11) / 10
    safe, risky = (
        chance * utility(np.array([high])) + (1 - chance) * utility(np.array([low]))
        for high, low in [(200, 160), (385, 10)]
    )
    index = -2.3 - np.log(delta) + 0.5 * r + rng.logistic(size=people)
    return pd.DataFrame(
        {
            "safe_choices": (safe > risky).sum(axis=1),
            "later_choices": waits.sum(axis=1),
            "saves": (index > 0).astype(int),
        }
    )


if __name__ == "__main__":
    for seed, experiment in enumerate([insurance, contest, saving]):
        data = experiment(np.random.default_rng(seed))
        data.to_csv(HERE / f"{experiment.__name__}.csv", index=False)
