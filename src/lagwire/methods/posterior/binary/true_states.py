"""Redraw the true 0/1 states behind noisy readings, given every variable's rule.

A variable's *pattern* in a row is what its step into that row depends on: bit 0 is its own
previous state, and the higher bits number the cell of its rule.
"""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Bytes, Flags, Floats, Ints
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.numerics.jit import kernel

_GRADE_EDGES = (0.001, 0.01, 0.25, 0.5, 0.75, 0.99, 0.999)
GRADES = len(_GRADE_EDGES) + 1


class Uses(NamedTuple):
    """Where states enter patterns. Variable i's uses are `first[i]` up to `first[i + 1]`."""

    first: Ints
    target: Ints
    lag: Ints
    bits: Ints


def uses_of(sources: Ints, lags: Ints) -> Uses:
    """From each variable's regulators, a row each. `EMPTY` sources fill up a row."""
    variables, slots = sources.shape
    own = np.arange(variables)[:, None]
    is_previous = (sources == own) & (lags == 1)
    bits = np.c_[(2 << np.arange(slots)) + is_previous, ~is_previous.any(axis=1)]
    sources, lags = np.c_[sources, own], np.c_[lags, np.ones_like(own)]
    target, slot = np.nonzero((sources != EMPTY) & (bits > 0))
    order = np.argsort(sources[target, slot], kind="stable")
    used = target[order], slot[order]
    first = np.searchsorted(sources[used], np.arange(variables + 1))
    return Uses(first, used[0], lags[used], bits[used])


@kernel
def fill_patterns(states: Bytes, uses: Uses, patterns: Ints) -> None:
    """`states` is rows x variables. `patterns` is variables x rows, and starts at 0."""
    for variable in range(states.shape[1]):
        for use in range(uses.first[variable], uses.first[variable + 1]):
            target, lag, bits = uses.target[use], uses.lag[use], uses.bits[use]
            for row in range(lag, len(states)):
                patterns[target, row] |= bits * states[row - lag, variable]


@kernel
def redraw_states(
    states: Bytes,
    patterns: Ints,
    uses: Uses,
    ruled: Flags,
    steps: Floats,
    readings: Floats,
    uniforms: Floats,
    beliefs: Floats,
) -> None:
    """Redraw each state once from its exact conditional, and keep `patterns` in step.

    `steps[variable, pattern, state]` is the chance of that next state, and `readings` the chance
    of on by the reading alone. `beliefs` gets that chance by the reading and by the rules of the
    other variables. All but `states` have a row per variable.
    """
    rows, variables = states.shape
    first, targets, lags, masks = uses
    for variable in range(variables):
        for row in range(rows):
            odds = readings[variable, row] / (1 - readings[variable, row])
            own_odds = 1.0
            if ruled[variable, row]:
                pattern = patterns[variable, row]
                own_odds = steps[variable, pattern, 1] / steps[variable, pattern, 0]
            for use in range(first[variable], first[variable + 1]):
                target, later, bits = targets[use], row + lags[use], masks[use]
                if later < rows and ruled[target, later]:
                    pattern, state = patterns[target, later], states[later, target]
                    if_on = steps[target, pattern | bits, state]
                    ratio = if_on / steps[target, pattern & ~bits, state]
                    if target == variable:
                        own_odds *= ratio
                    else:
                        odds *= ratio
            # Written so that a hub's odds may overflow.
            beliefs[variable, row] = 1 - 1 / (1 + odds)
            is_on = uniforms[variable, row] * (1 + odds * own_odds) > 1
            if is_on != states[row, variable]:
                states[row, variable] = is_on
                for use in range(first[variable], first[variable + 1]):
                    if row + lags[use] < rows:
                        patterns[targets[use], row + lags[use]] ^= masks[use]


@kernel
def count_steps(beliefs: Floats, patterns: Ints, ruled: Flags, rules: Bytes, sums: Floats) -> None:
    """Add up the beliefs in off and in on, with like ones kept apart from unlike.

    The axes of `sums` are the variable, its rule's output, its previous state, the grade of the
    belief (there are `GRADES`), and off or on.
    """
    for variable in range(len(patterns)):
        for row in range(patterns.shape[1]):
            if ruled[variable, row]:
                pattern, belief = patterns[variable, row], beliefs[variable, row]
                grade = 0
                for edge in _GRADE_EDGES:
                    grade += belief > edge
                output = rules[variable, pattern >> 1]
                sums[variable, output, pattern & 1, grade, 0] += 1 - belief
                sums[variable, output, pattern & 1, grade, 1] += belief
