"""Rules for continuous data are fitted on request, and say what they do not know."""

import pickle

import numpy as np
import pytest

import lagwire


@pytest.fixture
def empty():
    return lagwire.infer(np.random.default_rng(0).normal(size=(100, 4)).cumsum(axis=0))


@pytest.mark.parametrize(
    "ask",
    [lambda n: n.model, lambda n: n.details["rules"], lambda n: n.details.get("thresholds")],
)
def test_rules_are_fitted_when_asked_for(empty, ask, tmp_path):
    empty.save(tmp_path / "saved.json")
    for network in (lagwire.load(tmp_path / "saved.json"), pickle.loads(pickle.dumps(empty))):
        assert (network.has_rules, network.details.groups) == (False, empty.details.groups)
        assert ask(network) is not None
        assert network.has_rules
    assert not empty.has_rules


def test_placeholders_make_no_attractors_and_no_support(empty, tmp_path):
    assert set(empty.details["rules"]["rule"]) == {"no regulator found"}
    assert "X1: no regulator found" in repr(empty.model)
    empty.save(tmp_path / "model.bnet")
    assert len(lagwire.attractors(lagwire.read_model(tmp_path / "model.bnet"))) == 1
    found = lagwire.attractors(empty, draws=3)
    assert len(found) == 1
    assert found.notes[0].startswith("No edge is selected")
    assert lagwire.knockout_screen(empty, draws=3)["support"].isna().all()
