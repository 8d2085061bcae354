"""How precisely a study is fitted."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Sampling(BaseModel):
    """The sampler's settings. None of them changes the posterior."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    ess: int = Field(2000, ge=100, description="Bulk ESS that every reported quantity must reach.")
    max_draws: int = Field(
        60_000, ge=40, description="Most draws, over all chains, that one attempt may keep."
    )
    chains: int = Field(4, ge=2, le=64, description="Number of chains, whatever the cores.")
    seed: int = Field(20_250_901, ge=0, lt=2**31, description="Seed of every random number.")
    method: Literal["auto", "integrated", "sampled"] = Field(
        "auto", description="Integrate each person's preferences out, or sample them."
    )
