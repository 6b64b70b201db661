"""Search for the regulators of 0/1 targets, and draw their rules.

A *term* is a variable some rows back. Each target has its own list of terms, and slots that hold
positions in that list.
"""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Bytes, Flags, Floats, Ints
from lagwire.methods.posterior.binary.canalising import (
    LANES,
    MIXED,
    OFF,
    ON,
    Sums,
    draw_rule,
    sum_rules,
)
from lagwire.methods.posterior.gibbs import EMPTY, REMEMBERED, Prior, Tally, search
from lagwire.numerics.jit import kernel, vector_kernel
from lagwire.numerics.vectormath import log


class Scene(NamedTuple):
    """What rules are judged on."""

    states: Bytes  # rows x variables: the true states, as now drawn
    beliefs: Floats  # variables x rows: the chance of on, on all evidence but the variable's rule
    ruled: Flags  # variables x rows: whether the variable follows its rule into that row
    chances: Floats  # variables x outputs: the chance of on after an update
    holds: Floats  # per variable, the chance that it is not updated, and keeps its value
    free_tables: float
    weight: float  # of each row's evidence


class Wiring(NamedTuple):
    """A row per target."""

    targets: Ints
    sources: Ints  # per term
    lags: Ints  # per term
    slots: Ints  # filled ones first


class _Weighing(NamedTuple):
    values: Bytes  # rows x terms
    gains: Floats  # outputs x rows
    cell_of_row: Ints
    cell_gains: Floats  # outputs x cells
    size_prior: Floats
    free_tables: float
    sums: Sums


@kernel
def redraw_regulators(
    scene: Scene,
    wiring: Wiring,
    term_odds: Floats,
    size_priors: Floats,
    uniforms: Floats,
    sums: Sums,
    probabilities: Floats,
) -> None:
    """Sweep each target's slots, and add up each term's probability of being in one.

    The arrays have a row per target. A set's log prior is the `size_priors` entry for its size
    plus its `term_odds`. No set has two terms of one source.
    """
    rows, nobody = scene.states.shape
    terms, most = wiring.sources.shape[1], wiring.slots.shape[1]
    values, gains = np.zeros((rows, terms), dtype=np.uint8), np.zeros((3, rows))
    cell_of_row, cell_gains = np.zeros(rows, dtype=np.int64), np.zeros((3, 1 << most))
    owners = np.zeros((2, terms), dtype=np.int64)
    owner_of_source = np.zeros(nobody, dtype=np.int64)
    first_use, further_use = np.zeros(terms + 1), np.zeros(terms + 1)
    draws = np.zeros((uniforms.shape[1], most), dtype=np.int64)
    unread_by_owner, unread_effects = np.zeros(terms + 1), np.zeros(terms)
    room = np.zeros((REMEMBERED, terms)), np.zeros((REMEMBERED, terms))
    for index in range(len(wiring.targets)):
        sources, lags, slots = wiring.sources[index], wiring.lags[index], wiring.slots[index]
        for term in range(terms):
            owner_of_source[sources[term]] = term
        for term in range(terms):
            owners[0, term], owners[1, term] = owner_of_source[sources[term]], terms
            further_use[term] = -np.inf
        for row in range(rows):
            for term in range(terms):
                values[row, term] = scene.states[max(row - lags[term], 0), sources[term]]
        _row_gains(scene, wiring.targets[index], gains)
        weighing = _Weighing(
            values, gains, cell_of_row, cell_gains, size_priors[index], scene.free_tables, sums
        )
        prior = Prior(owners, term_odds[index], first_use, further_use, most)
        tally = Tally(unread_by_owner, probabilities[index], unread_effects, draws)
        search(_weigh, weighing, prior, slots, uniforms[index : index + 1], 0, tally, room)
        filled = 0
        for slot in range(most):
            term, slots[slot] = slots[slot], EMPTY
            if term != EMPTY:
                slots[filled] = term
                filled += 1


