"""Two-way tables of counts that lie side by side, one to a lane, so that their sums vectorise."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats
from lagwire.methods.information.partition import FILLED, Levels
from lagwire.numerics.entropy import entropy, information, tsallis_information
from lagwire.numerics.jit import inlined, lean_kernel
from lagwire.numerics.scratch import aligned

_MOST_LANES = 256
# The counts in a cache line, and in the widest vector.
_LANE_STEP = 16


class PairMeasures(NamedTuple):
    """What a table says of a target, in its rows, and a source, in its columns."""

    information: Floats
    source_entropy: Floats
    target_entropy: Floats
    joint_entropy: Floats
    chi_square: Floats
    freedom: Floats
    # The covariance of the bins' numbers, times a positive factor.
    trend: Floats
    # The share of the occupied cells that are well filled.
    filled: Floats
    # The information, or 0 unless a chi-square test rejects independence.
    tested: Floats


class Tables(NamedTuple):
    """The last axis of each array is the lane. Margins come as rows, then columns."""

    cells: Levels
    margins: Levels
    samples: Levels
    # The margins that the sums below were taken from.
    summed: Levels
    # Scratch space.
    weights: Floats
    # Of the rows, the columns and the cells.
    term_sums: Floats
    occupied: Levels
    positions: Floats
    # Of the cells.
    filled: Levels
    squares: Floats
    tsallis: Floats
    # The term of all the samples.
    whole: Floats
    # By degrees of freedom, the chi-square that rejects independence.
    critical: Floats


_ROWS, _COLUMNS, _CELLS = range(3)


def lane_shape(count: int) -> tuple[int, int]:
    """The blocks, and the lanes in each, that hold so many variables in whole vectors."""
    blocks = -(-count // _MOST_LANES)
    return blocks, _LANE_STEP * max(1, -(-count // (max(1, blocks) * _LANE_STEP)))


def new_tables(bins: int, lanes: int, critical: Floats) -> Tables:
    counts = aligned(bins**2 + 4 * bins + 5, lanes, dtype=np.uint32)
    sums = aligned(2 * bins + 9, lanes)
    return Tables(
        cells=counts[5 + 4 * bins :].reshape(bins, bins, lanes),
        margins=counts[5 : 5 + 2 * bins].reshape(2, bins, lanes),
        samples=counts[0],
        summed=counts[5 + 2 * bins : 5 + 4 * bins].reshape(2, bins, lanes),
        weights=sums[9:].reshape(2, bins, lanes),
        term_sums=sums[:3],
        occupied=counts[1:4],
        positions=sums[3:6],
        filled=counts[4],
        squares=sums[6],
        tsallis=sums[7],
        whole=sums[8],
        critical=critical,
    )


@lean_kernel
def add_margins(tables: Tables, bins: int) -> None:
    """Total the first `bins` rows and columns of each table."""
    cells, margins, samples = tables.cells, tables.margins, tables.samples
    lanes = len(samples)
    for row in range(len(cells)):
        for lane in range(lanes):
            margins[_ROWS, row, lane] = margins[_COLUMNS, row, lane] = samples[lane] = 0
    for row in range(bins):
        for column in range(bins):
            for lane in range(lanes):
                count = cells[row, column, lane]
                margins[_ROWS, row, lane] += count
                margins[_COLUMNS, column, lane] += count
        for lane in range(lanes):
            samples[lane] += margins[_ROWS, row, lane]


# Inlined, since each level of kernels compiles all below it once more.
@inlined
def measure(
    tables: Tables, bins: int, terms: Floats, q: float, measures: Floats, place: int
) -> None:
    """Write `measures[field, place]` for each field of `PairMeasures`. Needs the margins."""
    _sum_margins(tables, bins, terms)
    _sum_cells(tables, bins, terms)
    if q != 1:
        _sum_tsallis(tables, bins, terms)
    _write_measures(tables, terms, q, measures, place)


@lean_kernel
def _write_measures(tables: Tables, terms: Floats, q: float, measures: Floats, place: int) -> None:
    samples, whole, sums, critical = tables.samples, tables.whole, tables.term_sums, tables.critical
    occupied, positions, lanes = tables.occupied, tables.positions, len(tables.samples)
    # Loops that touch few arrays vectorise, where one loop for all fields would not.
    for lane in range(lanes):
        whole[lane] = terms[samples[lane]]
    if q == 1:
        for lane in range(lanes):
            cells, rows, columns = sums[_CELLS, lane], sums[_ROWS, lane], sums[_COLUMNS, lane]
            measures[0, place, lane] = information(cells, rows, columns, whole[lane], samples[lane])
    else:
        for lane in range(lanes):
            weighted = tables.tsallis[lane]
            measures[0, place, lane] = tsallis_information(weighted, whole[lane], samples[lane], q)
    for field, part in ((1, _COLUMNS), (2, _ROWS), (3, _CELLS)):
        for lane in range(lanes):
            measures[field, place, lane] = entropy(sums[part, lane], whole[lane], samples[lane], q)
    for lane in range(lanes):
        measures[4, place, lane] = samples[lane] * (tables.squares[lane] - 1)
    for lane in range(lanes):
        freedom = (occupied[_ROWS, lane] - 1.0) * (occupied[_COLUMNS, lane] - 1.0)
        measures[5, place, lane] = freedom if samples[lane] else 0.0
    for lane in range(lanes):
        by_chance = positions[_ROWS, lane] * positions[_COLUMNS, lane]
        measures[6, place, lane] = samples[lane] * positions[_CELLS, lane] - by_chance
    for lane in range(lanes):
        measures[7, place, lane] = tables.filled[lane] / max(1.0, occupied[_CELLS, lane])
    for lane in range(lanes):
        is_dependent = measures[4, place, lane] > critical[np.uint32(measures[5, place, lane])]
        measures[8, place, lane] = measures[0, place, lane] * is_dependent


@lean_kernel
def _sum_margins(tables: Tables, bins: int, terms: Floats) -> None:
    margins, summed, weights = tables.margins, tables.summed, tables.weights
    sums, occupied, positions = tables.term_sums, tables.occupied, tables.positions
    _, wide, lanes = margins.shape
    for side in range(2):
        changes = 0
        for code in range(wide):
            for lane in range(lanes):
                changes |= margins[side, code, lane] ^ summed[side, code, lane]
        # Without gaps, the sources' margins stay. Without ties, so do the targets'.
        if not changes:
            continue
        for lane in range(lanes):
            sums[side, lane] = positions[side, lane] = occupied[side, lane] = 0
        for code in range(wide):
            for lane in range(lanes):
                summed[side, code, lane] = count = margins[side, code, lane]
                weights[side, code, lane] = 1 / max(1.0, count)
                positions[side, lane] += count * float(code)
                occupied[side, lane] += count > 0
        add_terms(margins[side : side + 1], bins, terms, sums[side])


@lean_kernel
def _sum_cells(tables: Tables, bins: int, terms: Floats) -> None:
    cells, weights, filled, squares = tables.cells, tables.weights, tables.filled, tables.squares
    sums, occupied = tables.term_sums[_CELLS], tables.occupied[_CELLS]
    positions = tables.positions[_CELLS]
    for lane in range(len(sums)):
        sums[lane] = positions[lane] = squares[lane] = occupied[lane] = filled[lane] = 0
    for row in range(bins):
        for column in range(bins):
            for lane in range(len(sums)):
                count = cells[row, column, lane]
                size = float(count)
                squares[lane] += size**2 * weights[0, row, lane] * weights[1, column, lane]
                positions[lane] += size * (row * column)
                occupied[lane] += count > 0
                filled[lane] += count >= FILLED
    add_terms(cells[:bins], bins, terms, sums)


@lean_kernel
def add_terms(counts: Levels, bins: int, terms: Floats, sums: Floats) -> None:
    """Add the terms of `counts[:, :bins]` to each lane's sum."""
    # Look-ups gain nothing from vectors. Four lanes at a time keep their sums in registers.
    for four in range(len(sums) // 4):
        lane = 4 * four
        a = b = c = d = 0.0
        for row in range(len(counts)):
            for column in range(bins):
                a += terms[counts[row, column, lane]]
                b += terms[counts[row, column, lane + 1]]
                c += terms[counts[row, column, lane + 2]]
                d += terms[counts[row, column, lane + 3]]
        sums[lane] += a
        sums[lane + 1] += b
        sums[lane + 2] += c
        sums[lane + 3] += d


@lean_kernel
def _sum_tsallis(tables: Tables, bins: int, terms: Floats) -> None:
    cells, margins, sums = tables.cells, tables.margins, tables.tsallis
    for lane in range(len(sums)):
        sums[lane] = 0
    for row in range(bins):
        for column in range(bins):
            for lane in range(len(sums)):
                count = cells[row, column, lane]
                if count > 0:
                    in_row, in_column = margins[_ROWS, row, lane], margins[_COLUMNS, column, lane]
                    weight = in_row / terms[in_row] * in_column / terms[in_column]
                    sums[lane] += terms[count] * weight
