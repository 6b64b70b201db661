"""What a family of terms is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import NOBODY, Terms
from lagwire.methods.posterior.continuous.chunk import Chunk
from lagwire.methods.posterior.continuous.course import Course
from lagwire.methods.posterior.continuous.prepared import Prepared

# Of a family's prior odds, the shares of the wide and of the narrow prior on the coefficient.
EITHER_WIDTH, WIDE_ONLY = np.ones((2, 1)), np.array([[1.0], [0.0]])


@dataclass(frozen=True)
class Offer:
    """A family's terms for a chunk. The labels broadcast to targets x terms.

    Attributes
    ----------
    columns
        Targets x rows x terms, or rows x terms for all. Or, to spare copies, a function that
        fills in one target's; `odds` then has an entry for each term.
    odds
        Targets x 2 widths x terms, likewise: the prior odds, on top of the sources' own.
    source, partner
        The places among the target's candidates of the variables that the term is made of.
    shape, partner_shape
        What else `Family.value` needs to know about the term.
    scale
        The column over what `Family.value` gives.
    """

    columns: Singles | Callable[[int, Singles], None]
    odds: Floats
    source: Ints | int = NOBODY
    partner: Ints | int = NOBODY
    shape: Ints | int = 0
    partner_shape: Ints | int = 0
    delay: Ints | int = 0
    scale: Floats | Singles | float = 1.0

    @property
    def terms(self) -> int:
        return int((self.odds if callable(self.columns) else self.columns).shape[-1])


class Family(ABC):
    """Terms of one sort: their columns, their prior, its update, and how they step forward.

    An instance holds one round's prior, by empirical Bayes. `usage` is that of the round before,
    summed over the targets of which it left the `residuals`; before the first round, none.
    """

    name: ClassVar[str]
    # Whether the terms stand for something that the experimenter did not record.
    unrecorded: ClassVar[bool] = False
    # Whether they are part of the noise, and so stay in the residuals.
    is_noise: ClassVar[bool] = False

    def __init__(
        self, prepared: Prepared, usage: Floats | float = 0, residuals: Singles | None = None
    ) -> None:
        self.prepared, self.hyper = prepared, prepared.settings.hyper
        self.used, self.targets = usage, 0 if residuals is None else len(residuals)

    def per_target(self, expected: float) -> Floats:
        """The mean usage, shrunk towards what was expected beforehand."""
        weight = self.hyper.expectation_weight
        return np.asarray((self.used + weight * expected) / (self.targets + weight))

    @abstractmethod
    def offer(self, chunk: Chunk) -> Offer: ...

    def usage(self, offer: Offer, chances: Floats) -> Floats:
        """What the next round's prior needs, from the terms' probabilities, shaped as the odds."""
        return np.asarray(chances.sum())

    @abstractmethod
    def value(self, course: Course, terms: Terms) -> Floats:
        """What each term's coefficient multiplies, in the step that the course is taking."""
