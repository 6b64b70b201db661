import numpy as np
import pytest

from lagwire import BooleanModel, InputError, TimeSeries, evaluate, simulation
from lagwire.core.rules import Not
from lagwire.evaluation import dynamics_accuracy

BLINKER = BooleanModel({"a": Not("a"), "b": "a"})


def test_the_true_rules_predict_everything():
    result = simulation.and_or(variables=6, series=5)
    scores = evaluate(result.model, result.truth, data=result.data).measures
    for name in ("one_step_accuracy", "free_running_accuracy"):
        assert scores[name].chance < scores[name].value == 1


def test_one_slip_costs_one_step_but_derails_a_free_run():
    data = TimeSeries([[0, 0], [1, 0], [1, 1], [0, 1], [1, 0]], ["a", "b"])
    accuracy = dynamics_accuracy(BLINKER, data)
    assert accuracy.loc["a"].to_dict() == {
        "one_step": 3 / 4,
        "one_step_chance": 3 / 4,
        "free_running": 1 / 4,
        "free_running_chance": 3 / 4,
    }
    assert accuracy.loc["b", "one_step"] == 1


def test_gaps_and_joins_are_not_scored():
    values = [[np.nan, 0], [0, 1], [1, 0], [1, 1], [0, 1], [1, np.nan]]
    accuracy = dynamics_accuracy(BLINKER, TimeSeries(values, ["a", "b"], lengths=[3, 3]))
    assert (accuracy[["one_step", "free_running"]] == 1).all(axis=None)


def test_continuous_readings_are_split_at_the_thresholds():
    data = TimeSeries([[9, 2], [8, 7], [9, 2], [1, 7]], ["a", "b"])
    assert dynamics_accuracy(BLINKER, data, {"a": 8.5, "b": 5})["one_step"].min() == 1
    assert dynamics_accuracy(BLINKER, data)["one_step"].max() < 1


def test_rules_and_data_must_fit_together():
    with pytest.raises(InputError, match="The data lack b"):
        dynamics_accuracy(BLINKER, TimeSeries([[0], [1]], ["a"]))
    with pytest.raises(InputError, match="Only Boolean rules"):
        evaluate(BLINKER.edges, BLINKER, data=TimeSeries([[0], [1]]))
