"""Information and entropies of every pair of a source and a target, on adaptive bins."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints, Words
from lagwire.methods.information.partition import (
    PER_CELL,
    Levels,
    Workspace,
    bin_count,
    cut,
    fewer_bins,
    keep_complete,
    least_filled_share,
    load,
    own_bins,
    workspace,
)
from lagwire.methods.information.table_lanes import (
    PairMeasures,
    Tables,
    add_margins,
    measure,
    new_tables,
)
from lagwire.numerics.bits import pack, popcount
from lagwire.numerics.entropy import count_terms
from lagwire.numerics.jit import kernel

_LANES = 128
# With more bins, a pass over the samples beats a popcount per cell.
_MOST_PACKED_BINS = 16
# In a rough measure, a pair with this share of the samples keeps each variable's own bins.
_ROUGHLY_COMPLETE = 0.7
_FILLED_SHARE = PairMeasures._fields.index("filled")


class _Side(NamedTuple):
    levels: Levels
    codes: Levels
    # By block, bin, word and lane: the samples in the bin. Without words if there are many bins.
    bits: Words


class _Plan(NamedTuple):
    """For each lane, the bins of its table now, and those that it should have."""

    bins: Ints
    wanted: Ints


def pair_measures(
    sources: Levels, targets: Levels, rows: int, *, q: float = 1.0, rough: bool = False
) -> PairMeasures:
    """Measure each pair on the samples that both have: a row per target, a column per source.

    `rows` counts all rows of the data. A pair with gaps is binned afresh; `rough` spares that work
    where the gaps are few.
    """
    samples = sources.shape[1]
    bins = bin_count(samples, PER_CELL)
    lanes = min(_LANES, max(1, len(sources))) if bins <= _MOST_PACKED_BINS else 1
    source_side = _side(sources, bins, rows, lanes)
    fields = len(PairMeasures._fields)
    measures = np.empty((len(targets), len(source_side.bits), fields, lanes))
    _measure_pairs(
        source_side,
        _side(targets, bins, rows, 1),
        samples * (_ROUGHLY_COMPLETE if rough else 1.0),
        # One more bin: gaps are counted there, and fewer samples may get more bins.
        new_tables(bins + 1, lanes),
        _Plan(*np.zeros((2, lanes), dtype=np.int64)),
        workspace(2, samples, rows),
        count_terms(samples, q),
        float(q),
        measures,
    )
    by_field = np.moveaxis(measures, 2, 0).reshape(
        fields, len(targets), len(source_side.bits) * lanes
    )
    return PairMeasures(*by_field[:, :, : len(sources)])


def _side(levels: Levels, bins: int, rows: int, lanes: int) -> _Side:
    codes = own_bins(levels, bins, rows)
    words = -(-levels.shape[1] // 64) if bins <= _MOST_PACKED_BINS else 0
    blocks = -(-len(levels) // lanes)
    bits = np.zeros((blocks * lanes, bins, words), dtype=np.uint64)
    for code in range(bins if words else 0):
        bits[: len(levels), code] = pack(codes == code)
    by_lane = bits.reshape(blocks, lanes, bins, words).transpose(0, 2, 3, 1)
    return _Side(levels, codes, np.ascontiguousarray(by_lane))


@kernel
def _measure_pairs(
    sources: _Side,
    targets: _Side,
    enough: float,
    tables: Tables,
    plan: _Plan,
    space: Workspace,
    terms: Floats,
    q: float,
    measures: Floats,
) -> None:
    lanes, usual = len(tables.samples), len(tables.cells) - 1
    least_filled = least_filled_share(len(space.tally))
    for block in range(len(sources.bits)):
        levels = sources.levels[block * lanes : (block + 1) * lanes]
        for target in range(len(targets.levels)):
            found = measures[target, block]
            _count(sources, block, targets, target, tables.cells)
            add_margins(tables, usual)
            stale = _plan_for_gaps(plan, len(levels), tables.samples, usual, enough)
            while True:
                widest = usual
                if stale:
                    load(space, 0, targets.levels, target)
                    widest = _recount(levels, plan, space, tables.cells)
                    add_margins(tables, widest)
                measure(tables, widest, terms, q, found)
                stale = _coarsen(plan, len(levels), tables.samples, found, least_filled)
                if not stale:
                    break


@kernel
def _count(sources: _Side, block: int, targets: _Side, target: int, cells: Levels) -> None:
    """Fill the tables from each variable's own bins."""
    bits, target_bits = sources.bits, targets.bits
    _, bins, words, lanes = bits.shape
    flat = cells.reshape(-1)
    for place in range(len(flat)):
        flat[place] = 0
    if not words:
        wide, codes, target_codes = np.uint32(bins + 1), sources.codes, targets.codes
        for sample in range(codes.shape[1]):
            flat[target_codes[target, sample] * wide + codes[block, sample]] += 1
        return
    for row in range(bins):
        for column in range(bins):
            for word in range(words):
                in_row = target_bits[target, row, word, 0]
                for lane in range(lanes):
                    cells[row, column, lane] += popcount(in_row & bits[block, column, word, lane])


@kernel
def _plan_for_gaps(plan: _Plan, used: int, samples: Levels, usual: int, enough: float) -> bool:
    """Ask for bins of its own for each pair that lacks too many samples. Say if there is one."""
    bins, wanted = plan
    stale = False
    for lane in range(used):
        bins[lane] = wanted[lane] = usual
        if samples[lane] < enough:
            bins[lane], wanted[lane] = 0, bin_count(int(np.int64(samples[lane])), PER_CELL)
            stale = True
    return stale


@kernel
def _coarsen(plan: _Plan, used: int, samples: Levels, found: Floats, least_filled: float) -> bool:
    """Ask for fewer bins for each table that is too sparse. Say if there is one."""
    bins, wanted = plan
    stale = False
    for lane in range(used):
        if found[_FILLED_SHARE, lane] < least_filled and bins[lane] > 2:
            wanted[lane] = fewer_bins(int(np.int64(samples[lane])), bins[lane])
            stale = True
    return stale


@kernel
def _recount(sources: Levels, plan: _Plan, space: Workspace, cells: Levels) -> int:
    """Bin and count afresh the pairs that the plan asks for. Return the most bins in any lane."""
    (bins, wanted), codes = plan, space.codes
    widest = 0
    for lane in range(len(sources)):
        widest = max(widest, wanted[lane])
        if bins[lane] == wanted[lane]:
            continue
        bins[lane] = wanted[lane]
        load(space, 1, sources, lane)
        count = keep_complete(space)
        cut(space, count, bins[lane])
        for row in range(len(cells)):
            for column in range(len(cells)):
                cells[row, column, lane] = 0
        for place in range(count):
            cells[codes[0, place], codes[1, place], lane] += 1
    return widest
