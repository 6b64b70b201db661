"""Terms for what drives a target but was not recorded."""

from functools import cached_property

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import Terms
from lagwire.methods.posterior.continuous.chunk import Chunk, best
from lagwire.methods.posterior.continuous.course import Course
from lagwire.methods.posterior.continuous.families.base import (
    EITHER_WIDTH,
    WIDE_ONLY,
    Family,
    Offer,
)

# How many smooth rises, each that much steeper, span the duration of the series.
_RISES = (5, 10, 20)
_POWERS = np.geomspace(0.25, 4, 9)
# Up to so many series, each may also drift in its own way.
_MOST_SLOPES = 20


class Trends(Family):
    """Smooth curves of the time since a series began."""

    name = "trend"
    unrecorded = True

    @cached_property
    def curves(self) -> Singles:
        """The trend basis, as rows x curves."""
        data, since_start = self.prepared.timeline, self.prepared.timeline.since_start
        share = (since_start / since_start.max()).astype(np.float32)[:, None]
        rises = [np.tanh((share - np.linspace(0, 1, n, dtype="f")) * n / 2) for n in _RISES]
        lengths = np.array(data.lengths)
        sloping = np.flatnonzero((lengths > 2) & (1 < len(lengths) <= _MOST_SLOPES))
        slopes = share * (data.series_of_row[:, None] == sloping)
        curves = np.hstack([share**_POWERS, *rises, slopes], dtype=np.float32)
        curves *= self.hyper.trend_scale / (curves.std(axis=0) + 1e-6)
        return curves

    def offer(self, chunk: Chunk) -> Offer:
        # Each curve has its own odds, so that a common trend outweighs a variable that follows it.
        count = self.curves.shape[1]
        rates = self.per_target(self.hyper.expected_trends / count).clip(max=0.9)
        return Offer(self.curves, rates / (1 - rates) / 2 * EITHER_WIDTH, shape=np.arange(count))

    def usage(self, offer: Offer, chances: Floats) -> Floats:
        return np.asarray(chances.sum(axis=(0, 1)))

    def value(self, course: Course, terms: Terms) -> Floats:
        return np.asarray(self.curves[course.first_row + course.row, terms.shape], np.float64)


class HiddenInputs(Family):
    """In one series, a constant drive from the start up to some time."""

    name = "hidden input"
    unrecorded = True

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """Series x ends: each input's first row, and the row after its last."""
        data = self.prepared.timeline
        offsets = np.round(data.since_start / data.step, 6)
        moments = np.unique(offsets)[1:]
        count = min(len(moments), self.prepared.settings.budget.hidden_input_ends)
        ends = moments[np.linspace(len(moments) - 1, 0, count).astype(np.int64)]
        starts = np.flatnonzero(data.position_of_row == 0)
        reach = [np.searchsorted(part, ends, "right") for part in np.split(offsets, starts[1:])]
        stops = starts[:, None] + np.array(reach)
        return np.broadcast_to(starts[:, None] + 1, stops.shape).copy(), stops

    def offer(self, chunk: Chunk) -> Offer:
        starts, stops = self.spans
        (series, ends), rows = stops.shape, len(self.prepared.elapsed)
        odds = np.full(ends, self.per_target(self.hyper.expected_hidden_inputs / ends) / series)
        # They are screened by their rough log posterior odds.
        running = np.cumsum(chunk.residuals, axis=2, dtype=np.float64)
        sums = running[..., stops - 1] - running[..., starts - 1]
        scores = (sums**2).max(axis=1) * rows / np.maximum(stops - starts, 1)
        budget = self.prepared.settings.budget
        kept = min(max(budget.hidden_inputs, 2 * series), 8 + budget.target_cells // rows // 16)
        chosen = best((scores / 2 + np.log(odds)).reshape(len(scores), -1), kept)
        first, stop = (each.take(chosen).astype(np.int32)[:, None] for each in self.spans)
        row, height = np.arange(rows, dtype=np.int32)[:, None], self.hyper.hidden_input_scale
        columns = ((row >= first) & (row < stop)) * np.float32(height)
        return Offer(columns, odds[chosen % ends][:, None] * WIDE_ONLY, shape=chosen, scale=height)

    def usage(self, offer: Offer, chances: Floats) -> Floats:
        ends = self.spans[1].shape[1]
        return np.asarray(np.bincount(np.ravel(offer.shape) % ends, chances[:, 0].ravel(), ends))

    def value(self, course: Course, terms: Terms) -> Floats:
        first, stop = (each.take(terms.shape) - course.first_row for each in self.spans)
        return ((first <= course.row) & (course.row < stop)).astype(np.float64)
