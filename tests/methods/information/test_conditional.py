import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagwire.methods.information.conditional import Conditioner
from lagwire.methods.information.partition import levels_of
from tests.methods.information import plain_information as plain


def check(values, known, rows, q=1):
    levels = levels_of(values)
    conditioner = Conditioner(len(known) - 1, len(values), rows, q=q)
    found = conditioner.drops(conditioner.prepare(levels), levels[known])
    target, *given_columns = values.T[known]
    expected = [plain.drop(source, target, given_columns, rows, q) for source in values.T]
    assert found == pytest.approx(expected, abs=1e-9)


@given(plain.tables(6), st.sampled_from([[0, 2], [0, 1], [0, 2, 4]]), st.sampled_from([1, 0.5, 2]))
def test_drops_equal_the_plain_ones(values, known, q):
    # Reordered so that complete sources follow one another, and also follow one with gaps.
    check(values[:, [0, 1, 2, 3, 4, 5, 0, 2, 4]], known, len(values), q)


@pytest.mark.parametrize("known", [[0, 7], [0, 3, 7]])
def test_sparse_conditioning_pairs_get_fewer_bins(known):
    check(np.random.default_rng(0).normal(size=(125, 8)).cumsum(axis=1), known, rows=10**6)


@pytest.mark.parametrize("known", [[0], [0, 1], [0, 1, 2]])
def test_sources_in_two_blocks(known):
    values = np.random.default_rng(0).normal(size=(50, 259)).round(1)
    values[::9, -2] = np.nan
    levels, conditioner = levels_of(values), Conditioner(len(known) - 1, 50, 50)
    one_by_one = [conditioner.partition(levels[[source, *known]])[2] for source in range(259)]
    found = conditioner.drops(conditioner.prepare(levels), levels[known])
    assert found == pytest.approx(one_by_one, abs=1e-12)


def test_drops_of_listed_rows_equal_the_plain_ones():
    values = np.random.default_rng(0).normal(size=(90, 4)).cumsum(axis=1).round(1)
    values[::9, 3] = np.nan
    rows = np.array([[0, 1, 2], [3, 0, 1], [2, 3, 0]])
    expected = [plain.drop(x, y, [z], 90) for x, y, z in values.T[rows]]
    found = Conditioner(1, 90, 90).drops_of(levels_of(values), rows)
    assert found == pytest.approx(expected, abs=1e-9)
