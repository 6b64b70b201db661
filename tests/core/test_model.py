import pickle

import pytest

from lagwire import BooleanModel, InputError
from lagwire.core.rules import And, Not, Or

MODEL = BooleanModel({"A": And(("B", Not(Or(("A", "C"))))), "B": True, "C": Or(("A", Not("A")))})


def test_all_variables_step_at_once():
    assert MODEL.step([[0, 1, 0], [1, 0, 0]]).tolist() == [[1, 1, 1], [0, 1, 1]]


def test_edges_carry_signs():
    expected = [["B", "A", 1], ["A", "A", -1], ["C", "A", -1], ["A", "C", 0]]
    assert MODEL.edges.to_numpy().tolist() == expected


def test_fixing_gives_a_new_model():
    assert repr(MODEL.fix({"C": False})) == "A = B & !(A | C)\nB = 1\nC = 0"
    assert pickle.loads(pickle.dumps(MODEL)).rules["C"] == Or(("A", Not("A")))


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="B must have a rule"):
        BooleanModel({"A": "B"})
    with pytest.raises(InputError, match="no variable 'D'"):
        MODEL.fix({"D": True})
