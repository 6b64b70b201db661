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
    aligned,
    lane_shape,
    measure,
    new_tables,
)
from lagwire.numerics.bits import popcount
from lagwire.numerics.entropy import count_terms
from lagwire.numerics.jit import kernel

# A cell is counted four words at a time, which spares most writes to it.
_SAMPLES_PER_PASS = 4 * 64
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
    # Room to count one table, which would not stay in the cache if spread among the lanes.
    table: Levels


def pair_measures(
    sources: Levels, targets: Levels, rows: int, *, q: float = 1.0, rough: bool = False
) -> PairMeasures:
    """Measure each pair on the samples that both have: a row per target, a column per source.

    `rows` counts all rows of the data. A pair with gaps is binned afresh; `rough` spares that work
    where the gaps are few.
    """
    samples = sources.shape[1]
    bins = bin_count(samples, PER_CELL)
    blocks, lanes = lane_shape(len(sources))
    fields = len(PairMeasures._fields)
    measures = aligned(fields, len(targets) * blocks, lanes)
    # One more bin: gaps are counted there, and fewer samples may get more bins.
    wide = bins + 1
    _measure_pairs(
        _side(sources, bins, rows, blocks, lanes),
        _side(targets, bins, rows, len(targets), 1),
        samples * (_ROUGHLY_COMPLETE if rough else 1.0),
        new_tables(wide, lanes),
        _Plan(*np.zeros((2, lanes), dtype=np.int64), np.zeros((wide, wide), dtype=np.uint32)),
        workspace(2, samples, rows),
        count_terms(samples, q),
        float(q),
        measures,
    )
    by_target = measures.reshape(fields, len(targets), blocks * lanes)
    return PairMeasures(*by_target[:, :, : len(sources)])


def _side(levels: Levels, bins: int, rows: int, blocks: int, lanes: int) -> _Side:
    words = 4 * -(-levels.shape[1] // _SAMPLES_PER_PASS) if bins <= _MOST_PACKED_BINS else 0
    codes, bits = own_bins(levels, bins, rows), aligned(blocks, bins + 1, words, lanes, dtype="u8")
    if words:
        _pack(codes, bits)
    return _Side(levels, codes, bits)


@kernel
def _pack(codes: Levels, bits: Words) -> None:
    for variable in range(len(codes)):
        block, lane = divmod(variable, bits.shape[3])
        for sample in range(codes.shape[1]):
            bit = np.uint64(1) << np.uint64(sample & 63)
            bits[block, codes[variable, sample], sample >> 6, lane] |= bit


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
    blocks = len(sources.bits)
    for block in range(blocks):
        levels = sources.levels[block * lanes : (block + 1) * lanes]
        for target in range(len(targets.levels)):
            place = target * blocks + block
            if sources.bits.size:
                _count_bits(sources.bits, block, targets.bits, target, tables.cells)
            else:
                for lane in range(len(levels)):
                    codes = sources.codes[block * lanes + lane]
                    _count_codes(targets.codes[target], codes, plan.table, tables.cells, lane)
            add_margins(tables, usual)
            stale = _plan_for_gaps(plan, len(levels), tables.samples, usual, enough)
            while True:
                widest = usual
                if stale:
                    load(space, 0, targets.levels, target)
                    widest = _recount(levels, plan, space, tables.cells)
                    add_margins(tables, widest)
                measure(tables, widest, terms, q, measures, place)
                filled = measures[_FILLED_SHARE, place]
                stale = _coarsen(plan, len(levels), tables.samples, filled, least_filled)
                if not stale:
                    break


@kernel
def _count_bits(sources: Words, block: int, targets: Words, target: int, cells: Levels) -> None:
    """Fill all lanes from each variable's own bins."""
    _, wide, words, lanes = sources.shape
    for column in range(wide - 1):
        for step in range(words // 4):
            word = 4 * step
            for row in range(wide - 1):
                a, b = targets[target, row, word, 0], targets[target, row, word + 1, 0]
                c, d = targets[target, row, word + 2, 0], targets[target, row, word + 3, 0]
                for lane in range(lanes):
                    cells[row, column, lane] = (
                        (cells[row, column, lane] if step else 0)
                        + popcount(a & sources[block, column, word, lane])
                        + popcount(b & sources[block, column, word + 1, lane])
                        + popcount(c & sources[block, column, word + 2, lane])
                        + popcount(d & sources[block, column, word + 3, lane])
                    )
    # An earlier pair may have used the last bin.
    for code in range(wide):
        for lane in range(lanes):
            cells[wide - 1, code, lane] = cells[code, wide - 1, lane] = 0


@kernel
def _count_codes(rows: Levels, columns: Levels, table: Levels, cells: Levels, lane: int) -> None:
    """Fill one lane from the samples' bins. `table` starts and ends empty."""
    for sample in range(len(rows)):
        table[rows[sample], columns[sample]] += 1
    for row in range(len(table)):
        for column in range(len(table)):
            cells[row, column, lane] = table[row, column]
            table[row, column] = 0


@kernel
def _plan_for_gaps(plan: _Plan, used: int, samples: Levels, usual: int, enough: float) -> bool:
    """Ask for bins of its own for each pair that lacks too many samples. Say if there is one."""
    bins, wanted, _ = plan
    stale = False
    for lane in range(used):
        bins[lane] = wanted[lane] = usual
        if samples[lane] < enough:
            bins[lane], wanted[lane] = 0, bin_count(int(np.int64(samples[lane])), PER_CELL)
            stale = True
    return stale


@kernel
def _coarsen(plan: _Plan, used: int, samples: Levels, filled: Floats, least_filled: float) -> bool:
    """Ask for fewer bins for each table that is too sparse. Say if there is one."""
    bins, wanted, _ = plan
    stale = False
    for lane in range(used):
        if filled[lane] < least_filled and bins[lane] > 2:
            wanted[lane] = fewer_bins(int(np.int64(samples[lane])), bins[lane])
            stale = True
    return stale


@kernel
def _recount(sources: Levels, plan: _Plan, space: Workspace, cells: Levels) -> int:
    """Bin and count afresh the pairs that the plan asks for. Return the most bins in any lane."""
    (bins, wanted, table), codes = plan, space.codes
    widest = 0
    for lane in range(len(sources)):
        widest = max(widest, wanted[lane])
        if bins[lane] == wanted[lane]:
            continue
        bins[lane] = wanted[lane]
        load(space, 1, sources, lane)
        count = keep_complete(space)
        cut(space, count, bins[lane])
        _count_codes(codes[0, :count], codes[1, :count], table, cells, lane)
    return widest
