"""Everything that shapes a run of the sampler and leaves its posterior alone."""

from dataclasses import dataclass

import numpy as np

from prefreg.inference.centring import Centring
from prefreg.inference.draws import Draws
from prefreg.inference.joint import Joint
from prefreg.inference.methods import Method
from prefreg.inference.quadrature import Rule
from prefreg.model.problem import Floats


@dataclass(frozen=True)
class Tuning:
    """Stan's parameters are `raw`, near N(0, 1): first the whitened ones, then `own_scale`'s."""

    joint: Joint
    method: Method
    rule: Rule
    density: list[Floats]  # of the rule's nodes; empty if they are sampled
    typical: Floats  # (preferences, people)
    centring: Centring
    width: Floats  # finite for the slopes that have a funnel
    centre: Floats  # centre + whitening @ raw is unconstrained
    whitening: Floats
    own_scale: Floats  # for each sampled position, and then each sampled effect
    force_limit: float = np.inf  # on a funnel's gradient, in its usual sizes

    @property
    def size(self) -> int:
        return len(self.centre) + len(self.own_scale)

    def draws(self, raw: Floats) -> Draws:
        """From raw numbers of shape (draws, size)."""
        whitened, own = np.hsplit(raw, [len(self.centre)])
        theta = self.joint.layout.constrain(self.centre + whitened @ self.whitening.T, self.width)
        positions, standard = np.hsplit(
            own * self.own_scale, [self.typical.size * self.method.sampled]
        )
        return Draws(self.joint, self.centring, theta, positions, standard)
