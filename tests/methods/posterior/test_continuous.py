import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import InputError, TimeSeries, simulation


def pairs(edges):
    return set(zip(edges["source"], edges["target"], strict=True))


def noise(rows=200, columns=5, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def driven(strength=1.0, lag=1, rows=200):
    """A drives B; C, D and E are noise."""
    values = noise(rows)
    values[lag:, 1] += strength * values[:-lag, 0]
    return TimeSeries(values, "ABCDE", times=np.arange(rows) * 2.5)


def prior(*rows):
    return pd.DataFrame(rows, columns=["source", "target", "weight"])


@pytest.mark.parametrize(("strength", "lag"), [(1, 1), (-1, 2), (1, 3)])
def test_sign_and_delay_in_the_data_s_time(strength, lag):
    [edge] = lagwire.infer(driven(strength, lag)).selected.itertuples()
    assert (edge.source, edge.target, edge.sign, edge.lag) == ("A", "B", strength, lag * 2.5)


def test_max_lag_sets_how_far_back_it_looks():
    assert lagwire.infer(driven(lag=6), max_lag=2).selected.empty
    assert lagwire.infer(driven(lag=6), max_lag=8).selected["lag"].tolist() == [15]


def test_scores_are_probabilities_and_selection_is_over_a_half():
    edges = lagwire.infer(simulation.linear(variables=8, points=80).data).edges
    assert edges["score"].between(0, 1).all()
    assert edges["selected"].equals(edges["score"] > 0.5)


def test_units_do_not_matter():
    data = driven(0.3)
    rescaled = data.replace(values=data.values * [1e200, 1e-200, 1, 64, 1], times=data.times * 60)
    one, other = (lagwire.infer(each).adjacency() for each in (data, rescaled))
    np.testing.assert_allclose(one, other, atol=0.01)


def test_a_pure_product_is_found_and_has_no_sign():
    values = noise(columns=4)
    values[1:, 2] += 2 * values[:-1, 0] * values[:-1, 1]
    selected = lagwire.infer(TimeSeries(values, "ABCD")).selected
    assert pairs(selected) == {("A", "C"), ("B", "C")}
    assert (selected["sign"] == 0).all()


def test_a_fast_reaction_chain_comes_out_as_a_chain():
    data, truth = simulation.reactions(species=4, seed=7)
    assert lagwire.evaluate(lagwire.infer(data), truth, directed=False)["f1"] >= 0.8


def test_an_unrecorded_input_that_hits_several_variables_is_no_edge():
    time = np.tile(np.arange(30), 4)
    hits = np.repeat([[5, 5, 0, 0, 4], [0, 4, 0, -5, 0], [0, 0, 5, 5, 0], [-4, 0, 0, 0, 0]], 30, 0)
    data = TimeSeries(noise(120) + (time < 8)[:, None] * hits, lengths=[30] * 4)
    assert lagwire.infer(data).selected.empty


def test_shared_noise_is_no_edge():
    assert lagwire.infer(TimeSeries(noise() + 2 * noise(columns=1, seed=1))).selected.empty


@pytest.mark.parametrize(
    "shape",
    [
        lambda values: values,
        lambda values: values.cumsum(axis=0),
        lambda values: values + np.arange(80)[:, None] * values[0] / 5,
        np.exp,
    ],
)
def test_no_network_from_nothing(shape):
    network = lagwire.infer(TimeSeries(shape(noise(80, 20))))
    assert network.selected.empty
    assert network.notes[-1].startswith("No edge is selected: ")


def test_too_few_data_get_a_verdict():
    network = lagwire.infer(TimeSeries(noise(8, 30)))
    assert network.selected.empty
    assert "effects: with 7 time steps and 30 candidate regulators" in network.notes[0]


def test_uneven_times_are_used():
    rng = np.random.default_rng(0)
    times = np.append(0, rng.choice([1, 1, 1, 12], 200).cumsum())
    slow = noise(times[-1] + 1, 3)
    for time in range(1, len(slow)):
        slow[time] += 0.9 * slow[time - 1]
    data = TimeSeries(slow[times], times=times)
    timed, untimed = (
        lagwire.infer(each).details["targets"]["memory"]
        for each in (data, data.replace(times=None))
    )
    assert (timed == 0.9).all()
    assert (untimed < 0.9).all()


def test_gaps_in_every_row_lose_no_edge():
    values = driven().values.copy()
    values[np.arange(200), np.arange(200) % 5] = np.nan
    assert pairs(lagwire.infer(TimeSeries(values, "ABCDE")).selected) == {("A", "B")}


def test_twins_share_the_probability_and_are_named():
    values = driven().values.copy()
    values[:, 2] = 7 - 3 * values[:, 0]
    network = lagwire.infer(TimeSeries(values, "ABCDE"))
    assert network.adjacency().loc[["A", "C"], "B"].tolist() == pytest.approx([0.5, 0.5], abs=0.02)
    assert network.adjacency("sign").loc[["A", "C"], "B"].tolist() == [1, -1]
    assert network.selected.empty
    assert network.details["groups"] == [["A", "C"]]
    assert "cannot tell these apart" in network.notes[0]


def test_look_alikes_are_named_too():
    values = driven(0.5).values.copy()
    values[:, 2] = values[:, 0] + values[:, 2] / 200
    network = lagwire.infer(TimeSeries(values, "ABCDE"))
    assert network.adjacency().loc[["A", "C"], "B"].between(0.25, 0.75).all()
    assert network.details["groups"] == [["A", "C"]]


def test_inputs_are_never_targets():
    network = lagwire.infer(driven(), inputs=["B", "C"])
    assert set(network.edges["target"]) == {"A", "D", "E"}
    assert set(network.edges["source"]) == set("ABCDE")


def test_a_knock_out_is_not_evidence_against_its_regulator():
    values = driven(rows=240).values.copy()
    values[60:, 1] = noise(180, 1, seed=1)[:, 0] - values[59:-1, 0]
    data = TimeSeries(values, "ABCDE", lengths=[60, 180], series=["wild type", "ko"])
    assert lagwire.infer(data).adjacency("sign").loc["A", "B"] == -1
    known = lagwire.infer(data, knockouts=["ko=B"]).selected
    assert known[["source", "target", "sign"]].to_numpy().tolist() == [["A", "B", 1]]


def test_required_and_forbidden_edges():
    network = lagwire.infer(driven(), prior=prior(("A", "B", "forbidden"), ("C", "D", "required")))
    assert pairs(network.selected) == {("C", "D")}


def test_weights_multiply_the_odds():
    plain, favoured = (
        lagwire.infer(driven(), prior=given).adjacency().loc["C", "D"]
        for given in (None, prior(("C", "D", "2,5")))
    )
    assert favoured / (1 - favoured) == pytest.approx(2.5 * plain / (1 - plain), rel=0.25)


def test_max_regulators_bounds_the_selection():
    values = noise()
    values[1:, 4] += values[:-1, :3].sum(axis=1)
    assert len(lagwire.infer(values).selected) == 3
    network = lagwire.infer(values, max_regulators=2)
    assert (network.selected["target"] == "X5").sum() in (1, 2)
    assert network.adjacency().sum().max() <= 2.01


def test_screening_keeps_the_regulators():
    """There are 250 candidates, and each target searches only 160."""
    values = noise(60, 250)
    values[2:, 220:] += 2 * values[:-2, 60:90]
    network = lagwire.infer(values)
    assert pairs(network.selected) >= {(f"X{n + 61}", f"X{n + 221}") for n in range(30)}
    assert len(network.edges) == 250 * 249


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"knockouts": ["B"]}, "SERIES=VARIABLE"),
        ({"knockouts": ["9=B"]}, "no series '9'"),
        ({"knockouts": ["1=Z"]}, "no variable 'Z'"),
        ({"inputs": ["Z"]}, "None of the inputs"),
        ({"prior": pd.DataFrame({"a": [1]})}, "no list of edges"),
        ({"prior": prior(("A", "B", "maybe"))}, "Row 1 of the prior"),
        ({"prior": prior(("A", "B", 1), ("A", "B", 2))}, "two weights"),
        ({"prior": prior(("A", "B", "required")), "inputs": ["B"]}, "requires A -> B"),
        ({"prior": prior(*[(s, "B", "required") for s in "AC"]), "max_regulators": 1}, "Raise"),
    ],
)
def test_mistaken_knowledge_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        lagwire.infer(driven(), **options)


@pytest.mark.parametrize("seed", range(25))
def test_small_awkward_data_give_probabilities(seed):
    rng = np.random.default_rng(seed)
    lengths = [3, *rng.integers(1, 6, rng.integers(3))]
    values = rng.normal(size=(sum(lengths), rng.integers(1, 5))).round(rng.integers(2)) * 3
    values[rng.random(values.shape) < rng.choice([0, 0.5])] = np.nan
    times = rng.exponential(size=len(values)).cumsum() ** 3
    network = lagwire.infer(TimeSeries(values, times=times, lengths=lengths))
    assert network.edges["score"].between(0, 1).all()
