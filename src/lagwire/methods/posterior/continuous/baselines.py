"""Levels and drifts that belong to a subject or a batch, and not to the network."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Singles
from lagwire.core.series import TimeSeries

_FEWEST_POINTS = 4


class Baselines(NamedTuple):
    """Series x variables: what each series adds at its start, and in each unit of time."""

    level: Floats
    drift: Floats

    @property
    def parameters(self) -> int:
        """How many numbers were fitted to each variable."""
        return sum(max(0, int(part.any(axis=1).sum()) - 1) for part in self)

    def at(self, data: TimeSeries) -> Floats:
        series = data.series_of_row
        return np.asarray(self.level[series] + self.drift[series] * data.since_start[:, None])


def find_baselines(standard: Singles, data: TimeSeries, seen: Flags, least: float) -> Baselines:
    """A network's response starts from a shared state, or fades. A baseline does neither.

    So series have their own levels if they differ alike at their first and last points, and their
    own drifts if they change alike in their first and second halves. All variables judge together.
    """
    found = Baselines(*np.zeros((2, len(data.lengths), standard.shape[1])))
    long = np.flatnonzero(np.array(data.lengths) >= _FEWEST_POINTS)
    if len(long) < 2:
        return found
    starts, lengths = np.flatnonzero(data.position_of_row == 0)[long], np.take(data.lengths, long)
    first, middle, last = (standard[starts + (lengths - 1) * share // 2] for share in range(3))
    drifts = _concordant(middle - first, last - middle, least)
    if not (drifts or _concordant(first, last, least)):
        return found
    for series, start, stop in zip(long, starts, starts + lengths, strict=True):
        values, time = standard[start:stop], data.since_start[start:stop]
        slope = (time - time.mean()) @ values / (time.var() * len(time)) * drifts
        found.level[series], found.drift[series] = values.mean(axis=0) - slope * time.mean(), slope
    free = np.logical_or.reduceat(seen, np.flatnonzero(data.position_of_row == 0))[long]
    for part in found:
        mean = (part[long] * free).sum(axis=0) / np.maximum(free.sum(axis=0), 1)
        part[long] = (part[long] - mean) * free
    return found


def _concordant(one: Singles, other: Singles, least: float) -> bool:
    """Whether Lin's concordance of the series' deviations is over `least`, and more than chance."""
    one, other = one - one.mean(axis=0), other - other.mean(axis=0)
    concordance = 2 * (one * other).sum() / ((one**2 + other**2).sum() + 1e-12)
    return bool(concordance > max(least, 2.5 / np.sqrt(one.size - one.shape[1] + 4)))
