"""The bounds of a search."""

import time
from dataclasses import dataclass, replace
from typing import Annotated

from lagwire.options import Range

type Seconds = Annotated[float, Range(0.01, 1_000_000)]
type GiB = Annotated[float, Range(0.1, 1_000_000)]

# A result lists no more than this: values in all, and states of any one attractor.
MOST_VALUES = 20_000_000
_MOST_STATES = 10_000


@dataclass(frozen=True)
class Limits:
    deadline: float  # On the clock of `time.monotonic`.
    memory: float  # In bytes.
    attractors: int

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def within(self, seconds: float) -> Limits:
        """The limits of a part of the work, which may take that long at most."""
        return replace(self, deadline=min(self.deadline, time.monotonic() + seconds))

    def share(self, share: float) -> Limits:
        """The limits of a part of the work, which may take that share of the time left."""
        return self.within(share * self.seconds_left)


def most_states(variables: int) -> int:
    """How many states of one attractor are listed."""
    return max(1, min(_MOST_STATES, MOST_VALUES // (10 * variables)))
