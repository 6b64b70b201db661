"""The equations that predictions run, and how they step forward.

A variable relaxes towards `level + (prod(1 + synergy * effect) - 1) / synergy`, over the effects of
its regulators. With little synergy, effects add. With `1 / level`, they are fold changes.
"""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.numerics.jit import inlined, kernel


class Equations(NamedTuple):
    """Draws of every variable's equation. The edges are sorted by target.

    Attributes
    ----------
    first
        Each target's first edge, and at the end the number of edges.
    weight, half, steepness, centre
        Draws x edges. An effect is `weight * (curve - centre)`, and 0 where the edge was not drawn.
    nearest, farthest
        Draws x edges: the source acts through its mean over these lags.
    level, usual_effect, synergy, memory
        Draws x variables. `usual_effect` is what the regulators add to the level in the rows of the
        baseline, on average. `memory` is the share of a level that is left after a step.
    """

    first: Ints
    source: Ints
    weight: Floats
    half: Floats
    steepness: Ints
    centre: Floats
    nearest: Ints
    farthest: Ints
    level: Floats
    usual_effect: Floats
    synergy: Floats
    memory: Floats


@inlined
def curve(level: float, half: float, steepness: int) -> float:
    """A Hill curve of steepness 1, 2 or 4. Steepness 0 is a straight line."""
    ratio = max(level, 0.0) / half
    ratio *= ratio if steepness > 1 else 1.0
    ratio *= ratio if steepness > 2 else 1.0
    return ratio / (1 + ratio) if steepness else level


@inlined
def lagged(levels: Floats, back: Ints, row: int, source: int, nearest: int, farthest: int) -> float:
    total = 0.0
    for lag in range(nearest, farthest + 1):
        total += levels[back[row, lag], source]
    return total / (farthest - nearest + 1)


@kernel
def run(
    model: Equations,
    draw: int,
    levels: Floats,
    given: Flags,
    moving: Ints,
    elapsed: Floats,
    back: Ints,
    limits: Floats,
    passes: int,
) -> None:
    """Overwrite the `moving` variables' levels, row by row, where they are not `given`.

    Some effects act within a step, and follow one another further with more `passes` over it.
    """
    first, source, weight, half, steepness, centre, nearest, farthest, level, _, synergy, memory = (
        model
    )
    for row in range(1, len(levels)):
        for target in moving:
            if not given[row, target]:
                levels[row, target] = levels[row - 1, target]
        for _ in range(passes):
            for target in moving:
                if given[row, target]:
                    continue
                product = 1.0
                for e in range(first[target], first[target + 1]):
                    if weight[draw, e] != 0:
                        x = lagged(
                            levels, back, row, source[e], nearest[draw, e], farthest[draw, e]
                        )
                        shape = curve(x, half[draw, e], steepness[draw, e]) - centre[draw, e]
                        product *= max(1 + synergy[draw, target] * weight[draw, e] * shape, 0.0)
                goal = level[draw, target] + (product - 1) / synergy[draw, target]
                kept = memory[draw, target]
                if elapsed[row] != 1:
                    kept **= elapsed[row]
                new = goal + kept * (levels[row - 1, target] - goal)
                levels[row, target] = min(max(new, limits[0, target]), limits[1, target])


@kernel
def _reached(model: Equations, draw: int, held: Flags) -> Ints:
    """The variables downstream of the held ones."""
    first, source, weight = model.first, model.source, model.weight[draw]
    moves, found = held.copy(), True
    while found:
        found = False
        for target in range(len(moves)):
            for edge in range(first[target], first[target + 1]):
                if moves[source[edge]] and weight[edge] != 0 and not moves[target]:
                    moves[target] = found = True
    return np.flatnonzero(moves & ~held)


@kernel
def settle(
    model: Equations, holds: Floats, baseline: Floats, start: Floats, back: Ints, limits: Floats
) -> Floats:
    """Draws x variables: what holding the variables that are not NaN adds to long-run means.

    A run with the holds is compared with one without. Both leave the baseline for `start`, or an
    oscillator would stay at its unstable rest. A variable that runs to its `limits` gets NaN.
    """
    steps, variables, held = len(back), len(holds), ~np.isnan(holds)
    change, levels = np.zeros(model.level.shape), np.empty((steps, variables))
    given, elapsed = np.zeros((steps, variables), np.bool_), np.ones(steps)
    # A smooth window over the last two thirds lets no part of a cycle count twice.
    window = np.sin(np.pi * np.maximum(np.linspace(-0.5, 1, steps), 0)) ** 2
    window /= window.sum()
    for row in range(steps):
        for variable in range(variables):
            levels[row, variable] = baseline[variable]
    for draw in range(len(change)):
        moving = _reached(model, draw, held)
        for is_perturbed in (False, True):
            for variable in range(variables):
                for row in range(steps if held[variable] else 0):
                    levels[row, variable] = holds[variable] if is_perturbed else baseline[variable]
            for variable in moving:
                levels[0, variable] = start[variable]
            run(model, draw, levels, given, moving, elapsed, back, limits, 1)
            for variable in moving:
                mean = 0.0
                for row in range(steps):
                    mean += window[row] * levels[row, variable]
                    if window[row] > 0 and abs(levels[row, variable]) == limits[1, variable]:
                        mean = np.nan
                    levels[row, variable] = baseline[variable]
                usual = change[draw, variable]
                change[draw, variable] = mean - usual
                # An amount falls by a share, since the run without holds may miss the baseline.
                if is_perturbed and limits[0, variable] == 0 and mean < usual:
                    change[draw, variable] *= baseline[variable] / usual
    return change
