import numpy as np
import pytest
from scipy.stats import rankdata

from lagwire.methods.information.drift import _spearman, p_of_changes

ONE_SERIES = np.zeros(200, dtype=np.int64)


def test_the_correlation_and_its_widening_equal_the_plain_sums():
    pair = np.random.default_rng(0).integers(-1, 2, size=(41, 2)).cumsum(axis=0).astype(float)
    pair[7, 0] = np.nan
    ranks = rankdata(np.delete(pair, 7, axis=0), axis=0) - 20.5
    memory = [(ranks[k:] * ranks[:-k]).sum(axis=0) / (ranks**2).sum(axis=0) for k in range(1, 11)]
    expected = np.corrcoef(ranks.T)[0, 1], 1 + 2 * np.prod(memory, axis=1).sum(), 40
    assert _spearman(pair, 10) == pytest.approx(expected)


def test_unrelated_walks_pass_about_as_often_as_the_level():
    walks = np.random.default_rng(0).normal(size=(400, 200, 2)).cumsum(axis=1)
    assert 0.01 < np.mean([p_of_changes(pair, ONE_SERIES) < 0.05 for pair in walks]) < 0.07


def test_variables_that_do_not_drift_are_not_tested():
    assert p_of_changes(np.random.default_rng(0).normal(size=(200, 2)), ONE_SERIES) == 0


def test_a_jump_between_series_is_no_change():
    series = np.arange(200) // 10
    pair = 100.0 * series[:, None] + np.random.default_rng(0).normal(size=(200, 2))
    assert p_of_changes(pair, ONE_SERIES) < 0.05 < p_of_changes(pair, series)
