"""What one kind of evidence says about some targets."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lagwire.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Evidence:
    """Targets x sources. All but the probability take the edge as given.

    Attributes
    ----------
    effect, error
        In the target's standard deviations for one of the source's; NaN if unknown.
    delay
        In steps.
    is_open
        Whether the two are probably linked, but perhaps the other way round.
    """

    probability: Floats
    effect: Floats
    error: Floats
    delay: Floats
    is_open: Flags

    def weighted(self, weight: Floats | Flags | float) -> Evidence:
        return replace(self, probability=self.probability * weight)

    def __or__(self, other: Evidence) -> Evidence:
        """Either may make an edge. The likelier one describes it."""
        mine = self.probability >= other.probability
        return Evidence(
            self.probability + other.probability * (1 - self.probability),
            np.where(mine, self.effect, other.effect),
            np.where(mine, self.error, other.error),
            np.where(mine, self.delay, other.delay),
            self.is_open | other.is_open,
        )


# Gives the evidence on all the knowledge's sources, for some places among the targets.
type Source = Callable[[Ints], Evidence]
