import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagwire import InputError, TimeSeries


@given(st.lists(st.integers(1, 9), min_size=1, max_size=5), st.integers(0, 10))
def test_pairs_are_all_those_within_a_series(lengths, lag):
    data = TimeSeries(np.zeros((sum(lengths), 1)), lengths=lengths)
    owner = [number for number, length in enumerate(lengths) for _ in range(length)]
    plain = [(row - lag, row) for row in range(lag, len(owner)) if owner[row - lag] == owner[row]]
    assert list(zip(*data.pairs(lag), strict=True)) == plain


def test_it_is_immutable_and_leaves_the_caller_s_array_alone():
    values = np.zeros((3, 2))
    data = TimeSeries(values)
    values[0, 0] = 1
    assert data.values[0, 0] == 0
    with pytest.raises(ValueError, match="read-only"):
        data.values[0, 0] = 1
    with pytest.raises(AttributeError):
        data.variables = ()
    assert pickle.loads(pickle.dumps(data)) == data


def test_constant_and_binary_overlook_gaps():
    data = TimeSeries([[1, np.nan, 0], [np.nan, np.nan, 1], [1, np.nan, np.nan]])
    assert data.constant.tolist() == [True, True, False]
    assert data.is_binary


def test_a_skipped_time_becomes_a_row_of_gaps():
    times = [0, 5, 10, 20, 25, 0, 5, 10]
    filled = TimeSeries(np.arange(8)[:, None], times=times, lengths=[5, 3]).with_skipped_rows()
    assert filled.lengths == (6, 3)
    assert filled.times.tolist() == [0, 5, 10, 15, 20, 25, 0, 5, 10]
    np.testing.assert_array_equal(filled.values[:, 0], [0, 1, 2, np.nan, 3, 4, 5, 6, 7])


def test_times_that_spread_out_are_not_taken_for_skips():
    data = TimeSeries(np.zeros((6, 1)), times=[0, 15, 30, 60, 120, 180])
    assert not data.is_even
    assert data.with_skipped_rows() is data


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([1, 2], {}, "shape"),
        ([["a"]], {}, "must be numbers"),
        ([[1], [np.inf]], {}, "X1 is infinite at time 1 of series 1"),
        ([[1, 2]], {"variables": "AA"}, "Two variables are named A"),
        ([[1, 2]], {"variables": "A"}, "2 variables but 1 names"),
        ([[1], [2]], {"lengths": [3]}, "do not divide"),
        ([[1], [2]], {"times": [1, 1]}, "Time does not rise"),
        ([[1], [2]], {"times": [1, np.nan]}, "finite time"),
        (pd.DataFrame({"Time": [0]}), {}, "lagwire.read"),
    ],
)
def test_mistakes_are_named(values, options, message):
    with pytest.raises(InputError, match=message):
        TimeSeries(values, **options)
