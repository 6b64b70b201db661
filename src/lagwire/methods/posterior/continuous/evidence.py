"""What one kind of evidence says about some targets."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from lagwire.arrays import Flags, Floats


@dataclass(frozen=True)
class Evidence:
    """Targets x sources. All but the probability take the edge as given.

    Attributes
    ----------
    effect, error
        In the target's standard deviations for one of the source's; NaN if unknown.
    delay
        In steps.
    """

    probability: Floats
    effect: Floats
    error: Floats
    delay: Floats

    def weighted(self, weight: Floats | Flags | float) -> Evidence:
        return Evidence(self.probability * weight, self.effect, self.error, self.delay)

    def __or__(self, other: Evidence) -> Evidence:
        """Either may make an edge. The likelier one describes it."""
        mine = self.probability >= other.probability
        return Evidence(
            self.probability + other.probability * (1 - self.probability),
            np.where(mine, self.effect, other.effect),
            np.where(mine, self.error, other.error),
            np.where(mine, self.delay, other.delay),
        )
