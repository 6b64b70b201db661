"""Mutual information from nearest neighbours: the second estimator of Kraskov et al. (2004).

Points are sorted along one axis, so a point's neighbours lie a few places to either side. A block
of points looks one place further at a time, which vectorises, until none can gain.
"""

import math

import numpy as np
from scipy.special import digamma

from lagwire.arrays import Floats, Ints
from lagwire.numerics.jit import inlined, kernel

NEIGHBOURS = 3
_BLOCK = 64
# In standard deviations: far below any real difference, far above rounding.
_JITTER = 1e-10


def untied(standardised: Floats, seed: int) -> Floats:
    """Break ties at random, for each variable on its own, which adds no information."""
    return standardised + _JITTER * np.random.default_rng(seed).random(standardised.shape)


def neighbour_information(sources: Floats, targets: Floats) -> Floats:
    """Bits, with a row per target. The inputs have a row per variable, alike in scale and untied.

    Unrelated variables scatter around 0, so an estimate may be negative.
    """
    samples = sources.shape[1]
    nats = np.zeros((len(targets), len(sources)))
    digammas = digamma(np.arange(max(samples, NEIGHBOURS) + 1).clip(1))
    _estimate(sources, sources.argsort(axis=1), targets, targets.argsort(axis=1), digammas, nats)
    return nats / math.log(2)


@kernel
def _estimate(
    sources: Floats,
    source_order: Ints,
    targets: Floats,
    target_order: Ints,
    digammas: Floats,
    nats: Floats,
) -> None:
    samples = sources.shape[1]
    # The points lie in the middle third, with room for the infinitely far on either side.
    x, y, sorted_y = np.empty(3 * samples), np.empty(3 * samples), np.empty(3 * samples)
    reach_x, reach_y = np.empty(samples), np.empty(samples)
    by_sample, scratch = np.empty(samples), np.empty((NEIGHBOURS, _BLOCK))
    for source in range(len(sources)):
        for target in range(len(targets)):
            count = 0
            for sample in target_order[target]:
                x[samples + count] = targets[target, sample]
                y[samples + count] = sources[source, sample]
                count += not math.isnan(targets[target, sample] + sources[source, sample])
            if count <= NEIGHBOURS:
                continue
            _pad(x, count)
            _pad(y, count)
            _neighbourhoods(x, y, count, scratch, reach_x, reach_y)
            total = _sum_digammas(x, reach_x, count, scratch, digammas)
            place = 0
            for sample in target_order[target]:
                if not math.isnan(targets[target, sample] + sources[source, sample]):
                    by_sample[sample] = reach_y[place]
                    place += 1
            place = 0
            for sample in source_order[source]:
                if not math.isnan(targets[target, sample] + sources[source, sample]):
                    sorted_y[samples + place] = sources[source, sample]
                    reach_y[place] = by_sample[sample]
                    place += 1
            _pad(sorted_y, count)
            total += _sum_digammas(sorted_y, reach_y, count, scratch, digammas)
            constant = digammas[NEIGHBOURS] - 1 / NEIGHBOURS + digammas[count]
            nats[target, source] = constant - total / count


@kernel
def _pad(axis: Floats, count: int) -> None:
    start = len(axis) // 3
    for place in range(start):
        axis[place] = axis[np.uint64(start + count + place)] = math.inf


@inlined
def _gap(axis: Floats, point: int, offset: int) -> float:
    # Unsigned places need no check for negative indices, which would stop vectorisation.
    return abs(axis[np.uint64(point + offset)] - axis[np.uint64(point)])  # type: ignore[no-any-return]


@inlined
def _lesser(one: float, other: float) -> float:
    return one if one < other else other


@inlined
def _greater(one: float, other: float) -> float:
    return one if one > other else other


@kernel
def _neighbourhoods(
    x: Floats, y: Floats, count: int, nearest: Floats, reach_x: Floats, reach_y: Floats
) -> None:
    """How far each point's three nearest neighbours reach along each axis."""
    for first in range(0, count, _BLOCK):
        size, start = min(_BLOCK, count - first), len(x) // 3 + first
        for point in range(size):
            nearest[0, point] = nearest[1, point] = nearest[2, point] = math.inf
            reach_x[first + point] = reach_y[first + point] = 0
        furthest, searching = 0, 1
        while searching:
            furthest, searching = furthest + 1, 0
            for offset in (-furthest, furthest):
                for point in range(size):
                    along = _gap(x, start + point, offset)
                    distance = _greater(along, _gap(y, start + point, offset))
                    one, two, three = nearest[0, point], nearest[1, point], nearest[2, point]
                    nearest[0, point] = _lesser(one, distance)
                    nearest[1, point] = _lesser(two, _greater(one, distance))
                    nearest[2, point] = _lesser(three, _greater(two, distance))
                    searching += along < three
        for offset in range(-furthest, furthest + 1):
            for point in range(size):
                along, across = _gap(x, start + point, offset), _gap(y, start + point, offset)
                near, place = _greater(along, across) <= nearest[2, point], np.uint64(first + point)
                reach_x[place] = _greater(reach_x[place], along if near else 0.0)
                reach_y[place] = _greater(reach_y[place], across if near else 0.0)


@kernel
def _sum_digammas(
    axis: Floats, reach: Floats, count: int, within: Floats, digammas: Floats
) -> float:
    """Sum digamma of the number of other points within each point's reach on a sorted axis."""
    total = 0.0
    for first in range(0, count, _BLOCK):
        size, start = min(_BLOCK, count - first), len(axis) // 3 + first
        for point in range(size):
            within[0, point] = 0
        offset, searching = 0, 1
        while searching:
            offset, searching = offset + 1, 0
            for point in range(size):
                limit = reach[np.uint64(first + point)]
                below = _gap(axis, start + point, -offset) <= limit
                found = below + (_gap(axis, start + point, offset) <= limit)
                within[0, point] += found
                searching += found
        for point in range(size):
            total += digammas[int(within[0, point])]
    return total
