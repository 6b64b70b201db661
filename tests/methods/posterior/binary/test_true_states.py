import itertools

import numpy as np
import pytest

from lagwire.methods.posterior.binary.true_states import (
    GRADES,
    count_steps,
    fill_patterns,
    redraw_states,
    uses_of,
)
from lagwire.methods.posterior.gibbs import EMPTY

# Variable 0 reads variable 1 and itself; variable 1 reads variable 0 two rows back.
SOURCES, LAGS = np.array([[1, 0], [0, EMPTY]]), np.array([[1, 1], [2, EMPTY]])
RULED = np.array([[0, 1, 1, 1], [0, 0, 1, 1]], dtype=bool)


def plain_pattern(states, variable, row):
    inputs = zip(SOURCES[variable], LAGS[variable], strict=True)
    bits = [states[row - 1, variable], *(states[row - lag, i] for i, lag in inputs if i != EMPTY)]
    return sum(int(bit) << place for place, bit in enumerate(bits))


def test_states_are_drawn_from_their_exact_posterior():
    random = np.random.default_rng(0)
    on = random.uniform(0.1, 0.9, (2, 8))
    steps, readings = np.stack([1 - on, on], axis=-1), random.uniform(0.2, 0.8, (2, 4))
    every = np.array(list(itertools.product((0, 1), repeat=8))).reshape(-1, 4, 2)
    weights = [
        np.where(states.T, readings, 1 - readings).prod()
        * np.prod(
            [steps[i, plain_pattern(states, i, t), states[t, i]] for i, t in np.argwhere(RULED)]
        )
        for states in every
    ]

    uses, states = uses_of(SOURCES, LAGS), np.ones((4, 2), np.uint8)
    patterns, beliefs, drawn = np.zeros((2, 4), np.int64), np.zeros((2, 4)), []
    fill_patterns(states, uses, patterns)
    for uniforms in random.random((20_000, 2, 4)):
        redraw_states(states, patterns, uses, RULED, steps, readings, uniforms, beliefs)
        drawn.append(states.copy())
    assert np.mean(drawn, axis=0) == pytest.approx(np.average(every, 0, weights), abs=0.02)
    assert patterns[RULED].tolist() == [plain_pattern(states, *at) for at in np.argwhere(RULED)]
    # No other variable's rule reads these, so only the reading speaks.
    assert beliefs[0, 2:] == pytest.approx(readings[0, 2:])
    assert beliefs[0, 0] != pytest.approx(readings[0, 0])


def test_beliefs_are_summed_by_output_and_previous_state():
    random = np.random.default_rng(0)
    states = random.integers(2, size=(4, 2), dtype=np.uint8)
    rules, beliefs = (
        random.integers(3, size=(2, 4), dtype=np.uint8),
        random.choice([0.05, 0.95], (2, 4)),
    )
    patterns, sums = np.zeros((2, 4), np.int64), np.zeros((2, 3, 2, GRADES, 2))
    fill_patterns(states, uses_of(SOURCES, LAGS), patterns)
    count_steps(beliefs, patterns, RULED, rules, sums)
    expected = np.zeros((2, 3, 2, 2))
    for i, row in np.argwhere(RULED):
        output = rules[i, plain_pattern(states, i, row) // 2]
        expected[i, output, states[row - 1, i]] += 1 - beliefs[i, row], beliefs[i, row]
    assert sums.sum(axis=3) == pytest.approx(expected)
    grades = sums[sums.any(axis=-1)]
    assert set((grades[:, 1] / grades.sum(axis=1)).round(9)) == {0.05, 0.95}
