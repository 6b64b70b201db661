from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import simulation
from lagwire.methods.posterior import variant
from lagwire.methods.posterior.settings import Budget, Effort

QUICK = variant(budget=Budget(efforts=(Effort(np.inf, (1, 1), (20, 20)),)))


@cache
def genome():
    """Half the genes have no regulator. The prior knows nothing of every third gene."""
    data, truth = simulation.cultures(
        variables=300, regulators=0.03, unregulated=0.5, hidden_activity=0.8, seed=2
    )
    held = list(data.variables[9::3])
    return data, truth[truth["target"].isin(held)], truth[~truth["target"].isin(held)], held


def held_out(network):
    _, truth, _, held = genome()
    edges = network.edges[network.edges["target"].isin(held)]
    return edges, lagwire.evaluate(edges[edges["source"].isin(truth["source"])], truth)["aupr"]


@pytest.mark.parametrize("measured", [True, False])
def test_known_targets_find_new_ones_even_of_a_regulator_that_was_not_measured(measured, tmp_path):
    data, truth, prior, _ = genome()
    regulators = data.variables[:9]
    data = data if measured else data.select(data.variables[9:])
    network = QUICK(data, prior=prior, regulators=None if not measured else regulators)
    edges, aupr = held_out(network)
    assert aupr > 0.75
    new = edges[edges["selected"]]
    assert set(new["basis"]) == {"new"}
    assert (~new["target"].isin(truth["target"])).sum() <= 3
    right = new.merge(truth, on=["source", "target"])
    assert (right["sign_x"] == right["sign_y"]).mean() > 0.9
    assert network.details["prior_trust"] > 0.8
    network.save(tmp_path / "saved.json")
    assert lagwire.load(tmp_path / "saved.json").edges.equals(network.edges)


def test_listed_edges_that_the_data_contradict_fall():
    data, _, prior, _ = genome()
    rng = np.random.default_rng(0)
    wrong = prior.assign(target=rng.choice(data.variables[10::3], len(prior)))
    wrong = wrong[
        ~wrong.set_index(["source", "target"]).index.isin(
            prior.set_index(["source", "target"]).index
        )
    ]
    network = QUICK(data, prior=pd.concat([prior, wrong]), regulators=data.variables[:9])
    right, false = (network.edges.merge(each[["source", "target"]]) for each in (prior, wrong))
    assert set(false["basis"]) == {"known"}
    assert false["selected"].mean() < 0.35 < 0.7 < right["selected"].mean()
    assert network.details["prior_trust"] == pytest.approx(0.5, abs=0.15)


def test_a_prior_that_does_not_fit_is_not_used():
    data, _, prior, _ = genome()
    shuffled = prior.assign(target=np.random.default_rng(0).choice(data.variables[9:], len(prior)))
    given, plain = (
        QUICK(data, prior=each, regulators=data.variables[:9]) for each in (shuffled, None)
    )
    assert any("does not fit" in note for note in given.notes)
    assert given.adjacency().equals(plain.adjacency())


@pytest.mark.parametrize("form", ["list", "signed", "matrix", "gmt", "graph", "other case"])
def test_every_form_of_a_prior_lists_the_same_edges(form, tmp_path):
    path, pairs = tmp_path / "prior.txt", [("lacI", "tetR"), ("tetR", "cI")]
    texts = {
        "list": "source,target\nlacI,tetR\ntetR,cI\nnone,such\n",
        "signed": "source\ttarget\tweight\nlacI\ttetR\t-1\ntetR\tcI\t1\n",
        "matrix": "source/target,lacI,tetR,cI\nlacI,0,0.3,0\ntetR,0,0,2\ncI,0,0,0\n",
        "gmt": "lacI\tx\ttetR\ntetR\tx\tcI\n",
        "other case": "source,target\nLACI,TETR\nTETR,CI\n",
    }
    path = path.with_suffix(".gmt") if form == "gmt" else path
    path.write_text(texts.get(form, ""))
    network = QUICK("example:repressilator", prior=nx.DiGraph(pairs) if form == "graph" else path)
    known = network.edges[network.edges["basis"] == "known"]
    assert sorted(zip(known["source"], known["target"], strict=True)) == pairs
    if form == "list":
        assert "5 names, 3 are in the data. Left out: 1 edge, with none, such" in network.notes[0]


def test_a_required_edge_on_noise_is_marked_as_assumed_and_has_no_sign():
    noise = lagwire.TimeSeries(np.random.default_rng(0).normal(size=(40, 3)), list("ABC"))
    prior = pd.DataFrame({"source": ["A"], "target": ["B"], "weight": ["required"]})
    [edge] = QUICK(noise, prior=prior).selected.itertuples()
    assert (edge.basis, edge.sign) == ("assumed", 0)


def test_known_edges_help_in_on_off_data():
    data, truth = simulation.and_or(variables=12, series=5, points=5, noise=0.1, seed=0)
    plain, helped = (lagwire.infer(data, prior=prior) for prior in (None, truth))
    assert (
        lagwire.evaluate(helped, truth)["recall"] > lagwire.evaluate(plain, truth)["recall"] + 0.1
    )
