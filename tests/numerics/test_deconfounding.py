import numpy as np
import pytest
from scipy.stats import norm, rankdata, zscore

from lagwire.numerics.deconfounding import flattened, half_ranked


@pytest.mark.parametrize("shape", [(40, 7), (7, 40), (12, 12)])
def test_flattening_maps_each_eigenvalue(shape):
    values = np.random.default_rng(0).normal(size=shape).cumsum(axis=1)
    eigenvalues, vectors = np.linalg.eigh(np.corrcoef(values.T))
    eigenvalues = eigenvalues.clip(max=1.5 * eigenvalues[-1 - (min(shape) >= 10)])
    plain = vectors * (eigenvalues / (eigenvalues + max(1, shape[1] / shape[0]))) @ vectors.T
    flat = flattened(values.astype(np.float32), (0.05, 1.5))
    scale = np.sqrt(np.diag(plain))
    np.testing.assert_allclose(flat.T @ flat, plain / np.outer(scale, scale), atol=1e-5)


def test_half_ranks_lie_between_values_and_normal_scores():
    values = np.random.default_rng(0).poisson(3, (30, 4)).astype(np.float32)
    scores = norm.ppf((rankdata(values, axis=0) - 0.5) / 30)
    expected = zscore(zscore(scores) + zscore(values)) / np.sqrt(30)
    np.testing.assert_allclose(half_ranked(values), expected, atol=1e-5)
