import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from lagwire import InputError, trajectory
from lagwire.formats.bnet import parse
from tests.dynamics import plain

RING = parse("A, !C\nB, A\nC, B")


@given(plain.models())
def test_synchronous_rows_follow_one_another(model):
    states = trajectory(model, steps=8).to_numpy()
    assert np.array_equal(states[1:], model.step(states[:-1]))


@given(plain.models())
def test_an_asynchronous_step_updates_one_variable_that_would_change(model):
    states = trajectory(model, steps=20, update="asynchronous").to_numpy()
    changed, unstable = states[1:] != states[:-1], model.step(states[:-1]) != states[:-1]
    assert not (changed & ~unstable).any()
    assert np.array_equal(changed.sum(axis=1), unstable.any(axis=1))


def test_the_seed_decides_a_race():
    race = parse("A, !B\nB, !A")

    def winners():
        runs = (trajectory(race, [], update="asynchronous", seed=seed) for seed in range(20))
        return [run["A"].iloc[-1] for run in runs]

    assert set(winners()) == {0, 1}
    assert winners() == winners()


@pytest.mark.parametrize(
    "start", ["B", ["B"], {"B"}, {"B": True}, [0, 1, 0], pd.Series({"C": 0, "B": 1.0})]
)
def test_ways_to_give_the_start(start):
    assert trajectory(RING, start, steps=1).to_numpy().tolist() == [[0, 1, 0], [1, 0, 1]]


def test_perturbations_hold_from_the_start():
    run = trajectory(RING, ["A"], steps=2, knock_out="A", overexpress=["B"])
    assert run.to_numpy().tolist() == [[0, 1, 0], [0, 1, 1], [0, 1, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": [1, 0]}, "2 values for 3"),
        ({"start": ["D"]}, "no variable 'D'"),
        ({"start": {"A": 0.5}}, "Give 0 or 1"),
        ({"steps": -1}, "`steps=` must be"),
        ({"steps": 10**14}, "GiB is free"),
        ({"steps": 10**9}, "would take about .* Lower `steps=`"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        trajectory(RING, **options)
