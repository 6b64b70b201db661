"""Tell direct from indirect dependence, given a symmetric matrix of it.

Each kernel fills a row per target. Only `candidates` may pass an influence on.
"""

import math

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.numerics.jit import kernel


@kernel
def drop_weakest_of_triangles(
    matrix: Floats, targets: Ints, by_strength: Ints, share: float, margin: float, kept: Flags
) -> None:
    """Unflag each pair that is below `share` of both other sides of a triangle, less `margin`.

    `by_strength` lists for each target the possible third corners, strongest first.
    """
    for row, target in enumerate(targets):
        for source in range(len(matrix)):
            direct = matrix[target, source]
            for place in range(by_strength.shape[1]):
                corner = by_strength[row, place]
                if not _beats(matrix[target, corner], direct, share, margin):
                    break
                is_third = corner != target and corner != source
                if is_third and _beats(matrix[corner, source], direct, share, margin):
                    kept[row, source] = False
                    break


@kernel
def _beats(side: float, direct: float, share: float, margin: float) -> bool:
    return direct < side and direct < share * side - margin


@kernel
def widest_paths(
    starts: Ints, ends: Ints, widths: Floats, candidates: Flags, target: int, hops: int
) -> Floats:
    """To each variable, the weakest link of the best path of at most `hops` links.

    The graph is in compressed rows: variable v has the links `starts[v] : starts[v + 1]`.
    """
    reached, before = np.zeros(len(candidates)), np.zeros(len(candidates))
    reached[target] = math.inf
    for _ in range(hops):
        for variable in range(len(reached)):
            passes_on = candidates[variable] or variable == target
            before[variable] = reached[variable] if passes_on else 0.0
        for variable in range(len(reached)):
            if before[variable] > 0:
                for link in range(starts[variable], starts[variable + 1]):
                    width = min(before[variable], widths[link])
                    reached[ends[link]] = max(reached[ends[link]], width)
    return reached


@kernel
def relevance_less_redundancy(
    matrix: Floats, targets: Ints, candidates: Flags, scores: Floats
) -> None:
    """Pick sources in turn by information less mean information with the picked, down to 0."""
    count = len(matrix)
    relevance, redundancy = np.empty(count), np.empty(count)
    # Floats of one sign order as their bits do, and a maximum of integers vectorises. With the
    # source in place of a merit's last few bits, one pass finds the best.
    last_bits = 1
    while last_bits < count:
        last_bits = 2 * last_bits + 1
    for row, target in enumerate(targets):
        for source in range(count):
            free = candidates[source] and source != target
            relevance[source] = matrix[target, source] if free else -math.inf
            redundancy[source] = 0
        best = target
        for picked in range(count - 1):
            # Before the first pick there is no redundancy.
            added, per_pick, highest = min(picked, 1), 1 / max(picked, 1), -1
            for source in range(count):
                redundancy[source] += added * matrix[best, source]
                merit = np.float64(relevance[source] - redundancy[source] * per_pick).view(np.int64)
                highest = max(highest, int(merit | last_bits) - source)
            if highest < 0:
                break
            best = last_bits - (highest & last_bits)
            scores[row, best] = relevance[best] - redundancy[best] * per_pick
            relevance[best] = -math.inf


@kernel
def strongest_partial_correlations(
    correlation: Floats, linked: Flags, candidates: Flags, target: int, order: int, sizes: Floats
) -> None:
    """Lower `sizes` to each later neighbour's largest partial correlation with the target.

    The partial correlations are given any `order` neighbours that the two have in common.
    """
    common, places = np.empty(len(linked), dtype=np.int64), np.empty(order, dtype=np.int64)
    members, work = np.empty(order + 2, dtype=np.int64), np.empty((order + 2, order + 2))
    for source in range(target + 1, len(linked)):
        if not linked[target, source]:
            continue
        count = 0
        for other in range(len(linked)):
            common[count] = other
            count += linked[target, other] & linked[source, other] & candidates[other]
        if count < order:
            continue
        members[order], members[order + 1] = target, source
        for slot in range(order):
            places[slot] = slot
        largest, more = 0.0, True
        while more and largest < sizes[source]:
            for slot in range(order):
                members[slot] = common[places[slot]]
            largest = max(largest, _partial_size(correlation, members, work))
            more = _next_subset(places, count)
        sizes[source] = min(sizes[source], largest)


@kernel
def _next_subset(places: Ints, count: int) -> bool:
    for slot in range(len(places) - 1, -1, -1):
        if places[slot] < count - len(places) + slot:
            places[slot] += 1
            for later in range(slot + 1, len(places)):
                places[later] = places[later - 1] + 1
            return True
    return False


@kernel
def _partial_size(correlation: Floats, members: Ints, work: Floats) -> float:
    """The size of the correlation of the last two members, once the others are regressed out."""
    size = len(members)
    for row in range(size):
        for column in range(row + 1):
            work[row, column] = correlation[members[row], members[column]]
    for given in range(size - 2):
        if work[given, given] > 1e-10:
            for row in range(given + 1, size):
                slope = work[row, given] / work[given, given]
                for column in range(given + 1, row + 1):
                    work[row, column] -= slope * work[column, given]
    first, second = work[size - 2, size - 2], work[size - 1, size - 1]
    if min(first, second) <= 1e-10:
        # A copy of a variable would explain away all its links.
        return 1.0
    return float(abs(work[size - 1, size - 2]) / math.sqrt(first * second))
