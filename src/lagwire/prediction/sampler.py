"""Draw one target's equation, given its regulators, by Metropolis within Gibbs.

The residuals are autoregressive, with Student's t innovations. An equation is linear in each
weight, so a weight is drawn from its conditional, and integrated out to compare two curves.
"""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.numerics.jit import kernel, vector_kernel
from lagwire.prediction.equations import Equations, curve, lagged

MEMORIES = np.array([0, 0.15, 0.3, 0.42, 0.54, 0.65, 0.75, 0.84, 0.92, 0.97])
ADDITIVE = 1e-3
_BURN_IN, _SWEEPS = 30, 2


class Prior(NamedTuple):
    """The hyperparameters, on the scale from 0 to 1."""

    # A weight's mean, in the direction of its edge's sign, and its standard deviation.
    usual_weight: float = 0.6
    weight: float = 0.35
    # The share of straight lines among the curves, for amounts and for other levels.
    straight: tuple[float, float] = (0.1, 0.7)
    lowest_half: float = 0.1
    # The share of amounts whose regulators add up. Other levels' always do.
    additive: float = 0.2
    degrees_of_freedom: float = 3.0
    least_noise: float = 0.005
    # The likelihood's power, since no equation is quite the truth.
    power: float = 0.7


class Sample(NamedTuple):
    """The arrays of `Observed`. `decay` is each of `MEMORIES` over each row's step.

    `resting` weighs the rows of the baseline, and sums to 1.
    """

    levels: Floats
    given: Flags
    scored: Flags
    baseline: Floats
    resting: Floats
    is_amount: Flags
    decay: Floats
    back: Ints


@vector_kernel
def innovations(
    goal: Floats, known: Floats, free: Floats, decay: Floats, echo: Floats, out: Floats
) -> None:
    """The `known` levels less their response to a `goal`, less the `echo` of the last residual."""
    response = residual = 0.0
    for row in range(len(goal)):
        kept = free[row] * decay[row]
        fresh = free[row] * (1 - decay[row]) * goal[row] + (1 - free[row]) * known[row]
        response = kept * response + fresh
        out[row] = known[row] - response - echo[row] * residual
        residual = known[row] - response


@vector_kernel
def _inner(one: Floats, other: Floats, weights: Floats) -> float:
    total = 0.0
    for row in range(len(one)):
        total += one[row] * other[row] * weights[row]
    return total


@vector_kernel
def _shape(signal: Floats, half: float, steepness: int, centre: float, out: Floats) -> None:
    for row in range(len(out)):
        out[row] = curve(signal[row], half, steepness) - centre


@vector_kernel
def _goal(
    shapes: Floats, weights: Floats, level: float, synergy: float, out: Floats, product: Floats
) -> None:
    for row in range(len(out)):
        product[row] = 1.0
    for edge in range(len(weights)):
        size = synergy * weights[edge]
        if size != 0:
            for row in range(len(out)):
                product[row] *= 1 + size * shapes[edge, row]
    for row in range(len(out)):
        out[row] = level + (product[row] - 1) / synergy


@vector_kernel
def _reweigh(
    errors: Floats, kinds: Floats, variances: Floats, prior: Prior, precision: Floats
) -> None:
    """A step of EM for the t distribution. Steps and steady samples each have their own scale."""
    freedom = prior.degrees_of_freedom
    for row in range(len(errors)):
        variance = variances[0] + kinds[1, row] * (variances[1] - variances[0])
        spread = freedom * variance + errors[row] ** 2
        precision[row] = (kinds[0, row] + kinds[1, row]) * prior.power * (freedom + 1) / spread
    for kind in range(2):
        squares = count = 0.0
        for row in range(len(errors)):
            squares += kinds[kind, row] * precision[row] * errors[row] ** 2
            count += kinds[kind, row]
        total = squares * variances[kind] / prior.power + 2 * variances[0]
        variances[kind] = max(total / (count + 2), prior.least_noise**2)


