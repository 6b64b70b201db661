import numpy as np
import pytest
from scipy.stats import pearsonr, rankdata

from lagwire.methods.information.drift import _spearman, p_of_changes

ONE_SERIES = np.zeros(200, dtype=np.int64)


def p_of_pair(pair, series):
    return p_of_changes(pair, np.array([[0, 1]]), series, np.zeros(1))[0]


def plain_spearman(pair, reach):
    pair = pair[~np.isnan(pair).any(axis=1)]
    count = len(pair)
    ranks = rankdata(pair, axis=0) - (count + 1) / 2
    if count < 8 or not ranks.any(axis=0).all():
        return 0, 1, count
    widening, alike = 1, True
    for lag in range(1, count // 4 + 1):
        memory = (ranks[lag:] * ranks[:-lag]).sum(axis=0) / (ranks**2).sum(axis=0)
        alike &= (memory > 0).all()
        widening += 2 * memory.prod() * (alike or lag <= reach)
    return pearsonr(*ranks.T).statistic, max(1, widening), count


@pytest.mark.parametrize("reach", [1, 4, 41])
def test_the_correlation_and_its_widening_equal_the_plain_sums(reach):
    courses = np.random.default_rng(0).integers(-1, 2, size=(6, 41)).cumsum(axis=1).astype(float)
    courses[0, 7] = courses[1, ::3] = courses[2, 7:] = np.nan
    courses[3] = 1
    pairs = np.argwhere(~np.eye(6, dtype=bool))
    expected = [plain_spearman(courses[pair].T, reach) for pair in pairs]
    assert np.transpose(_spearman(courses, pairs, reach)) == pytest.approx(np.array(expected))


def test_pairs_tested_together_get_their_own_p_value_or_the_least():
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 6)).cumsum(axis=0)
    values[:, 1] += values[:, 0]
    values[::7, 2], values[:, 3] = np.nan, random.normal(size=200)
    pairs = np.argwhere(~np.eye(6, dtype=bool))
    least = random.random(len(pairs)) ** 4
    alone = [p_of_pair(values[:, pair], ONE_SERIES) for pair in pairs]
    together = p_of_changes(values, pairs, ONE_SERIES, least)
    assert together == pytest.approx(np.maximum(alone, least))


def test_unrelated_walks_pass_about_as_often_as_the_level():
    walks = np.random.default_rng(0).normal(size=(400, 200, 2)).cumsum(axis=1)
    assert 0.01 < np.mean([p_of_pair(pair, ONE_SERIES) < 0.05 for pair in walks]) < 0.07


def test_variables_that_do_not_drift_are_not_tested():
    assert p_of_pair(np.random.default_rng(0).normal(size=(200, 2)), ONE_SERIES) == 0


def test_a_jump_between_series_is_no_change():
    series = np.arange(200) // 10
    pair = 100.0 * series[:, None] + np.random.default_rng(0).normal(size=(200, 2))
    assert p_of_pair(pair, ONE_SERIES) < 0.05 < p_of_pair(pair, series)
