from functools import cache

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import TimeSeries, figures, simulation
from lagwire.methods.posterior import variant
from lagwire.methods.posterior.continuous.recurrence import Recurrence
from lagwire.methods.posterior.settings import Hyperparameters


def pairs(edges):
    return set(edges["source"] + edges["target"])


@cache
def chain():
    """A - B - C and D - E act within a step, under a programme that moves all twelve."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 12))
    for source, target, weight in ((0, 1, 1.5), (1, 2, 1), (3, 4, -1.5)):
        values[:, target] += weight * values[:, source]
    values += rng.normal(size=(200, 1)) * rng.uniform(0.5, 1, 12)
    return TimeSeries(values, list("ABCDEFGHIJKL"))


def test_pairs_without_evidence_of_direction_are_reported_once_and_as_no_arrow():
    network = lagwire.infer(chain())
    assert network.selected.empty
    found = network.undirected
    assert {"".join(sorted(pair)) for pair in pairs(found)} == {"AB", "BC", "DE"}
    assert len(found) == 3
    assert network.edges["undirected"].sum() == 6
    assert (found["score"] > 0.5).all()
    assert sorted(found["sign"]) == [-1, 1, 1]
    assert (found["lag"] == 0).all()
    assert "no direction" in network.notes[-1]
    texts = [text.get_text() for text in figures.network(network).axes[0].texts]
    assert {"vary together", "vary oppositely"} <= set(texts)
    assert "activates" not in texts


def test_a_list_of_regulators_an_input_or_a_prior_gives_the_direction():
    assert pairs(lagwire.infer(chain(), regulators=["B", "D", "F"]).selected) == {"BA", "BC", "DE"}
    assert pairs(lagwire.infer(chain(), inputs=["D"]).selected) == {"DE"}
    prior = pd.DataFrame({"source": ["D"], "target": ["E"], "weight": ["forbidden"]})
    assert pairs(lagwire.infer(chain(), prior=prior).selected) == {"ED"}


@pytest.mark.parametrize("known", ["regulators", "inputs"])
def test_a_lone_fast_effect_is_found_among_delayed_ones(known):
    data, truth = simulation.linear(variables=30, points=150, seed=1)
    values = data.values.copy()
    values[:, :2] = np.random.default_rng(0).normal(size=(150, 2)) @ [[1, 2], [0, 1]]
    names = [data.variables[0]] if known == "inputs" else [data.variables[0], *data.variables[2:]]
    found = lagwire.infer(data.replace(values=values), **{known: names}).selected
    assert data.variables[0] + data.variables[1] in pairs(found[found["lag"] == 0])
    assert len(pairs(found) & pairs(truth)) > 15


def test_a_lead_gives_the_direction():
    """Each odd variable is its neighbour a third of a step ago, plus noise."""
    rng = np.random.default_rng(0)
    fine = rng.normal(size=(900, 8))
    fine = np.asarray(pd.DataFrame(fine).ewm(alpha=0.2).mean()).copy()
    fine[1:, 1::2] = fine[:-1, ::2] + 0.3 * fine[1:, 1::2]
    network = lagwire.infer(TimeSeries(fine[::3], list("AaBbCcDd")))
    assert pairs(network.findings) == pairs(network.selected) == {"Aa", "Bb", "Cc", "Dd"}


def test_targets_speak_for_the_regulator_of_their_fellows():
    data, truth = simulation.cultures(variables=150, regulators=0.1, seed=7)
    network = lagwire.infer(data, regulators=data.variables[:15])
    scores = lagwire.evaluate(network, truth)
    alone = variant(Hyperparameters(regulon_passes=0))(data, regulators=data.variables[:15])
    assert scores["aupr"] > lagwire.evaluate(alone, truth)["aupr"] + 0.03 > 0.45
    assert scores["precision"] > 0.8
    assert scores["recall"] > 0.2
    assert network.details["validation"]["fast_effects"] > 0.9
    assert any("faster than the sampling" in note for note in network.notes)


@pytest.mark.parametrize(
    ("counts", "low", "high"),
    [
        ((0, 0, 0), 0.99, 1),
        ((14, 0, 0), 0.9, 1),
        ((600, 150, 2), 0.99, 1),
        ((600, 150, 140), 0, 0.01),
    ],
)
def test_only_many_failures_beyond_chance_cost_trust(counts, low, high):
    assert low <= Recurrence(*counts).trust(Hyperparameters()) <= high


def test_edges_that_hold_in_one_half_only_are_not_selected():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(160, 120))
    for rows, shift in ((slice(0, 79), 0), (slice(80, 159), 7)):
        values[1:][rows, 60:] += 2 * np.roll(values[rows, :60], shift, axis=1)
    network = lagwire.infer(TimeSeries(values))
    assert network.selected.empty
    assert network.details["validation"]["delayed_found"] > 100
    assert "does not hold in the other" in network.notes[-1]


def test_effects_have_their_size_and_an_interval_that_covers_it():
    rng = np.random.default_rng(0)
    values, weights = rng.normal(size=(200, 20)), np.linspace(0.6, 1.5, 10) * np.tile([1, -1], 5)
    values[1:, 10:] += weights * values[:-1, :10]
    names = [f"V{number:02}" for number in range(20)]
    edges = lagwire.infer(TimeSeries(values, names)).selected.sort_values("source")
    true = weights * values[:, :10].std(axis=0) / values[:, 10:].std(axis=0)
    assert list(edges["target"]) == names[10:]
    assert ((edges["effect_low"] < true) & (true < edges["effect_high"])).sum() >= 8
    assert (edges["effect_high"] - edges["effect_low"]).max() < 0.35
    assert (edges["sign_probability"] > 0.99).all()


def test_a_note_says_when_delayed_effects_are_discounted():
    def is_said(data):
        return any("may only stand in" in note for note in lagwire.infer(data).notes)

    assert is_said(simulation.cultures(variables=60, series=30, fast=0.6).data)
    assert not is_said(simulation.linear(variables=10).data)
