"""Adaptive partitioning: bins that hold about equally many of the samples at hand.

Values are sorted once, into levels. Any subset of the samples, such as those that a lag or a gap
leaves, is then binned by counting, in linear time.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats
from lagwire.numerics.jit import inlined, lean_kernel

# A row per variable. Unsigned, so that the kernels index with them unchecked.
type Levels = NDArray[np.uint32]

MISSING = np.iinfo(np.uint32).max
PER_CELL = 5
# A cell with this many samples is well filled.
FILLED = 5
_VALUES_PER_SORT = 2**16


def levels_of(values: Floats) -> Levels:
    """Number each column's distinct values from the largest down, and give it a row."""
    levels = np.empty(values.shape[::-1], dtype=np.uint32)
    # A few columns at a time, since their order takes twice the room of their levels.
    step = max(1, _VALUES_PER_SORT // max(1, len(values)))
    for start in range(0, len(levels), step):
        rows = np.negative(values.T[start : start + step], order="C")
        order = rows.argsort(axis=1) + len(values) * np.arange(len(rows))[:, None]
        ranked, rises = rows.take(order), np.zeros(rows.shape, dtype=np.bool_)
        rises[:, 1:] = ranked[:, 1:] != ranked[:, :-1]
        levels[start : start + step].put(order, rises.cumsum(axis=1, dtype=np.uint32))
    levels[np.isnan(values.T)] = MISSING
    return levels


@lean_kernel
def bin_count(samples: int, per_cell: int) -> int:
    """The bins per variable that leave about `per_cell` samples in each cell of a pair."""
    return max(2, samples // max(1, math.ceil(math.sqrt(per_cell * samples))))


@lean_kernel
def least_filled_share(rows: int) -> float:
    """The share of a pair's occupied cells that must be well filled, in data of so many rows."""
    return max(0.01, 0.1 * (math.log10(rows) - 1))


@lean_kernel
def fewer_bins(samples: int, bins: int) -> int:
    """The next smaller number of bins that raising the samples per cell leads to."""
    per_cell = PER_CELL
    while bin_count(samples, per_cell) >= max(bins, 3):
        per_cell += 1
    return bin_count(samples, per_cell)


class Workspace(NamedTuple):
    """Room to bin a few variables together, over the samples that all of them have."""

    # A row per variable: what the caller loads, and the bins of the complete samples.
    levels: Levels
    codes: Levels
    # Which samples those are.
    kept: Levels
    # A place per level.
    tally: Levels


def workspace(variables: int, samples: int, rows: int) -> Workspace:
    """Room for so many variables and samples, from data of so many rows."""
    shapes = ((variables, samples), (variables, samples), samples, rows)
    return Workspace(*(np.zeros(shape, dtype=np.uint32) for shape in shapes))


@inlined
def load(space: Workspace, variable: int, levels: Levels, row: int) -> None:
    for sample in range(levels.shape[1]):
        space.levels[variable, sample] = levels[row, sample]


@lean_kernel
def keep_complete(space: Workspace) -> int:
    """List the samples that no loaded variable lacks, and count them."""
    levels, _, kept, _ = space
    for sample in range(len(kept)):
        kept[sample] = levels[0, sample]
    for variable in range(1, len(levels)):
        for sample in range(len(kept)):
            kept[sample] = max(kept[sample], levels[variable, sample])
    count = np.uint64(0)
    for sample in range(len(kept)):
        complete = kept[sample] != MISSING
        kept[count] = sample
        count += np.uint64(complete)
    return int(np.int64(count))


@lean_kernel
def bin_levels(tally: Levels, count: int, bins: int) -> None:
    """Replace each level's samples by its bin. Equal values share their mean rank, hence a bin."""
    per_half_rank, before = 0.5 / max(1, count // bins), 0
    for level in range(len(tally)):
        equal = int(np.int64(tally[level]))
        # Twice the level's mean rank, less one.
        tally[level] = 2 * before + equal
        before += equal
    for level in range(len(tally)):
        tally[level] = min(int((tally[level] + 0.5) * per_half_rank), bins - 1)


@lean_kernel
def cut(space: Workspace, count: int, bins: int) -> None:
    """Bin each loaded variable over the samples that are kept."""
    levels, codes, kept, tally = space
    for variable in range(len(levels)):
        for level in range(len(tally)):
            tally[level] = 0
        for place in range(count):
            tally[levels[variable, kept[place]]] += 1
        bin_levels(tally, count, bins)
        for place in range(count):
            codes[variable, place] = tally[levels[variable, kept[place]]]


def own_bins(levels: Levels, bins: int, rows: int) -> Levels:
    """Each row's bins over the samples that it has itself. A missing value gets bin `bins`."""
    codes = np.empty(levels.shape, dtype=np.uint32)
    _cut_each(levels, bins, np.empty(rows + 1, dtype=np.uint32), codes)
    return codes


@lean_kernel
def _cut_each(levels: Levels, bins: int, tally: Levels, codes: Levels) -> None:
    # The place after the last level takes the gaps, which spares a branch.
    gap, samples = np.uint32(len(tally) - 1), levels.shape[1]
    for row in range(len(levels)):
        for level in range(len(tally)):
            tally[level] = 0
        for sample in range(samples):
            tally[min(levels[row, sample], gap)] += 1
        bin_levels(tally, samples - int(np.int64(tally[gap])), bins)
        tally[gap] = bins
        for sample in range(samples):
            codes[row, sample] = tally[min(levels[row, sample], gap)]
