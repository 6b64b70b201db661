"""Two-way tables of counts that lie side by side, one to a lane, so that their sums vectorise."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats
from lagwire.methods.information.partition import FILLED, Levels
from lagwire.numerics.entropy import entropy, information, tsallis_information
from lagwire.numerics.jit import kernel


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


class Tables(NamedTuple):
    """The last axis of each array is the lane. Margins come as rows, then columns."""

    cells: Levels
    margins: Levels
    samples: Levels
    # Scratch space.
    weights: Floats
    margin_sums: Floats
    cell_sums: Floats


_TERMS, _OCCUPIED, _POSITIONS, _FILLED, _SQUARES, _TSALLIS = range(6)


def new_tables(bins: int, lanes: int) -> Tables:
    return Tables(
        cells=np.zeros((bins, bins, lanes), dtype=np.uint32),
        margins=np.zeros((2, bins, lanes), dtype=np.uint32),
        samples=np.zeros(lanes, dtype=np.uint32),
        weights=np.zeros((2, bins, lanes)),
        margin_sums=np.zeros((2, _POSITIONS + 1, lanes)),
        cell_sums=np.zeros((_TSALLIS + 1, lanes)),
    )


@kernel
def add_margins(tables: Tables, bins: int) -> None:
    """Total the first `bins` rows and columns of each table."""
    cells, margins, samples = tables.cells, tables.margins, tables.samples
    lanes = len(samples)
    for row in range(bins):
        for lane in range(lanes):
            margins[0, row, lane] = margins[1, row, lane] = samples[lane] = 0
    for row in range(bins):
        for column in range(bins):
            for lane in range(lanes):
                count = cells[row, column, lane]
                margins[0, row, lane] += count
                margins[1, column, lane] += count
        for lane in range(lanes):
            samples[lane] += margins[0, row, lane]


@kernel
def measure(tables: Tables, bins: int, terms: Floats, q: float, measures: Floats) -> None:
    """Write a row of `measures` per field of `PairMeasures`. The margins must be up to date."""
    _sum_margins(tables, bins, terms)
    _sum_cells(tables, bins, terms)
    if q != 1:
        _sum_tsallis(tables, bins, terms)
    totals, edges, sums = tables.samples, tables.margin_sums, tables.cell_sums
    for lane in range(len(totals)):
        samples = totals[lane]
        whole, cells = terms[samples], sums[_TERMS, lane]
        rows, columns = edges[0, _TERMS, lane], edges[1, _TERMS, lane]
        if q == 1:
            measures[0, lane] = information(cells, rows, columns, whole, samples)
        else:
            measures[0, lane] = tsallis_information(sums[_TSALLIS, lane], whole, samples, q)
        measures[1, lane] = entropy(columns, whole, samples, q)
        measures[2, lane] = entropy(rows, whole, samples, q)
        measures[3, lane] = entropy(cells, whole, samples, q)
        measures[4, lane] = samples * (sums[_SQUARES, lane] - 1)
        freedom = (edges[0, _OCCUPIED, lane] - 1) * (edges[1, _OCCUPIED, lane] - 1)
        measures[5, lane] = freedom if samples else 0.0
        by_chance = edges[0, _POSITIONS, lane] * edges[1, _POSITIONS, lane]
        measures[6, lane] = samples * sums[_POSITIONS, lane] - by_chance
        measures[7, lane] = sums[_FILLED, lane] / max(1.0, sums[_OCCUPIED, lane])


@kernel
def _sum_margins(tables: Tables, bins: int, terms: Floats) -> None:
    margins, weights, sums = tables.margins, tables.weights, tables.margin_sums
    lanes = margins.shape[2]
    for side in range(2):
        for kind in range(sums.shape[1]):
            for lane in range(lanes):
                sums[side, kind, lane] = 0
        for code in range(bins):
            for lane in range(lanes):
                count = float(margins[side, code, lane])
                weights[side, code, lane] = 1 / max(1.0, count)
                sums[side, _OCCUPIED, lane] += count > 0
                sums[side, _POSITIONS, lane] += count * code
            # A look-up would keep the loop above from vectorising.
            for lane in range(lanes):
                sums[side, _TERMS, lane] += terms[margins[side, code, lane]]


@kernel
def _sum_cells(tables: Tables, bins: int, terms: Floats) -> None:
    cells, weights, sums = tables.cells, tables.weights, tables.cell_sums
    lanes = cells.shape[2]
    for kind in range(len(sums)):
        for lane in range(lanes):
            sums[kind, lane] = 0
    for row in range(bins):
        for column in range(bins):
            for lane in range(lanes):
                count = float(cells[row, column, lane])
                sums[_SQUARES, lane] += count**2 * weights[0, row, lane] * weights[1, column, lane]
            for lane in range(lanes):
                count = float(cells[row, column, lane])
                sums[_POSITIONS, lane] += count * (row * column)
                sums[_OCCUPIED, lane] += count > 0
                sums[_FILLED, lane] += count >= FILLED
            for lane in range(lanes):
                sums[_TERMS, lane] += terms[cells[row, column, lane]]


@kernel
def _sum_tsallis(tables: Tables, bins: int, terms: Floats) -> None:
    cells, margins, sums = tables.cells, tables.margins, tables.cell_sums
    for row in range(bins):
        for column in range(bins):
            for lane in range(cells.shape[2]):
                count = cells[row, column, lane]
                if count > 0:
                    in_row, in_column = margins[0, row, lane], margins[1, column, lane]
                    weight = in_row / terms[in_row] * in_column / terms[in_column]
                    sums[_TSALLIS, lane] += terms[count] * weight