@vector_kernel
def _weigh(weighing: _Weighing, slots: Ints, evidence: Floats, effects: Floats) -> None:
    values, gains, cell_of_row, cell_gains, size_prior, free_tables, sums = weighing
    rows, terms = values.shape
    inputs = 0
    for row in range(rows):
        cell_of_row[row] = 0
    for term in slots:
        if term != EMPTY:
            for row in range(rows):
                cell_of_row[row] |= np.int64(values[row, term]) << inputs
            inputs += 1
    _sum_by_cell(gains, cell_of_row, cell_gains)
    without = _sum_one(cell_gains, inputs, free_tables, sums) + size_prior[inputs]

    # A new term splits each cell in two. The half in which it is on gets the higher number.
    cells, half = sums.cells, 1 << inputs
    for start in range(0, terms, LANES):
        lanes = min(LANES, terms - start)
        for cell in range(half):
            for lane in range(lanes):
                cells[OFF, half + cell, lane] = cells[ON, half + cell, lane] = 0.0
        for row in range(rows):
            cell, off, on = half + cell_of_row[row], gains[OFF, row], gains[ON, row]
            for lane in range(lanes):
                value = values[row, np.uint64(start + lane)]
                cells[OFF, cell, lane] += off * value
                cells[ON, cell, lane] += on * value
        for cell in range(half):
            off, on = cell_gains[OFF, cell], cell_gains[ON, cell]
            for lane in range(lanes):
                cells[OFF, cell, lane] = off - cells[OFF, half + cell, lane]
                cells[ON, cell, lane] = on - cells[ON, half + cell, lane]
        sum_rules(sums, inputs + 1, lanes, free_tables)
        for lane in range(lanes):
            evidence[start + lane] = sums.evidence[lane] + size_prior[inputs + 1] - without


@vector_kernel
def _row_gains(scene: Scene, target: int, gains: Floats) -> None:
    states, beliefs, ruled, chances, holds, _, weight = scene
    hold = holds[target]
    off, mixed, on = chances[target, OFF], chances[target, MIXED], chances[target, ON]
    for row in range(1, len(states)):
        # The likelihood is linear in the chance of on.
        belief = beliefs[target, row] if ruled[target, row] else 0.5
        base = 1 - belief + (2 * belief - 1) * hold * states[row - 1, target]
        slope = (2 * belief - 1) * (1 - hold)
        gains[OFF, row] = weight * log((base + slope * off) / (base + slope * mixed))
        gains[ON, row] = weight * log((base + slope * on) / (base + slope * mixed))


@kernel
def _sum_by_cell(gains: Floats, cell_of_row: Ints, cell_gains: Floats) -> None:
    for cell in range(cell_gains.shape[1]):
        cell_gains[OFF, cell] = cell_gains[ON, cell] = 0.0
    for row in range(len(cell_of_row)):
        cell_gains[OFF, cell_of_row[row]] += gains[OFF, row]
        cell_gains[ON, cell_of_row[row]] += gains[ON, row]


@kernel
def _sum_one(cell_gains: Floats, inputs: int, free_tables: float, sums: Sums) -> float:
    for cell in range(1 << inputs):
        sums.cells[OFF, cell, 0], sums.cells[ON, cell, 0] = (
            cell_gains[OFF, cell],
            cell_gains[ON, cell],
        )
    sum_rules(sums, inputs, np.int64(1), free_tables)  # type: ignore[arg-type]
    return sums.evidence[0]  # type: ignore[no-any-return]


@kernel
def gather_gains(scene: Scene, cell_of_row: Ints, cell_gains: Floats) -> None:
    """Fill `cell_gains` (variables x outputs x cells), given each variable's cell in each row."""
    gains = np.zeros((3, len(scene.states)))
    for target in range(len(cell_of_row)):
        _row_gains(scene, target, gains)
        _sum_by_cell(gains, cell_of_row[target], cell_gains[target])


@kernel
def draw_rules(
    cell_gains: Floats,
    inputs: Ints,
    free_tables: float,
    uniforms: Floats,
    sums: Sums,
    rules: Bytes,
    is_free: Flags,
    evidence: Floats,
) -> None:
    """Draw each target's rule as `canalising.draw_rule` does. The arrays have a row per target."""
    for index in range(len(inputs)):
        evidence[index] = _sum_one(cell_gains[index], inputs[index], free_tables, sums)
        is_free[index] = draw_rule(sums, inputs[index], free_tables, uniforms[index], rules[index])
