"""Terms in other variables: the edges."""

from functools import partial

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import Terms
from lagwire.methods.posterior.continuous.chunk import Chunk
from lagwire.methods.posterior.continuous.course import Course
from lagwire.methods.posterior.continuous.families.base import (
    EITHER_WIDTH,
    WIDE_ONLY,
    Family,
    Offer,
)
from lagwire.numerics.jit import lean_kernel

# So many rows of a column are copied at a time.
_TILE = 256


class Regulators(Family):
    """Every basis function of every candidate."""

    name = "regulator"

    @property
    def shares(self) -> Floats:
        """Widths x bases: how a regulator's prior odds are shared among its terms."""
        counts = self.used + np.full((2, len(self.prepared.bases)), self.hyper.basis_pseudocount)
        return np.asarray(counts / counts.sum())

    def offer(self, chunk: Chunk) -> Offer:
        bases, (targets, count) = self.prepared.bases, chunk.candidates.shape
        # A moving average reaches to the end of the step, where a follower already echoes the
        # target. So a follower is offered only through its past.
        follows = chunk.leads < -self.hyper.follower_correlation
        echoes = follows[..., None] & [basis.smoothing is not None for basis in bases]
        # A variable that does the same in every series could stand in for any clock.
        own = 1 - self.prepared.clockwork[chunk.variables, None]
        odds = ~echoes * (own / (1 - self.hyper.clock_share)).clip(max=1) ** 2
        return Offer(
            partial(_gather, chunk.expansion, chunk.candidates),
            np.tile(self.shares, count) * odds.reshape(targets, 1, -1),
            source=np.repeat(np.arange(count), len(bases)),
            shape=np.tile(np.arange(len(bases)), count),
            delay=np.tile([basis.delay for basis in bases], count),
        )

    def usage(self, offer: Offer, chances: Floats) -> Floats:
        return np.asarray(self.by_basis(chances).sum(axis=(0, 2)))

    def by_basis(self, chances: Floats) -> Floats:
        """Targets x widths x candidates x bases."""
        return chances.reshape(len(chances), 2, -1, len(self.prepared.bases))

    def value(self, course: Course, terms: Terms) -> Floats:
        return course.response(terms.draw, terms.source, terms.shape)


@lean_kernel
def _gather(expansion: Singles, candidates: Ints, target: int, out: Singles) -> None:
    _, bases, rows = expansion.shape
    for start in range(0, rows, _TILE):
        for place, source in enumerate(candidates[target]):
            for basis in range(bases):
                column = np.uint64(place * bases + basis)
                values = expansion[source, basis, start : start + _TILE]
                for row in range(len(values)):
                    out[np.uint64(start + row), column] = values[row]


class Products(Family):
    """Joint control: each pair of the leading candidates, in their best basis functions."""

    name = "product"

    def offer(self, chunk: Chunk) -> Offer:
        leading, bases = chunk.leading
        factors = chunk.expansion[leading, bases].mT
        places = (leading[..., None] == chunk.candidates[:, None]).argmax(axis=2)
        first, second = np.triu_indices(places.shape[1], 1)
        delays = np.array([basis.delay for basis in self.prepared.bases])[bases]
        columns = factors[..., first] * factors[..., second]
        spread = columns.std(axis=1) + 1e-3
        return Offer(
            columns / spread[:, None],
            self.hyper.product_odds * EITHER_WIDTH,
            source=places[:, first],
            partner=places[:, second],
            shape=bases[:, first],
            partner_shape=bases[:, second],
            delay=np.minimum(delays[:, first], delays[:, second]),
            scale=1 / spread,
        )

    def value(self, course: Course, terms: Terms) -> Floats:
        first = course.response(terms.draw, terms.source, terms.shape)
        return first * course.response(terms.draw, terms.partner, terms.partner_shape)


class Contemporaneous(Family):
    """The same-time value of the closest leader. That of any partner would fit, cause or not."""

    name = "contemporaneous"

    def offer(self, chunk: Chunk) -> Offer:
        hyper, nearest = self.hyper, chunk.leads.argmax(axis=1, keepdims=True)
        values = self.prepared.standard[:, np.take_along_axis(chunk.variables, nearest, axis=1)]
        is_close = chunk.leads.max(axis=1)[:, None, None] > hyper.leader_correlation
        return Offer(
            hyper.contemporaneous_scale * values.transpose(1, 0, 2),
            hyper.contemporaneous_odds * WIDE_ONLY * is_close,
            source=nearest,
            scale=hyper.contemporaneous_scale,
        )

    def value(self, course: Course, terms: Terms) -> Floats:
        return np.asarray(course.levels[course.row, terms.draw, terms.source])
