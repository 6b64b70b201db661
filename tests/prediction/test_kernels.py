import numpy as np
import pytest

from lagwire.prediction.equations import Equations, run, settle
from lagwire.prediction.sampler import innovations


def ring(weight, steepness, memory=0.5, synergy=1e-3):
    """Three variables, each driven by the one before, at rest at 0.5."""
    one = np.ones((1, 3))
    shapes = 0.5 * one, steepness * one.astype(int), 0.5 * one, one.astype(int), 2 * one.astype(int)
    own = 0.5 * one, 0 * one, synergy * one, memory * one
    return Equations(np.arange(4), np.array([2, 0, 1]), weight * one, *shapes, *own)


def back(rows):
    return (np.arange(rows)[:, None] - np.arange(3)).clip(0)


LIMITS = np.array([[-5.0] * 3, [5.0] * 3])


@pytest.mark.parametrize("steepness", [0, 2, 4])
def test_a_run_equals_a_plain_loop(steepness):
    generator = np.random.default_rng(0)
    levels, elapsed = generator.random((12, 3)), generator.uniform(0.5, 2, 12)
    given, plain = generator.random((12, 3)) < 0.2, levels.copy()
    for row in range(1, 12):
        x = plain[back(12)[row, 1:]].mean(axis=0)[[2, 0, 1]]
        response = x**steepness / (0.5**steepness + x**steepness) if steepness else x
        kept = 0.5 ** elapsed[row]
        new = kept * plain[row - 1] + (1 - kept) * (0.5 - 0.8 * (response - 0.5))
        plain[row] = np.where(given[row], plain[row], new)
    run(
        ring(-0.8, steepness, synergy=2),
        0,
        levels,
        given,
        np.arange(3),
        elapsed,
        back(12),
        LIMITS,
        1,
    )
    assert levels == pytest.approx(plain)


def test_innovations_equal_a_plain_loop():
    goal, known, decay, echo = np.random.default_rng(1).random((4, 20))
    free, response, out = np.arange(20) % 7 > 0, known.copy(), np.empty(20)
    for row in np.flatnonzero(free):
        response[row] = decay[row] * response[row - 1] + (1 - decay[row]) * goal[row]
    innovations(goal, known, free.astype(float), decay, echo, out)
    assert out == pytest.approx(known - response - echo * np.append(0, (known - response)[:-1]))


def test_a_chain_settles_at_the_product_of_its_gains():
    change = settle(
        ring(0.5, 0), np.array([0, np.nan, np.nan]), *np.full((2, 3), 0.5), back(48), LIMITS
    )
    assert change[0, 1:] == pytest.approx([-0.25, -0.125], abs=1e-3)


def test_an_oscillator_gets_its_mean_and_a_runaway_gets_none():
    # A fourth variable is held, and feeds the first beside the ring.
    def driven(model):
        edges = (part[:, [0, 0, 1, 2]].copy() for part in model[2:8])
        own = (part[:, [0, 0, 0, 0]].copy() for part in model[8:])
        wider = Equations(np.array([0, 2, 3, 4, 4]), np.array([3, 2, 0, 1]), *edges, *own)
        wider.weight[0, 0] = 0.2
        return wider

    holds, start = np.array([np.nan] * 3 + [1]), np.array([0.9, 0.2, 0.5, 0.5])
    limits, model = LIMITS[:, [0] * 4].copy(), driven(ring(-1, 4, memory=0.2))
    means = []
    for level in (0.5, 1):
        levels = np.tile([*start[:3], level], (4000, 1))
        run(model, 0, levels, levels < 0, np.arange(3), np.ones(4000), back(4000), limits, 1)
        assert levels[-100:, 0].std() > 0.2
        means.append(levels.mean(axis=0)[:3])
    change = settle(model, holds, np.full(4, 0.5), start, back(48), limits)[0, :3]
    assert change == pytest.approx(means[1] - means[0], abs=0.02)
    assert np.isnan(
        settle(driven(ring(2, 0)), holds, np.full(4, 0.5), start, back(48), limits)[0, :3]
    ).all()
