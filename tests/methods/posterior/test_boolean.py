import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import simulation
from lagwire.formats.bnet import parse
from lagwire.methods.posterior import variant
from lagwire.methods.posterior.binary import chains as boolean_chains
from lagwire.methods.posterior.settings import Budget
from tests.methods.boolean_data import coins, planted, transitions, wiring

# Nested rules, a majority, XOR, a self-edge and an input.
MODEL = parse(
    """targets, factors
    A, !E
    B, A & !C
    C, (A & !D) | (!A & D)
    D, (B & C) | (B & F) | (C & F)
    E, !G & (E | C)
    F, !D | I
    G, E & A
    I, I
    """
)


def runs(**options):
    return simulation.boolean(MODEL, **{"series": 50, "points": 5, **options}).data


def score(network, source, target):
    return network.adjacency().loc[source, target]


def between(network):
    return network.selected.query("source != target")


@pytest.mark.parametrize("noise", [0, 0.05])
def test_finds_edges_signs_and_the_rate_of_flips(noise):
    network = lagwire.posterior(runs(noise=noise))
    assert wiring(network.selected) == wiring(MODEL.edges)
    assert network.details["flip_rate"] == pytest.approx(noise, abs=0.015)
    assert network.details["hold_rate"] < 0.05
    assert network.edges["score"].between(0, 1).all()


def test_asynchronous_runs_give_no_false_self_edges():
    network = lagwire.posterior(runs(update="asynchronous", points=20))
    assert wiring(between(network)) == wiring(MODEL.edges.query("source != target"))
    assert set(network.selected.query("source == target")["source"]) <= {"E", "I"}
    assert network.details["hold_rate"] > 0.5


def test_long_noisy_data_give_no_stand_ins_for_misread_regulators():
    network = lagwire.posterior(runs(series=400, points=10, noise=0.05))
    assert wiring(network.selected) == wiring(MODEL.edges)


def test_gaps_in_most_rows_cost_no_edge():
    data = runs()
    blank = np.random.default_rng(0).random(data.values.shape) < 0.2
    network = lagwire.posterior(data.replace(values=np.where(blank, np.nan, data.values)))
    assert wiring(network.selected) == wiring(MODEL.edges)


@pytest.mark.parametrize("kind", ["coins", "ten points", "sticky", "walks"])
def test_no_network_from_nothing(kind):
    random = np.random.default_rng(0)
    draws = random.random((100, 100))
    values = {
        "coins": draws < 0.5,
        "ten points": draws[:10] < 0.5,
        "sticky": np.cumsum(draws < random.random(100) / 2, axis=0) % 2,
        "walks": np.cumsum(draws - 0.5, axis=0) > 0,
    }[kind]
    assert len(between(lagwire.posterior(lagwire.TimeSeries(values)))) <= 2


def test_two_short_series_of_coin_flips_are_seldom_linked():
    tables = [coins("AB", 6, seed).astype(int) for seed in range(10)]
    # One pair in sixteen matches at all five steps by chance.
    assert sum(len(between(lagwire.posterior(table))) for table in tables) <= 3


def test_identical_variables_share_the_probability():
    data = runs(noise=0.03)
    values = np.c_[data.values, data.values[:, 0]]
    network = lagwire.posterior(data.replace(values=values, variables=[*data.variables, "A2"]))
    assert score(network, "A", "B") == pytest.approx(0.5, abs=0.02)
    assert score(network, "A2", "B") == pytest.approx(score(network, "A", "B"))
    assert network.model.rules["B"] == MODEL.rules["B"]
    for model in network.derive("models", count=10, seed=0):
        assert model.edges.query("target == 'B'")["source"].isin(["A", "A2"]).sum() == 1


def test_longer_lags_on_request():
    frame = coins("ABC", 150)
    frame["T"] = np.roll(frame["A"], 3) & ~np.roll(frame["B"], 1)
    data = lagwire.TimeSeries(frame.to_numpy(), frame.columns, times=10 * np.arange(150))
    network = lagwire.posterior(data, max_lag=3)
    found = network.selected[["source", "target", "sign", "lag"]].to_numpy().tolist()
    assert sorted(found) == [["A", "T", 1, 30], ["B", "T", -1, 10]]
    assert network.details["rules"].set_index("target").loc["T", "accuracy"] == 1
    assert any("one step back" in note for note in network.notes)


