"""The evidence for a set of Boolean regulators, summed over all rules on them.

A rule gives each input pattern, or *cell*, an output: off, on, or mixed (on at the target's
usual rate). A cell's *gains* are the log likelihoods of off and of on, less that of mixed.
A rule is either nested canalising ("if A is on, off; else if B is on, on; ...") or a free table.
"""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Bytes, Floats, Ints
from lagwire.numerics.jit import vector_kernel
from lagwire.numerics.vectormath import exp, log

OFF, MIXED, ON = 0, 1, 2
# Sets are weighed this many at a time, side by side in the processor's vector registers.
LANES = 64
ACTIVATING = 0.75  # the prior chance that an input of a nested rule activates
MIXED_CELLS = 0.1  # the prior chance that a cell of a free table is mixed
LIKELIEST = -1.0  # in place of a uniform number, asks for the likeliest choice

# A *face* is the cells that share some inputs' values. Its number has a base-3 digit per input:
# 0, 1, or this for an input that is left open.
_OPEN = 2


class Sums(NamedTuple):
    """Working space. The last axis of the likelihoods runs over the lanes."""

    cells: Floats  # output x cell: gains at first, then likelihoods
    plain: Floats  # off or on x face: the likelihood that all of the face has that output
    nested: Floats  # face: the mean likelihood of nested rules on its open inputs
    table: Floats  # the mean likelihood of free tables
    evidence: Floats
    places: Ints  # the open inputs of the face in hand


def new_sums(inputs: int) -> Sums:
    """Room for sets of up to so many inputs."""
    cells, faces = 2**inputs, 3**inputs
    return Sums(
        cells=np.zeros((3, cells, LANES)),
        plain=np.zeros((2, faces, LANES)),
        nested=np.zeros((faces, LANES)),
        table=np.zeros(LANES),
        evidence=np.zeros(LANES),
        places=np.zeros(inputs, dtype=np.int64),
    )


@vector_kernel
def sum_rules(sums: Sums, inputs: int, lanes: int, free_tables: float) -> None:
    """From the gains in `sums.cells`, the log evidence over a target that is always mixed.

    `free_tables` is the prior chance of a free table. Without inputs, the one cell is mixed.
    """
    cells, plain, nested, table, evidence, places = sums
    for lane in range(lanes):
        table[lane], evidence[lane] = 1.0, 0.0
    if inputs == 0:
        return
    for cell in range(1 << inputs):
        for lane in range(lanes):
            top = max(max(cells[OFF, cell, lane], cells[ON, cell, lane]), 0.0)
            off, on = exp(cells[OFF, cell, lane] - top), exp(cells[ON, cell, lane] - top)
            mixed = exp(-top)
            cells[OFF, cell, lane], cells[MIXED, cell, lane], cells[ON, cell, lane] = off, mixed, on
            table[lane] *= (1 - MIXED_CELLS) / 2 * (off + on) + MIXED_CELLS * mixed
            evidence[lane] += top

    # A nested rule settles one half of a face, and is nested on the other half.
    up, down = ACTIVATING, 1 - ACTIVATING
    cell = 0
    for face in range(3**inputs):
        opened = _open_places(face, places)
        if opened == 0:
            for lane in range(lanes):
                plain[0, face, lane] = cells[OFF, cell, lane]
                plain[1, face, lane] = cells[ON, cell, lane]
            cell += 1
            continue
        low, high = face - 2 * places[0], face - places[0]
        last = 1.0 if opened == 1 else 0.0
        for lane in range(lanes):
            low_off, low_on = plain[0, low, lane], plain[1, low, lane]
            high_off, high_on = plain[0, high, lane], plain[1, high, lane]
            plain[0, face, lane], plain[1, face, lane] = low_off * high_off, low_on * high_on
            nested[face, lane] = last * (up * low_off * high_on + down * low_on * high_off)
        for first in range(opened if opened > 1 else 0):
            low, high = face - 2 * places[first], face - places[first]
            for lane in range(lanes):
                by_low = up * plain[0, low, lane] + down * plain[1, low, lane]
                by_high = up * plain[1, high, lane] + down * plain[0, high, lane]
                both = by_low * nested[high, lane] + by_high * nested[low, lane]
                nested[face, lane] += both / (2 * opened)

    whole = 3**inputs - 1
    for lane in range(lanes):
        evidence[lane] += log((1 - free_tables) * nested[whole, lane] + free_tables * table[lane])


@vector_kernel
def _open_places(face: int, places: Ints) -> int:
    """List the place values of the face's open inputs, and return their number."""
    opened, place = 0, 1
    while place <= face:
        if face // place % 3 == _OPEN:
            places[opened] = place
            opened += 1
        place *= 3
    return opened


@vector_kernel
def draw_rule(sums: Sums, inputs: int, free_tables: float, uniforms: Floats, rule: Bytes) -> bool:
    """After `sum_rules`, draw the first lane's rule. Returns whether it is a free table.

    `uniforms` has one more entry than there are cells. `rule` gets each cell's output, repeated
    to its end, so that inputs past the last make no difference.
    """
    cells, plain, nested, table, _, places = sums
    face = 3**inputs - 1
    weights = np.empty(4 * inputs + 3)
    weights[0], weights[1] = (1 - free_tables) * nested[face, 0], free_tables * table[0]
    is_free = inputs > 0 and _choose(weights[:2], uniforms[-1]) == 1
    for cell in range(1 << inputs):
        rule[cell] = MIXED
        if is_free:
            for output in range(3):
                prior = MIXED_CELLS if output == MIXED else (1 - MIXED_CELLS) / 2
                weights[output] = prior * cells[output, cell, 0]
            rule[cell] = _choose(weights[:3], uniforms[cell])

    for layer in range(0 if is_free else inputs):
        opened = _open_places(face, places)
        # A choice is an input, the value of it that settles the output, and that output.
        for choice in range(4 * opened):
            place, value, on = places[choice >> 2], choice >> 1 & 1, choice & 1
            settled, rest = face - (2 - value) * place, face - (1 + value) * place
            prior = ACTIVATING if value == on else 1 - ACTIVATING
            remainder = nested[rest, 0] if opened > 1 else plain[1 - on, rest, 0]
            weights[choice] = prior * plain[on, settled, 0] * remainder
        choice = _choose(weights[: 4 * opened], uniforms[layer])
        place, value, on = places[choice >> 2], choice >> 1 & 1, choice & 1
        face -= (1 + value) * place
        bit = 1
        while place > 1:
            bit, place = 2 * bit, place // 3
        for cell in range(1 << inputs):
            settles = (cell & bit > 0) == value
            if rule[cell] == MIXED and (settles or opened == 1):
                rule[cell] = ON if settles == on else OFF

    for cell in range(1 << inputs, len(rule)):
        rule[cell] = rule[cell - (1 << inputs)]
    return is_free


@vector_kernel
def _choose(weights: Floats, uniform: float) -> int:
    total, best = 0.0, 0
    for choice in range(len(weights)):
        total += weights[choice]
        if weights[choice] > weights[best]:
            best = choice
    if uniform != LIKELIEST:
        position = uniform * total
        for choice in range(len(weights)):
            position -= weights[choice]
            if position < 0:
                return choice
    return best
