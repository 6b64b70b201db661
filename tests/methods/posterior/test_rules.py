import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import simulation
from lagwire.core.network import Provenance
from lagwire.core.rules import signs
from lagwire.engine.runner import Runner
from lagwire.formats.bnet import parse
from lagwire.methods.posterior import rules
from lagwire.methods.posterior.knowledge import gather
from lagwire.methods.posterior.problem import Problem
from lagwire.methods.posterior.settings import Settings
from tests.methods.boolean_data import coins, rules_of, transitions, wiring

MODEL = parse(
    """targets, factors
    A, !D
    B, A & !C
    C, (A & B) | (A & D) | (B & D)
    D, !E | (B & C)
    E, A
    """
)
STATES = np.arange(32)[:, None] >> np.arange(5) & 1


def on_edges(data, edges, inputs=None):
    """The network that `posterior` would give if it had found these edges."""
    data = data.with_design(inputs=inputs or ())
    job = lagwire.posterior.job(data, Provenance("posterior", {}, 0, ""), Runner(1))
    edges = pd.DataFrame(edges, columns=["source", "target", "sign", "score"]).fillna({"score": 1})
    links = {end: job.data.columns(edges[end]) for end in ("source", "target")}
    links |= {name: edges[name].to_numpy(float) for name in ("sign", "score")}
    links |= {"selected": links["score"] > 0.5, "lag": np.ones(len(edges))}
    model, details = rules.fit(Problem(job, gather(job, None), Settings()), [links])
    return job.network([links], model=model, details=details)


def slow_runs(series=100, points=8):
    """Levels that move a fifth of the way towards what their rule says."""
    random = np.random.default_rng(0)
    levels = [random.integers(2, size=(series, 5))]
    for _ in range(points - 1):
        levels.append(0.8 * levels[-1] + 0.2 * MODEL.step(levels[-1] > 0.5))
    values = np.stack(levels, axis=1).reshape(-1, 5) + random.normal(0, 0.03, (series * points, 5))
    return lagwire.TimeSeries(10 * values + 3, MODEL.variables, lengths=[points] * series)


def test_noisy_readings_give_the_true_rules():
    data = simulation.boolean(MODEL, series=40, points=5, noise=0.08).data
    network = lagwire.posterior(data)
    assert (network.model.step(STATES) == MODEL.step(STATES)).all()
    assert wiring(network.model.edges) == wiring(network.selected)


def test_slow_continuous_variables_give_the_rules_that_they_move_towards():
    network = on_edges(slow_runs(), MODEL.edges)
    assert (network.model.step(STATES) == MODEL.step(STATES)).all()
    assert list(network.details["thresholds"].values()) == pytest.approx([8] * 5, abs=1)
    assert (rules_of(network)["unchanged_accuracy"] > 0.8).all()


@pytest.mark.parametrize("scale", [1, 7.5])
@pytest.mark.parametrize("lengths", [[41, 41], [82]])
def test_held_out_accuracy_comes_from_rules_fitted_without_those_steps(scale, lengths):
    frame = coins("AB", 82)
    a, b = np.roll(frame.to_numpy(), 1, axis=0).T
    frame["T"] = np.where(np.arange(82) < 41, a & b, a | b)
    data = lagwire.TimeSeries(scale * frame.to_numpy(), "ABT", lengths=lengths)
    network = on_edges(data, [("A", "T", 1, 1), ("B", "T", 1, 1)])
    row = rules_of(network).loc["T"]
    later, on = data.pairs()[1], frame["T"].to_numpy()
    assert row["unchanged_accuracy"] == pytest.approx(np.mean(on[later] == on[later - 1]))
    predicted = network.model.step(frame.to_numpy()[later - 1])[:, 2]
    assert row["accuracy"] == pytest.approx(np.mean(predicted == on[later]))
    assert row["held_out_accuracy"] < row["accuracy"] - 0.05


def test_unseen_patterns_are_named_and_drawn_both_ways():
    before = coins("ABC", 120).query("not (A and B and not C)").reset_index(drop=True)
    after = pd.DataFrame({"T": (before["A"] | before["B"]) & before["C"]})
    network = lagwire.posterior(transitions(before.assign(T=False), after))
    assert rules_of(network).loc["T", "unseen"] == "A & B & !C"
    assert set(signs(network.model.rules["T"])) == set("ABC")
    drawn = np.array(
        [m.step([[1, 1, 0, 0], [1, 0, 1, 0]])[:, 3] for m in network.derive("models", count=400)]
    )
    assert 0 < drawn[:, 0].mean() < 0.5
    assert drawn[:, 1].mean() > 0.99


def test_variables_without_regulators_hold_unless_they_are_constant():
    columns = {
        "slow": [0, 0, 0, 0, 5, 5, 5, 5],
        "settles": [0, 5, 5, 5, 5, 5, 5, 5],
        "input": [0, 5, 5, 5, 5, 5, 5, 5],
        "high": [3] * 8,
        "zero": [0] * 8,
        "blank": [np.nan] * 8,
    }
    data = lagwire.TimeSeries(np.transpose(list(columns.values())), columns)
    network = on_edges(data, [], inputs=["input"])
    assert list(network.model.rules.values()) == ["slow", True, "input", True, False, False]
    assert list(network.details["rules"]["target"]) == list(columns)


def test_a_crowded_rule_takes_the_likeliest_regulators_and_says_so():
    data = lagwire.TimeSeries(np.random.default_rng(0).normal(size=(60, 7)), "ABCDEFT")
    edges = [(name, "T", -1, 0.6 + place / 20) for place, name in enumerate("ABCDEF")]
    network = on_edges(data, edges)
    assert signs(network.model.rules["T"]) == dict.fromkeys("BCDEF", -1)
    assert any("5 likeliest regulators of T" in note for note in network.notes)


def test_drawn_continuous_models_keep_probabilities_and_let_look_alikes_take_turns():
    values = np.random.default_rng(0).normal(size=(80, 4))
    values[:, 2] = values[:, 0] + 0.01 * values[:, 2]
    edges = [("A", "T", 1, 0.7), ("B", "T", 1, 0.5), ("C", "T", 1, 0.3)]
    network = on_edges(lagwire.TimeSeries(values, "ABCT"), edges)
    models = network.derive("models", count=300, seed=1)
    used = np.array([[name in signs(model.rules["T"]) for name in "ABC"] for model in models])
    assert used.mean(axis=0) == pytest.approx([0.7, 0.5, 0.3], abs=0.08)
    assert (used[:, 0] != used[:, 2]).all()
    assert network.derive("models", count=5, seed=1) == models[:5]


@pytest.mark.parametrize("values", [[[1, 0]] * 4, [[0, 1], [1, 1], [0, 1]], [[2, 3]] * 4])
def test_models_of_next_to_nothing(values):
    network = lagwire.posterior(lagwire.TimeSeries(values))
    assert len(network.derive("models", count=3)) == 3
    with pytest.raises(lagwire.InputError, match="count"):
        network.derive("models", count=0)
