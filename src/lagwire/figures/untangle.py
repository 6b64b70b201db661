"""Polish a layout: move one box at a time to where fewer edges cross or graze other boxes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats, Ints

# Points of the plane as complex numbers.
type Points = NDArray[Any]

MOVES = 600
TRIES = 32
# A denser graph is a tangle however it is drawn.
MOST_PAIRS = 250
# The costs of a crossing, of an edge through a box and of an overlap, beside the stress.
CROSSING, GRAZE, OVERLAP = 0.3, 1.2, 3.0


def untangle(
    centres: Floats, halves: Floats, pairs: Ints, distances: Floats
) -> tuple[float, Floats]:
    """The remaining cost and better centres, for boxes of these half sizes, margins included."""
    count = len(centres)
    if count < 5 or len(pairs) > MOST_PAIRS:
        return 0, centres
    points, noise = centres @ [1, 1j], np.random.default_rng(0)
    stride = np.median(distances[*pairs.T])
    for reach in np.geomspace(1.0, 0.1, min(16, MOVES // count)):
        total = 0.0
        for box in range(count):
            spots = points[box] + reach * stride * noise.normal(size=(TRIES, 2)) @ [1, 1j]
            spots[0] = points[box]
            costs = _costs(box, spots, points, halves, pairs, distances)
            points[box], total = spots[costs.argmin()], total + costs.min()
    return total, np.column_stack([points.real, points.imag])


def _costs(
    box: int, spots: Points, points: Points, halves: Floats, pairs: Ints, distances: Floats
) -> Floats:
    """What it would cost to put the box on each of the spots."""
    others, own = np.arange(len(points)) != box, (pairs == box).any(axis=1)
    partners = pairs[own].sum(axis=1) - box
    offsets, room = spots[:, None] - points[others], halves[others] + halves[box]
    stress = ((np.abs(offsets) / distances[box, others] - 1) ** 2).sum(axis=1)
    apart = np.maximum(np.abs(offsets.real) / room[:, 0], np.abs(offsets.imag) / room[:, 1])

    # Axes: the spots, the box's own edges, and the other edges or boxes.
    start, end = spots[:, None, None], points[partners][:, None]
    first, last = points[pairs[~own]].T
    crossed = _parts(start, end, first, last) & _parts(first, last, start, end)
    grazed = _graze(start, end, points, halves) * (
        others & (np.arange(len(points)) != partners[:, None])
    )
    grazes = grazed.sum(axis=(1, 2)) + _graze(first, last, spots[:, None], halves[box]).sum(axis=1)
    overlaps = np.maximum(1.25 - apart, 0).sum(axis=1)
    costs: Floats = (
        stress + CROSSING * crossed.sum(axis=(1, 2)) + GRAZE * grazes + OVERLAP * overlaps
    )
    return costs


def _parts(start: Points, end: Points, one: Points, other: Points) -> Flags:
    """Whether the line through `start` and `end` has the two points on different sides."""
    turned = (end - start).conj()
    return np.asarray(((one - start) * turned).imag * ((other - start) * turned).imag < -1e-6)


def _graze(start: Points, end: Points, centre: Points, halves: Floats) -> Floats:
    """From 0 where an edge clears the ellipse round a box, to 1 through its centre."""
    a, b = (
        p.real / halves[..., 0] + 1j * p.imag / halves[..., 1]
        for p in (start - centre, end - centre)
    )
    along = np.clip((-a / (b - a + 1e-9)).real, 0, 1)
    return np.asarray(np.maximum(1 - np.abs(a + along * (b - a)) / 1.7, 0))
