"""Information and entropies of every pair of a source and a target, on adaptive bins."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from lagwire.arrays import Floats, Ints, Words
from lagwire.methods.information.partition import (
    MISSING,
    PER_CELL,
    Levels,
    bin_count,
    bin_levels,
    fewer_bins,
    least_filled_share,
    own_bins,
)
from lagwire.methods.information.table_lanes import (
    PairMeasures,
    Tables,
    add_margins,
    lane_shape,
    measure,
    new_tables,
)
from lagwire.numerics.bits import popcount
from lagwire.numerics.entropy import count_terms
from lagwire.numerics.jit import lean_kernel
from lagwire.numerics.scratch import Scratch, aligned

_INDEPENDENCE_LEVEL = 0.01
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
    # By block, bin, word and lane: the samples in the bin, and in one more bin the gaps.
    # Without words if there are many bins.
    bits: Words


class _Plan(NamedTuple):
    """For each lane, the bins of its table now, and those that it should have."""

    bins: Ints
    wanted: Ints


class _Room(NamedTuple):
    """Room to bin and count one pair. The last place of each axis takes the gaps."""

    # A row for the target and one for the source: a place per level, and the samples' bins.
    tallies: Levels
    codes: Levels
    # Spread among the lanes, a large table would not stay in the cache.
    table: Levels


def pair_measures(
    sources: Levels,
    targets: Levels,
    rows: int,
    *,
    q: float = 1.0,
    rough: bool = False,
    scratch: Scratch | None = None,
) -> PairMeasures:
    """Measure each pair on the samples that both have: a row per target, a column per source.

    `rows` counts all rows of the data. A pair with gaps is binned afresh; `rough` spares that work
    where the gaps are few. With a `scratch`, the next call overwrites the result.
    """
    samples = sources.shape[1]
    bins = bin_count(samples, PER_CELL)
    blocks, lanes = lane_shape(len(sources))
    fields = len(PairMeasures._fields)
    measures = (scratch or Scratch())("measures", fields, len(targets) * blocks, lanes)
    # One more bin: gaps are counted there, and fewer samples may get more bins.
    wide = bins + 1
    shapes = ((2, rows + 1), (2, samples), (wide + 1, wide + 1))
    _measure_pairs(
        _side(sources, bins, rows, blocks, lanes),
        _side(targets, bins, rows, len(targets), 1),
        samples * (_ROUGHLY_COMPLETE if rough else 1.0),
        new_tables(wide, lanes, critical_values(rows, _INDEPENDENCE_LEVEL)),
        _Plan(*np.zeros((2, lanes), dtype=np.int64)),
        _Room(*(np.zeros(shape, dtype=np.uint32) for shape in shapes)),
        count_terms(samples, q),
        float(q),
        measures,
    )
    by_target = measures.reshape(fields, len(targets), blocks * lanes)
    return PairMeasures(*by_target[:, :, : len(sources)])


@lru_cache(maxsize=8)
def critical_values(rows: int, level: float) -> Floats:
    """By degrees of freedom, the chi-square that is significant, for data of so many rows."""
    return np.append(np.inf, chdtri(np.arange(1, bin_count(rows, PER_CELL) ** 2 + 1), level))


def _side(levels: Levels, bins: int, rows: int, blocks: int, lanes: int) -> _Side:
    words = 4 * -(-levels.shape[1] // _SAMPLES_PER_PASS) if bins <= _MOST_PACKED_BINS else 0
    codes = own_bins(levels, bins, rows)
    bits = aligned(blocks, bins + 1, words, lanes, dtype=np.uint64)
    if words:
        _pack(codes, bits)
    return _Side(levels, codes, bits)


@lean_kernel
def _pack(codes: Levels, bits: Words) -> None:
    for variable in range(len(codes)):
        block, lane = divmod(variable, bits.shape[3])
        for sample in range(codes.shape[1]):
            bit = np.uint64(1) << np.uint64(sample & 63)
            bits[block, codes[variable, sample], sample >> 6, lane] |= bit


@lean_kernel
def _measure_pairs(
    sources: _Side,
    targets: _Side,
    enough: float,
    tables: Tables,
    plan: _Plan,
    room: _Room,
    terms: Floats,
    q: float,
    measures: Floats,
) -> None:
    lanes, usual = len(tables.samples), len(tables.cells) - 1
    least_filled = least_filled_share(room.tallies.shape[1] - 1)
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
                    _count_codes(targets.codes[target], codes, room.table, tables.cells, lane)
            add_margins(tables, usual)
            stale = _plan_for_gaps(plan, len(levels), tables.samples, usual, enough)
            while True:
                widest = usual
                if stale:
                    widest = _recount(levels, targets.levels[target], plan, room, tables.cells)
                    add_margins(tables, widest)
                measure(tables, widest, terms, q, measures, place)
                filled = measures[_FILLED_SHARE, place]
                stale = _coarsen(plan, len(levels), tables.samples, filled, least_filled)
                if not stale:
                    break


@lean_kernel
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


@lean_kernel
def _count_codes(rows: Levels, columns: Levels, table: Levels, cells: Levels, lane: int) -> None:
    """Fill one lane from the samples' bins."""
    for row in range(len(table)):
        for column in range(len(table)):
            table[row, column] = 0
    for sample in range(len(rows)):
        table[rows[sample], columns[sample]] += 1
    for row in range(len(cells)):
        for column in range(len(cells)):
            cells[row, column, lane] = table[row, column]


