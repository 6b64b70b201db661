import numpy as np
import pandas as pd
import pytest

import lagwire
from tests.methods.boolean_data import coins, f1, planted, rules_of, transitions, wiring


@pytest.mark.parametrize("seed", range(3))
def test_planted_rules_are_found_with_their_signs(seed):
    data, truth = planted(seed)
    network = lagwire.mibni(data)
    assert f1(network, truth) >= 0.95
    assert wiring(network.selected) == wiring(network.model.edges)
    assert network.details["dynamics_accuracy"] > 0.99
    assert network.details["shuffled_accuracy"] < 0.9
    assert not any("chance" in note for note in network.notes)


def test_swapping_improves_the_fit():
    data, _ = planted(0)
    with_swaps, without = (rules_of(lagwire.mibni(data, swap=swap)) for swap in (True, False))
    assert (with_swaps["accuracy"] >= without["accuracy"]).all()
    assert with_swaps["accuracy"].mean() > without["accuracy"].mean()


def test_planted_rules_survive_gaps():
    data, truth = planted(0)
    gaps = np.random.default_rng(0).random(data.values.shape) < 0.1
    assert f1(lagwire.mibni(data.replace(values=np.where(gaps, np.nan, data.values))), truth) > 0.9


@pytest.mark.parametrize("method", ["mibni", "bestfit", "reveal", "bibn", "relnet", "cst"])
def test_a_perfect_fit_on_few_pairs_loses_to_a_good_fit_on_all(method):
    now = coins("A", 200)
    target = now["A"] ^ (now.index % 10 == 0)
    now["gappy"] = target.where(now.index < 12)
    edges = lagwire.infer(transitions(now, {"T": target}), method).edges
    assert edges.loc[0, ["source", "target", "selected"]].tolist() == ["A", "T", True]


@pytest.mark.parametrize("method", ["mibni", "bestfit"])
def test_being_missing_where_a_rule_fails_makes_no_regulator(method):
    now = coins("A", 200)
    wrong = now["A"] & (now.index % 5 == 0)
    now["gappy"] = (now["A"] | (now.index % 2 == 0)).where(~wrong)
    network = lagwire.infer(transitions(now, {"T": now["A"] & ~wrong}), method)
    assert rules_of(network).loc["T", "rule"] == "A"
    assert rules_of(network).loc["T", "accuracy"] == pytest.approx(1 - wrong.mean())


def test_noise_scores_what_its_shuffles_do():
    network = lagwire.mibni(coins(range(40), 80).to_numpy(float))
    details = network.details
    assert "no better than chance" in network.notes[0]
    assert details["dynamics_accuracy"] > 0.65
    assert details["shuffled_accuracy"] == pytest.approx(details["dynamics_accuracy"], abs=0.015)


def test_accuracy_is_that_of_the_model_on_the_binarised_data():
    data = lagwire.example("repressilator")
    network = lagwire.mibni(data, max_regulators=2)
    states = data.values > list(network.details["thresholds"].values())
    earlier, later = data.pairs(1)
    right = network.model.step(states[earlier]) == states[later]
    assert rules_of(network)["accuracy"].tolist() == pytest.approx(right.mean(axis=0))
    assert network.selected["target"].value_counts().max() <= 2


def test_all_pairs_are_ranked_with_the_rules_inputs_first_by_what_rests_on_them():
    now = coins("ABC", 400)
    now["B"] |= now.index % 4 > 0
    edges = lagwire.mibni(transitions(now, {"T": now["A"] & now["B"]})).edges
    assert len(edges) == 16
    assert edges["source"][:2].tolist() == ["A", "B"]
    assert edges["selected"].tolist() == [True] * 2 + [False] * 14
    assert edges["score"][1] == pytest.approx(1 + (now["A"] & ~now["B"]).mean(), abs=1 / 400)


def test_constants_keep_their_values():
    columns = {"on": [1] * 4, "off": [0] * 4, "start": [0, 1, 1, 1], "once": [1] + [np.nan] * 3}
    network = lagwire.mibni(lagwire.TimeSeries(pd.DataFrame(columns).to_numpy(), columns))
    assert dict(network.model.rules) == {"on": True, "off": False, "start": True, "once": True}
    assert network.selected.empty


def test_no_edges_where_no_rule_beats_a_constant():
    now = pd.DataFrame({"A": [0, 1] * 6})
    assert lagwire.mibni(transitions(now, {"T": [0, 0] + [1] * 10})).model.rules["T"] is True


def test_fission_yeast_through_the_command(cli, public_data, tmp_path):
    states = public_data / "cell_cycle/fission_yeast_states.tsv"
    done = cli("infer", states, "--method", "mibni", "-o", tmp_path / "model.bnet")
    assert done.returncode == 0
    model, values = lagwire.read_model(tmp_path / "model.bnet"), lagwire.read(states).values
    assert (model.step(values[:-1]) == values[1:]).all()
    true = wiring(pd.read_csv(public_data / "cell_cycle/fission_yeast_edges.tsv", sep="\t"))
    assert (len(wiring(model.edges) & true), len(model.edges)) == (11, 13)
