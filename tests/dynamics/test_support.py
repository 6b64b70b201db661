from dataclasses import replace

import numpy as np
import pytest

import lagwire
from lagwire.dynamics import synchronous
from lagwire.formats.bnet import parse
from tests.dynamics import plain
from tests.formats.samples import network_of

COPIES, INVERTS, IGNORES = (parse(f"B, {rule}\nA, A") for rule in ("A", "!A", "0"))


@pytest.fixture
def network(monkeypatch):
    """A result whose draws are known: five copy A to B, two invert it, and three ignore it."""
    drawn = [COPIES] * 5 + [INVERTS] * 2 + [IGNORES] * 3
    monkeypatch.setattr(lagwire.Network, "derive", lambda self, name, count, seed: drawn[:count])
    return replace(network_of(["A", "B"]), model=parse("A, A\nB, A"))


def supports(attractors):
    return {plain.states_of(one): one.support for one in attractors}


def test_support_of_attractors(network):
    found = lagwire.attractors(network, draws=10)
    assert supports(found) == {((0, 0),): 0.8, ((1, 1),): 0.5}
    assert list(supports(found.alternatives).items()) == [(((1, 0),), 0.5), (((0, 1),), 0.2)]
    assert list(found.to_frame(details=True)["in_model"]) == [True, True, False, False]
    assert list(found.to_frame()) == ["attractor", "basin", "A", "B"]
    assert "in 8 of 10 drawn models" in repr(found)


def test_a_knock_out_applies_to_the_drawn_models(network):
    assert supports(lagwire.attractors(network, draws=10, knock_out="A")) == {((0, 0),): 0.8}


def test_support_is_exact_even_if_the_drawn_models_searches_miss(network, monkeypatch):
    search = synchronous.search

    def blind(model, limits, seed):
        found = search(model, limits, seed)
        monkeypatch.setattr(
            synchronous, "search", lambda *_: replace(found, found=(), complete=False)
        )
        return found

    synchronous.warm_up()
    monkeypatch.setattr(synchronous, "search", blind)
    assert supports(lagwire.attractors(network, draws=10)) == {((0, 0),): 0.8, ((1, 1),): 0.5}


def test_support_of_knock_out_effects(network):
    table = lagwire.knockout_screen(network, draws=10).set_index("variable")
    assert table["support"].to_dict() == {"A": 0.5, "B": 1}
    assert table["support_by_variable"].to_dict() == {"A": {"B": 0.5}, "B": {}}


def test_tied_rules_give_support_by_default():
    run = lagwire.trajectory(plain.counter(4), ["b2"], steps=5)
    network = lagwire.bestfit(lagwire.TimeSeries(run.to_numpy(), run.columns))
    drawn = [plain.synchronous(one) for one in network.derive("models", count=100, seed=0)]
    found = lagwire.attractors(network)
    expected = {key: np.mean([key in other for other in drawn]) for one in drawn for key in one}
    reported = supports((*found, *found.alternatives))
    assert {key: share for key, share in reported.items() if share} == expected
    assert min(expected.values()) < 1


def test_rules_fitted_afterwards_are_not_judged_by_the_methods_own_draws():
    refitted = lagwire.fit_rules(lagwire.bestfit(lagwire.example("fission_yeast")))
    assert {attractor.support for attractor in lagwire.attractors(refitted)} == {None}
    with pytest.raises(lagwire.InputError, match="its own rules"):
        lagwire.attractors(refitted, draws=5)
