"""Terms in the target itself."""

import numpy as np

from lagwire.arrays import Floats
from lagwire.core.fit import Terms
from lagwire.methods.posterior.continuous.basis import delayed
from lagwire.methods.posterior.continuous.chunk import Chunk
from lagwire.methods.posterior.continuous.course import Course
from lagwire.methods.posterior.continuous.families.base import EITHER_WIDTH, Family, Offer

_LAGS = np.array([2, 3])


class Intercept(Family):
    name = "intercept"

    def offer(self, chunk: Chunk) -> Offer:
        return Offer(chunk.filters.fixed[..., 1:2], 0 * EITHER_WIDTH)

    def value(self, course: Course, terms: Terms) -> Floats:
        return np.ones(len(terms.target))


class OwnLevel(Family):
    """The last value, which fine-tunes the memory that the filter takes from a grid."""

    name = "own level"

    def offer(self, chunk: Chunk) -> Offer:
        return Offer(chunk.filters.fixed[..., 2:], 0 * EITHER_WIDTH)

    def value(self, course: Course, terms: Terms) -> Floats:
        return np.asarray(course.levels[course.row - 1, terms.draw, terms.target])


class OwnChanges(Family):
    """The latest changes, which carry a smooth or oscillating course onward."""

    name = "own change"

    def offer(self, chunk: Chunk) -> Offer:
        values, elapsed = chunk.filters.readings.values.T, self.prepared.elapsed
        last, *older = (delayed(values, elapsed, lag).T for lag in (1, *_LAGS))
        changes = last[..., None] - np.stack(older, axis=2)
        spread = changes.std(axis=1) + 1e-6
        odds = self.per_target(self.hyper.expected_own_changes) / (2 * len(_LAGS))
        columns = (changes / spread[:, None]).astype(np.float32)
        return Offer(columns, odds * EITHER_WIDTH, shape=_LAGS, scale=1 / spread)

    def value(self, course: Course, terms: Terms) -> Floats:
        last, older = (course.past(lags, terms.draw, terms.target) for lags in (1, terms.shape))
        return last - older