@lean_kernel
def _plan_for_gaps(plan: _Plan, used: int, samples: Levels, usual: int, enough: float) -> bool:
    """Ask for bins of its own for each pair that lacks too many samples. Say if there is one."""
    bins, wanted = plan
    stale = 0
    for lane in range(used):
        bins[lane] = wanted[lane] = usual
        stale += samples[lane] < enough
    for lane in range(used if stale else 0):
        if samples[lane] < enough:
            bins[lane], wanted[lane] = 0, bin_count(int(np.int64(samples[lane])), PER_CELL)
    return stale > 0


@lean_kernel
def _coarsen(plan: _Plan, used: int, samples: Levels, filled: Floats, least_filled: float) -> bool:
    """Ask for fewer bins for each table that is too sparse. Say if there is one."""
    bins, wanted = plan
    stale = False
    for lane in range(used):
        if filled[lane] < least_filled and bins[lane] > 2:
            wanted[lane] = fewer_bins(int(np.int64(samples[lane])), bins[lane])
            stale = True
    return stale


@lean_kernel
def _recount(sources: Levels, target: Levels, plan: _Plan, room: _Room, cells: Levels) -> int:
    """Bin and count afresh the pairs that the plan asks for. Return the most bins in any lane."""
    (bins, wanted), (tallies, codes, table) = plan, room
    of_target, of_source, gap = tallies[0], tallies[1], np.uint32(tallies.shape[1] - 1)
    rows, columns = codes[0], codes[1]
    widest = 0
    for lane in range(len(sources)):
        widest = max(widest, wanted[lane])
        if bins[lane] == wanted[lane]:
            continue
        bins[lane] = wanted[lane]
        count = np.int64(0)
        for sample in range(len(target)):
            complete = max(target[sample], sources[lane, sample]) != MISSING
            rows[sample] = target[sample] if complete else gap
            columns[sample] = sources[lane, sample] if complete else gap
            count += complete
        for level in range(len(of_target)):
            of_target[level] = of_source[level] = 0
        for sample in range(len(target)):
            of_target[rows[sample]] += 1
            of_source[columns[sample]] += 1
        bin_levels(of_target, int(count), bins[lane])
        bin_levels(of_source, int(count), bins[lane])
        of_target[gap] = of_source[gap] = len(cells)
        for sample in range(len(target)):
            rows[sample], columns[sample] = of_target[rows[sample]], of_source[columns[sample]]
        _count_codes(rows, columns, table, cells, lane)
    return widest
