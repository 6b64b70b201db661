from dataclasses import replace

import numpy as np
import pytest

import lagwire
from tests.methods.boolean_data import coins, planted, rules_of, transitions, wiring


def selecting(data, chosen):
    network = lagwire.cst(data)
    pairs = zip(network.edges["source"], network.edges["target"], strict=True)
    return replace(network, edges=network.edges.assign(selected=[chosen(*pair) for pair in pairs]))


def test_the_true_edges_get_rules_that_fit_and_nothing_else_changes():
    data, truth = planted(0, variables=20)
    true = {edge[:2] for edge in wiring(truth)}
    network = selecting(data, lambda *pair: pair in true)
    fitted = lagwire.fit_rules(network)
    assert fitted.details["dynamics_accuracy"] == 1
    assert wiring(fitted.model.edges) == wiring(truth)
    assert fitted.model.variables == data.variables
    assert fitted.edges.equals(network.edges)
    assert fitted.provenance == network.provenance
    assert network.model is None


def test_an_undirected_edge_drives_the_end_that_it_predicts():
    now = coins("A", 50)
    network = selecting(transitions(now, {"T": ~now["A"]}), lambda *pair: pair == ("T", "A"))
    assert rules_of(lagwire.fit_rules(network)).loc["T", "rule"] in "01"
    assert rules_of(lagwire.fit_rules(replace(network, directed=False))).loc["T", "rule"] == "!A"


def test_of_very_many_regulators_the_useful_ones_are_kept():
    now = coins([f"G{number}" for number in range(150)], 120)
    data = transitions(now, {"T": now["G5"] | ~now["G70"]})
    fitted = lagwire.fit_rules(selecting(data, lambda source, target: target == "T" != source))
    assert rules_of(fitted).loc["T", "rule"] == "G5 | !G70"
    assert any("leave out 148 selected edges" in note for note in fitted.notes)


def test_a_rule_may_need_all_of_very_many_regulators():
    on = np.vstack([~np.eye(70, dtype=bool), np.ones((9, 70), dtype=bool)])
    now = {f"G{number}": column for number, column in enumerate(on.T)}
    network = selecting(transitions(now, {"T": on.all(axis=1)}), lambda s, t: t == "T" != s)
    assert len(lagwire.fit_rules(network).model.edges) == 70


def test_data_are_refused_in_place_of_a_network():
    with pytest.raises(lagwire.InputError, match="takes a network"):
        lagwire.fit_rules(planted(0, variables=5).data)


def test_the_command_writes_rules_for_a_method_without_any(cli, tmp_path):
    path = tmp_path / "model.bnet"
    done = cli("infer", "example:repressilator", "--method", "cst", "--rules", "-o", path)
    assert done.returncode == 0
    assert len(lagwire.read_model(path).edges)
