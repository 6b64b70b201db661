import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagwire.methods.posterior.continuous import regression
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.scratch import Scratch

HYPER = Hyperparameters()


def plain_fit(columns, terms):
    """Residual, log determinant and coefficients of a ridge regression of column 0."""
    width = columns.shape[1]
    design = columns[:, [1, 2, *(term % width for term in terms)]]
    fixed = 1e-4 * (design[:, :2] ** 2).sum(axis=0)
    ridges = np.append(fixed, [HYPER.slab_precisions[term // width] for term in terms])
    precision = design.T @ design + np.diag(ridges)
    slopes = np.linalg.solve(precision, design.T @ columns[:, 0])
    residual = columns[:, 0] @ (columns[:, 0] - design @ slopes)
    return residual, np.linalg.slogdet(precision)[1] - np.log(ridges).sum(), slopes, precision


@given(st.integers(0, 999), st.integers(8, 130), st.integers(7, 70), st.integers(0, 4))
def test_weights_are_ratios_of_plain_evidence(seed, rows, width, used):
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(rows, width)).astype(np.float32)
    columns[:, 0] += columns[:, 4]
    terms = [term for term in range(2 * width) if term % width > 2]
    present = rng.choice(terms, used, replace=False).tolist()
    model = regression.regression(columns, 2, rows, 5, HYPER, Scratch())
    evidence, effects = np.empty(2 * width), np.empty(4 * width)
    regression.weigh(model, rng.permutation([*present, *[EMPTY] * (5 - used)]), evidence, effects)

    exact = columns.astype(float)
    floor = HYPER.misfit * plain_fit(exact, [])[0]
    before, volume, _, _ = plain_fit(exact, present)
    for term in set(terms) - set(present):
        after, larger, slopes, precision = plain_fit(exact, [*present, term])
        gain = model.half_count * np.log((before + floor) / (after + floor))
        assert evidence[term] == pytest.approx(gain - (larger - volume) / 2, abs=2e-3)
        assert effects[term] == pytest.approx(slopes[-1], abs=1e-4)
        variance = np.linalg.inv(precision)[-1, -1] * (after + floor) / max(2 * model.half_count, 1)
        assert effects[2 * width + term] - effects[term] ** 2 == pytest.approx(variance, rel=1e-2)


def test_weights_stay_right_when_the_cache_is_full():
    columns = np.random.default_rng(0).normal(size=(30, 400)).astype(np.float32)
    worn, fresh = (regression.regression(columns, 2, 30, 2, HYPER, Scratch()) for _ in range(2))
    results = np.empty((4, 800))
    for term in range(3, 399):
        regression.weigh(worn, np.array([term, term + 1]), *results[:2])
    regression.weigh(fresh, np.array([398, 399]), *results[2:])
    np.testing.assert_array_equal(results[:2], results[2:])


def test_drawn_coefficients_have_the_plain_posterior():
    rng = np.random.default_rng(0)
    columns = rng.normal(size=(200, 6)).astype(np.float32)
    columns[:, 4] += columns[:, 3]
    columns[:, 0] += 2 * columns[:, 4]
    model = regression.regression(columns, 2, 200, 3, HYPER, Scratch())
    noise, drawn = regression.draw_coefficients(model, np.tile([4, 9, EMPTY], (4000, 1)), rng)
    residual, _, slopes, precision = plain_fit(columns.astype(float), [4, 9])
    np.testing.assert_allclose(drawn[:, :4].mean(axis=0), slopes, atol=0.01)
    covariance = np.linalg.inv(precision) * residual / 198
    np.testing.assert_allclose(np.cov(drawn[:, :4].T), covariance, atol=8e-4)
    assert noise.mean() == pytest.approx((residual / 198) ** 0.5, rel=0.01)