@kernel
def sample(
    data: Sample,
    model: Equations,
    target: int,
    drawn: Flags,
    signs: Ints,
    lags: Ints,
    prior: Prior,
    order: Ints,
    generator: np.random.Generator,
) -> None:
    """Fill in the target's part of the `model`.

    `drawn` is draws x edges, and changes slowly. The draws are stored in a shuffled `order`, or all
    targets would change their regulators in step.
    """
    rows, decay = len(data.levels), data.decay
    goal, product, errors, trial = np.zeros(rows), np.zeros(rows), np.zeros(rows), np.zeros(rows)
    column, shape, precision, zeros = np.zeros(rows), np.zeros(rows), np.zeros(rows), np.zeros(rows)
    known, free, kinds = np.zeros(rows), np.zeros(rows), np.zeros((2, rows))
    start, count = model.first[target], model.first[target + 1] - model.first[target]
    for row in range(rows):
        known[row], free[row] = data.levels[row, target], not data.given[row, target]
        is_steady = decay[-1, row] == 0
        kinds[0, row] = data.scored[row, target] and not is_steady
        kinds[1, row] = data.scored[row, target] and is_steady
    # A source acts at its lag, or over that and the step after it, before it, or both.
    signals = np.empty((count, 4, rows))
    for e in range(count):
        for window in range(4):
            near, far = max(lags[start + e] - window % 2, 0), lags[start + e] + window // 2
            for row in range(rows):
                signals[e, window, row] = lagged(
                    data.levels, data.back, row, model.source[start + e], near, far
                )
    shapes, weights, halves = np.zeros((count, rows)), np.zeros(count), np.full(count, 0.5)
    steeps, windows = np.full(count, 2), np.zeros(count, np.int64)
    level, memory, echo, variances = data.baseline[target], 3, 3, np.full(2, 0.01)
    multiplies = data.is_amount[target]
    synergy = ADDITIVE
    for sweep in range(-_BURN_IN, _SWEEPS * len(drawn)):
        draw = max(sweep, 0) // _SWEEPS
        for e in range(count):
            weights[e] *= drawn[draw, start + e]
        for e in range(count):
            if not drawn[draw, start + e]:
                continue
            weights[e] = 0
            _goal(shapes, weights, level, synergy, goal, product)
            innovations(goal, known, free, decay[memory], decay[echo], errors)
            best = -np.inf
            half, steep, window = halves[e], steeps[e], windows[e]
            # The present curve competes with another shape, and then with another window.
            for attempt in range(3):
                if attempt == 1:
                    half = prior.lowest_half + (1 - prior.lowest_half) * generator.random()
                    straight = prior.straight[0 if multiplies else 1]
                    steep = 2 if generator.random() < 0.5 else 4
                    steep *= generator.random() >= straight
                elif attempt == 2:
                    half, steep, window = halves[e], steeps[e], int(4 * generator.random())
                centre = curve(data.baseline[model.source[start + e]], half, steep)
                _shape(signals[e, window], half, steep, centre, shape)
                for row in range(rows):
                    goal[row] = -shape[row] * product[row]
                innovations(goal, zeros, free, decay[memory], decay[echo], column)
                tightness = _inner(column, column, precision) + prior.weight**-2
                pull = _inner(column, errors, precision)
                pull += signs[start + e] * prior.usual_weight / prior.weight**2
                # No factor may turn negative, and the sign is the edge table's.
                top = curve(1.0, half, steep) - centre
                low = 0.0 if signs[start + e] > 0 else -1 / (synergy * max(top, 1e-6))
                high = 0.0 if signs[start + e] < 0 else 1 / (synergy * max(centre, 1e-6))
                mode = min(max(pull / tightness, low), high)
                evidence = mode * (pull - mode * tightness / 2) - np.log(tightness) / 2
                if evidence - best > np.log(generator.random()):
                    best, halves[e], steeps[e], windows[e] = evidence, half, steep, window
                    weight = mode + generator.standard_normal() / np.sqrt(tightness)
                    weight = 2 * min(max(weight, low), high) - weight
                    weights[e] = min(max(weight, low), high)
                    model.centre[order[draw], start + e] = centre
                    for row in range(rows):
                        shapes[e, row] = shape[row]

        # The level, then in turn the memory, the residuals' echo and the synergy.
        _goal(shapes, weights, level, synergy, goal, product)
        innovations(goal, known, free, decay[memory], decay[echo], errors)
        _reweigh(errors, kinds, variances, prior, precision)
        innovations(-free, zeros, free, decay[memory], decay[echo], column)
        tightness = _inner(column, column, precision) + 4
        pull = _inner(column, errors, precision) + 4 * (data.baseline[target] - level)
        shift = pull / tightness + generator.standard_normal() / np.sqrt(tightness)
        level += shift
        for row in range(rows):
            errors[row] -= shift * column[row]
        usual_effect = shift - level
        for row in range(rows):
            usual_effect += data.resting[row] * goal[row]
        misfit = _inner(errors, errors, precision)
        for move in range(3):
            step = 1 if generator.random() < 0.5 else -1
            new_memory = min(max(memory + step * (move == 0), 0), len(decay) - 1)
            new_echo = min(max(echo + step * (move == 1), 0), len(decay) - 1)
            new_synergy = synergy
            if move == 2:
                is_product = multiplies and generator.random() > prior.additive
                new_synergy = 1 / max(level, 0.02) if is_product else ADDITIVE
            _goal(shapes, weights, level, new_synergy, goal, product)
            innovations(goal, known, free, decay[new_memory], decay[new_echo], trial)
            new_misfit = _inner(trial, trial, precision)
            if (misfit - new_misfit) / 2 > np.log(generator.random()):
                memory, echo, synergy, misfit = new_memory, new_echo, new_synergy, new_misfit

        place = order[draw]
        model.level[place, target], model.synergy[place, target] = level, synergy
        model.usual_effect[place, target] = usual_effect
        model.memory[place, target] = MEMORIES[memory]
        for e in range(count):
            edge = start + e
            model.weight[place, edge], model.half[place, edge] = weights[e], halves[e]
            model.steepness[place, edge] = steeps[e]
            model.nearest[place, edge] = max(lags[edge] - windows[e] % 2, 0)
            model.farthest[place, edge] = lags[edge] + windows[e] // 2
