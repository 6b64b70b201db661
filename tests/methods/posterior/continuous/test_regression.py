import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagwire.methods.posterior.continuous import regression as gaussian
from lagwire.methods.posterior.gibbs import EMPTY


def plain_fit(columns, terms):
    """Residual, log determinant and coefficients of a ridge regression of column 0."""
    width = columns.shape[1]
    design = columns[:, [1, 2, *(term % width for term in terms)]]
    fixed = 1e-4 * (design[:, :2] ** 2).sum(axis=0)
    ridges = np.append(fixed, [gaussian.RIDGES[term // width] for term in terms])
    precision = design.T @ design + np.diag(ridges)
    slopes = np.linalg.solve(precision, design.T @ columns[:, 0])
    residual = columns[:, 0] @ (columns[:, 0] - design @ slopes)
    return residual, np.linalg.slogdet(precision)[1] - np.log(ridges).sum(), slopes


@given(st.integers(0, 999), st.integers(8, 130), st.integers(7, 70), st.integers(0, 4))
def test_weights_are_ratios_of_plain_evidence(seed, rows, width, used):
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(rows, width)).astype(np.float32)
    columns[:, 0] += columns[:, 4]
    terms = [term for term in range(2 * width) if term % width > 2]
    present = rng.choice(terms, used, replace=False).tolist()
    model = gaussian.regression(columns, 2, rows, 5)
    evidence, effects = np.empty((2, 2 * width))
    gaussian.weigh(model, rng.permutation([*present, *[EMPTY] * (5 - used)]), evidence, effects)

    exact = columns.astype(float)
    floor = gaussian.MISFIT * plain_fit(exact, [])[0]
    before, volume, _ = plain_fit(exact, present)
    for term in set(terms) - set(present):
        after, larger, slopes = plain_fit(exact, [*present, term])
        gain = model.half_count * np.log((before + floor) / (after + floor))
        assert evidence[term] == pytest.approx(gain - (larger - volume) / 2, abs=2e-3)
        assert effects[term] == pytest.approx(slopes[-1], abs=1e-4)


def test_weights_stay_right_when_the_cache_is_full():
    columns = np.random.default_rng(0).normal(size=(30, 400)).astype(np.float32)
    worn, fresh = (gaussian.regression(columns, 2, 30, 2) for _ in range(2))
    results = np.empty((4, 800))
    for term in range(3, 399):
        gaussian.weigh(worn, np.array([term, term + 1]), *results[:2])
    gaussian.weigh(fresh, np.array([398, 399]), *results[2:])
    np.testing.assert_array_equal(results[:2], results[2:])
