import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from lagwire import TimeSeries
from lagwire.methods.information.lagged import Lagged
from lagwire.methods.information.pair_tables import pair_measures
from lagwire.methods.information.partition import MISSING, bin_count, levels_of
from tests.methods.information import plain_information as plain


def check(values, rows, q=1, targets=2):
    levels = levels_of(values)
    found = pair_measures(levels, levels[:targets], rows, q=q)
    for target, source in np.ndindex(found.information.shape):
        x, y = plain.partition([values[:, source], values[:, target]], rows)
        expected = [plain.information(x, y, q)]
        expected += [plain.entropy(*codes, q=q) for codes in ([x], [y], [x, y])]
        if len(x):
            test = plain.chi_square(x, y)
            expected += [test.statistic, test.dof, len(x) * (x @ y) - x.sum() * y.sum()]
        ours = [field[target, source] for field in found[: len(expected)]]
        assert ours == pytest.approx(expected, abs=1e-9)


@given(plain.tables(4), st.sampled_from([1, 0.5, 2.5]))
def test_measures_equal_the_plain_ones(values, q):
    check(values, len(values), q)


@pytest.mark.parametrize(
    "shape",
    [(40, 259), (600, 4), (1500, 4)],
    ids=["two blocks", "several passes over the words", "too many bins to pack"],
)
def test_wide_and_long_tables(shape):
    values = np.random.default_rng(0).normal(size=shape).cumsum(axis=1)
    values[::9, -2] = np.nan
    check(values, shape[0], targets=1)


def test_sparse_tables_get_fewer_bins():
    # In data of this many rows, half of the occupied cells must be well filled.
    values, rows = np.random.default_rng(0).normal(size=(125, 8)).cumsum(axis=1), 10**6
    levels = levels_of(values)
    assert (pair_measures(levels, levels[:2], rows).freedom < 16).any()
    check(values, rows)


def test_a_pair_with_gaps_may_get_more_bins():
    assert bin_count(245, 5) > bin_count(250, 5)
    values = np.random.default_rng(0).normal(size=(250, 3))
    values[:5, 2] = np.nan
    check(values, 250)


def test_variables_that_never_meet_share_nothing():
    values = np.array([[1, np.nan], [2, np.nan], [np.nan, 1], [np.nan, 2]])
    check(values, 4)


def test_rough_measures_differ_only_for_few_gaps_and_by_little():
    values = np.random.default_rng(0).normal(size=(190, 4)).cumsum(axis=1)
    values[:5, 2] = values[::2, 3] = np.nan
    levels = levels_of(values)
    exact, rough = (
        pair_measures(levels, levels[:1], 190, rough=rough).information[0]
        for rough in (False, True)
    )
    assert np.array_equal(rough[[0, 1, 3]], exact[[0, 1, 3]])
    assert 0 < abs(rough[2] - exact[2]) < 0.1


def test_levels_are_dense_ranks_from_the_largest_down():
    # Enough values for several sorts.
    values = np.random.default_rng(0).normal(size=(3000, 50)).round(1)
    values[::9, 7] = np.nan
    expected = np.nan_to_num(rankdata(-values, "dense", axis=0, nan_policy="omit") - 1, nan=MISSING)
    assert np.array_equal(levels_of(values), expected.T)


def test_the_closest_lag_is_the_first_of_the_most_information():
    data = TimeSeries(np.random.default_rng(0).normal(size=(40, 259)).cumsum(axis=0))
    lagged = Lagged(levels_of(data.values), data.timeline(), 3, "none", 1.0)
    sources, targets = np.arange(259), np.arange(3)
    by_lag = [lagged.measures(sources, targets, lag) for lag in range(4)]
    tested = np.array([at_lag.tested for at_lag in by_lag])
    lags = (tested > tested.max(axis=0) - 1e-12).argmax(axis=0)
    found = lagged.closest(sources, targets)
    assert np.array_equal(found.lag, lags)
    assert np.array_equal(found.information, lags.choose(tested))
    assert np.array_equal(found.sign, np.sign(lags.choose([at_lag.trend for at_lag in by_lag])))
    assert np.array_equal(found.untested, np.max([at_lag.information for at_lag in by_lag], axis=0))
