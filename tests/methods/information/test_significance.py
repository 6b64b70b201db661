import itertools

import numpy as np
import pytest
from scipy.signal import lfilter

from lagwire.methods.information.conditional import Conditioner
from lagwire.methods.information.partition import levels_of
from lagwire.methods.information.significance import _shuffled, p_value
from tests.methods.information import plain_information as plain


def p_of(values):
    rows, variables = values.shape
    conditioner = Conditioner(variables - 2, rows, rows)
    return p_value(conditioner, levels_of(values), np.zeros(rows, dtype=np.int64))


def test_moments_are_those_of_all_shuffles():
    x, y = np.array([0, 0, 0, 0, 0, 1, 1.0]), np.array([0, 0, 0, 1, 1, 1, 1.0])
    conditioner = Conditioner(0, 7, 7)
    count, bins, _ = conditioner.partition(levels_of(np.column_stack([x, y])))
    scratch = np.zeros((2, 3, count)), np.zeros((2, 2))
    *moments, log_chance = _shuffled(conditioner.space.codes, conditioner.strata, bins, *scratch)
    shuffles = [plain.chi_square(x, order).statistic for order in set(itertools.permutations(y))]
    observed = plain.chi_square(x, y).statistic
    assert moments == pytest.approx([observed, np.mean(shuffles), np.var(shuffles)])
    assert np.exp(log_chance) == pytest.approx(np.isclose(shuffles, observed).mean())


@pytest.mark.parametrize("memory", [0, 0.8])
@pytest.mark.parametrize("given", [0, 1])
def test_unrelated_variables_pass_about_as_often_as_the_level(memory, given):
    noise = np.random.default_rng(0).normal(size=(500, 200, 2 + given))
    p_values = np.array([p_of(values) for values in lfilter([1], [1, -memory], noise, axis=1)])
    assert 0.01 < np.mean(p_values < 0.05) < 0.08


def test_two_spikes_coincide_once_in_as_many_rows():
    values = np.zeros((100, 2))
    values[40] = 1
    assert p_of(values) == pytest.approx(0.01)


def test_a_second_cause_is_found_in_sparse_strata():
    first, second, noise = np.random.default_rng(0).normal(size=(3, 400))
    assert p_of(np.column_stack([second, first + second + 0.3 * noise, first])) < 1e-10
