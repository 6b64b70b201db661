"""What a round of search finds."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats, Ints, Singles


@dataclass(frozen=True)
class Rows:
    """Arrays with a row for each target. Tasks return `vars()` of one, which a checkpoint holds."""

    @classmethod
    def joined(cls, parts: list[dict[str, Any]]) -> Self:
        """Consumes the parts, so that long series are not in memory twice."""
        names = [field.name for field in fields(cls)]
        return cls(**{name: np.concatenate([part.pop(name) for part in parts]) for name in names})

    def of(self, rows: Ints | slice) -> Self:
        return type(self)(**{name: array[rows] for name, array in vars(self).items()})


@dataclass(frozen=True)
class TargetFits(Rows):
    """What the next round learns from."""

    candidates: Ints  # the places, among all sources, of those that were searched
    probability: Floats  # per candidate
    factor: Floats  # per candidate, its Bayes factor
    rest: Floats  # the Bayes factor that stands for those of the sources that were screened out
    best_basis: NDArray[np.int16]  # per candidate
    noise: Floats  # a row of `kalman.NOISE_MODELS`
    residual: Singles  # per row of the data: the innovations that are left, at unit length
    reading_error: Singles  # per row of the data


@dataclass(frozen=True)
class Summaries(Rows):
    """What only the last round works out."""

    # Per candidate, given that it is a regulator.
    delay: NDArray[np.int16]
    effect: Floats
    effect_error: Floats
    recurrence: Floats  # `Recurrence`'s counts
    unrecorded: Floats  # the expected number of terms that stand for something unrecorded
    drawn_noise: Floats  # per draw