def test_a_skipped_time_point_is_no_step():
    frame = coins("AB", 120)
    frame["T"] = np.roll(frame["A"], 1)
    kept = np.flatnonzero(np.arange(120) % 6 != 3)
    network = lagwire.posterior(lagwire.TimeSeries(frame.to_numpy()[kept], "ABT", times=kept))
    assert wiring(network.selected) == {("A", "T", 1)}
    assert network.details["rules"].set_index("target").loc["T", "accuracy"] == 1


@pytest.mark.parametrize("max_lag", [1, 2])
def test_prior_knowledge_is_obeyed(max_lag):
    prior = pd.DataFrame(
        {"source": ["G", "A"], "target": ["A", "B"], "weight": ["required", "forbidden"]}
    )
    network = lagwire.posterior(
        runs(), prior=prior, inputs=["F"], max_regulators=2, max_lag=max_lag
    )
    assert score(network, "G", "A") == 1
    assert network.edges.query("target == 'F' or (source == 'A' and target == 'B')").empty
    assert network.adjacency().sum().max() <= 2 + 1e-6
    assert network.model.rules["F"] == "F"
    assert set(network.model.edges.query("target == 'A'")["source"]) == {"E", "G"}


def test_a_knocked_out_variable_is_not_blamed_on_its_rule():
    before = coins("AB", 60)
    after = pd.DataFrame({"T": before["A"] & (before.index >= 40)})
    data = transitions(before.assign(T=False), after)
    network = lagwire.posterior(data, knockouts=[f"{name}=T" for name in data.series[:40]])
    assert wiring(network.selected) == {("A", "T", 1)}
    assert network.details["rules"].set_index("target").loc["T", "accuracy"] == 1


def test_too_many_required_regulators_are_refused():
    names = list("ABCDEFGHI")
    prior = pd.DataFrame({"source": names, "target": "T", "weight": "required"})
    with pytest.raises(lagwire.InputError, match="takes 8 at most"):
        lagwire.posterior(coins([*names, "T"], 20).astype(int), prior=prior)


def test_many_variables_are_screened_first():
    quick = variant(budget=Budget(ordinary_chains=(2, 24)))
    data, truth = planted(0, variables=140)
    found, true = wiring(quick(data).selected), wiring(truth)
    assert 2 * len(found & true) / (len(found) + len(true)) > 0.9


def test_the_seed_decides_and_threads_and_checkpoints_do_not(monkeypatch, tmp_path):
    monkeypatch.setattr(boolean_chains, "_SECONDS_PER_STAGE", 0.005)
    data = runs(series=10, noise=0.05)
    first = lagwire.posterior(data, jobs=1, checkpoint=tmp_path)
    for chunk in tmp_path.glob("stage[2-9]*"):
        chunk.unlink()
    for again in lagwire.posterior(data, jobs=3), lagwire.posterior(data, checkpoint=tmp_path):
        pd.testing.assert_frame_equal(again.edges, first.edges, check_exact=True)
        assert again.model == first.model
    assert not lagwire.posterior(data, seed=1).edges.equals(first.edges)


def test_mirrored_sources_get_equal_shares_and_opposite_signs():
    values = np.random.default_rng(0).integers(2, size=(80, 4))
    values[1:, 1], values[:, 2] = values[:-1, 0], 1 - values[:, 0]
    network = lagwire.infer(lagwire.TimeSeries(values, "ABCD"))
    shares = network.adjacency().loc[["A", "C"], "B"]
    assert shares.tolist() == pytest.approx([0.5, 0.5], abs=0.02)
    assert network.adjacency("sign").loc[["A", "C"], "B"].tolist() == [1, -1]
    assert network.details["groups"] == [["A", "C"]]
    for model in [network.model, *network.derive("models", count=20)]:
        assert np.mean(model.step(values[:-1])[:, 1] == values[1:, 1]) > 0.95
