import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagwire.methods.posterior.continuous import kalman


def plain_moments(readings, model, drive):
    """Mean and covariance of one series' readings, given its first, written out in full."""
    memory, share, grows = model
    size = readings.inflation * (readings.level if grows else 1)
    rows = len(size)
    mean, loadings = np.zeros(rows), np.zeros((rows, rows))
    mean[0], loadings[0, 0] = readings.values[0], np.sqrt(share * size[0] * readings.sampling[0])
    for row in range(1, rows):
        decay = memory ** readings.elapsed[row]
        mean[row] = decay * mean[row - 1] + (1 - decay) / (1 - memory) * drive[row]
        loadings[row] = decay * loadings[row - 1]
        loadings[row, row] = np.sqrt((1 - share) * size[row] * (1 - decay**2) / (1 - memory**2))
    return mean, loadings @ loadings.T + np.diag(share * size * readings.sampling)


def random_readings(rng, rows):
    seen = np.append([1, 1], rng.random(rows - 2) < 0.8).astype(float)
    values = rng.normal(size=rows)[np.maximum.accumulate(np.arange(rows) * seen.astype(int))]
    elapsed = np.append(0, rng.choice([0.5, 1, 1, 3], rows - 1))
    return kalman.Readings(values, seen, elapsed, *rng.uniform(0.5, 2, (3, rows)))


def whitened(readings, model, drives):
    out = np.empty_like(drives)
    kalman.whiten(readings, model, drives, out, np.empty(len(drives)))
    return out


@given(st.integers(0, 999), st.integers(3, 40), st.sampled_from(list(kalman.NOISE_MODELS)))
def test_whitening_gives_the_gaussian_likelihood(seed, rows, model):
    rng = np.random.default_rng(seed)
    readings = random_readings(rng, rows)
    drives = rng.normal(size=(rows, 3)).astype(np.float32)
    white = whitened(readings, model, drives)
    mean, covariance = plain_moments(readings, model, drives[:, 1:] @ [0.7, -0.2])
    read = np.flatnonzero(readings.seen)[1:]
    error, covariance = (readings.values - mean)[read], covariance[np.ix_(read, read)]
    squares = ((white @ [1, -0.7, 0.2]) ** 2).sum()
    assert squares == pytest.approx(error @ np.linalg.solve(covariance, error), rel=1e-3)


def test_nothing_carries_over_into_the_next_series():
    rng = np.random.default_rng(0)
    first, second = random_readings(rng, 9), random_readings(rng, 12)
    both = kalman.Readings(*map(np.append, first, second, strict=True))
    drives, model = rng.normal(size=(21, 2)).astype(np.float32), np.array([0.8, 0.6, 1])
    alone = whitened(second, model, drives[9:])
    np.testing.assert_array_equal(whitened(both, model, drives)[9:], alone)


@given(st.integers(0, 999), st.integers(8, 40))
def test_noise_evidence_integrates_the_coefficients_out(seed, rows):
    rng = np.random.default_rng(seed)
    readings, drives = random_readings(rng, rows), rng.normal(size=(rows, 4)).astype(np.float32)
    ridge, models = np.array([0, 0.1, 1, 5]), kalman.NOISE_MODELS[::9].copy()
    evidence = np.empty(len(models))
    kalman.noise_evidence(readings, models, drives, ridge, evidence)
    for model, found in zip(models, evidence, strict=True):
        white, read = whitened(readings, model, drives), np.flatnonzero(readings.seen)[1:]
        covariance = plain_moments(readings, model, drives[:, 1])[1][np.ix_(read, read)]
        log_variances = np.linalg.slogdet(covariance)[1]
        gram = white.T.astype(float) @ white + np.diag(ridge)
        residual = 1 / np.linalg.inv(gram)[0, 0]
        cost = np.linalg.slogdet(gram[1:, 1:])[1] + (readings.seen.sum() - 1) * np.log(residual)
        assert found == pytest.approx(-(log_variances + cost) / 2, abs=1e-3)


def test_the_series_add_up_in_the_noise_evidence_whatever_their_order():
    rng = np.random.default_rng(0)
    parts = [(*random_readings(rng, n), rng.normal(size=(n, 3)).astype("f")) for n in (9, 12)]
    evidence = np.empty((2, len(kalman.NOISE_MODELS)))
    for order, found in zip((parts, parts[::-1]), evidence, strict=True):
        *readings, drives = map(np.concatenate, zip(*order, strict=True))
        ridge = np.array([0.0, 1, 1])
        kalman.noise_evidence(kalman.Readings(*readings), kalman.NOISE_MODELS, drives, ridge, found)
    np.testing.assert_allclose(*evidence)


def test_only_outliers_are_inflated():
    innovations = np.tile([1, -1], (1, 50)).astype(np.float32)
    innovations[0, 7] = 30
    inflation = kalman.outlier_inflation(innovations, np.array([100.0]), 3)[0]
    assert (np.delete(inflation, 7) == 1).all()
    assert 30 / np.sqrt(inflation[7]) == pytest.approx(3, rel=0.1)
