import itertools

import numpy as np
import pytest

from lagwire.logic.monotone import _rising_tables, choose_tables, gains_of


def test_the_numbers_of_monotone_functions_that_use_all_inputs():
    assert [len(_rising_tables(inputs)[0]) for inputs in range(1, 6)] == [1, 2, 9, 114, 6894]


@pytest.mark.parametrize("signs", list(itertools.product((1, -1), repeat=3)))
def test_every_input_acts_with_its_sign(signs):
    gains = np.random.default_rng(0).normal(size=(50, 8))
    tables = choose_tables(gains, np.tile(signs, (50, 1))).astype(int).reshape(50, 2, 2, 2)
    for axis, sign in zip((3, 2, 1), signs, strict=True):
        effects = sign * np.diff(tables, axis=axis).reshape(50, -1)
        assert (effects >= 0).all()
        assert effects.any(axis=1).all()


@pytest.mark.parametrize(
    ("table", "signs"),
    [
        ([0, 1, 0, 0], [1, -1]),
        ([1, 1, 0, 1], [0, 0]),
        ([0, 1, 1, 0], [0, 0]),
        ([0, 0, 0, 1, 0, 1, 1, 1], [1, 1, 1]),
    ],
)
def test_clear_data_give_their_table(table, signs):
    gains = 60.0 * np.array([table]) - 30
    assert choose_tables(gains, np.array([signs]))[0].tolist() == table


def test_draws_differ_only_where_the_data_are_silent():
    gains = np.tile([-30.0, 0, 0, 30], (400, 1))
    tables = choose_tables(gains, np.ones((400, 2), int), np.random.default_rng(0))
    assert tables.mean(axis=0) == pytest.approx([0, 0.5, 0.5, 1], abs=0.08)


def test_for_a_slow_variable_a_few_changes_outweigh_more_steps_without_one():
    slow = np.array([[[20, 5], [0, 2]], [[100, 0], [5, 100]]])
    fast = np.array([[[20, 5], [0, 2]], [[100, 100], [100, 100]]])
    assert gains_of(slow)[0] > 0 > gains_of(fast)[0]
