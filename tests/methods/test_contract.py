"""What every method must do, at its defaults, on continuous and on 0/1 data."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import TimeSeries, methods
from lagwire.core.network import EDGE_COLUMNS

PLANTED = pd.DataFrame({"source": ["m", "b", "q"], "target": ["c", "x", "a"], "sign": [1, -1, 1]})
NAMES = [*PLANTED["source"], *PLANTED["target"], "lone", "other"]
STEP = 5


@pytest.fixture(params=methods.NAMES)
def name(request):
    return request.param


@pytest.fixture(params=["continuous", "binary"])
def kind(request):
    return request.param


@cache
def planted(kind, series=4, points=100):
    """Each target repeats its slow source one step later, so methods without lags see it too."""
    generator = np.random.default_rng(0)
    slow = generator.normal(size=(points + 1, series, 5))
    for time in range(1, points + 1):
        slow[time] = 0.8 * slow[time - 1] + 0.6 * slow[time]
    driven = slow[:-1, :, :3] * PLANTED["sign"].to_numpy()
    driven += generator.normal(0, 0.1, driven.shape)
    values = np.dstack([slow[1:, :, :3], driven, slow[1:, :, 3:]]).swapaxes(0, 1).reshape(-1, 8)
    return TimeSeries(
        values > 0 if kind == "binary" else values,
        NAMES,
        times=np.tile(np.arange(points) * STEP, series),
        lengths=[points] * series,
    )


@cache
def result(name, kind):
    return lagwire.infer(planted(kind), name, jobs=1)


def assert_finds_the_planted_edges(network):
    assert lagwire.evaluate(network, PLANTED, directed=False)["aupr"] == 1
    assert lagwire.evaluate(network, PLANTED)["recall"] == 1
    assert np.isfinite(network.edges["score"]).all()


def test_planted_edges_are_found(name, kind):
    network = result(name, kind)
    assert_finds_the_planted_edges(network)
    found = network.selected.merge(PLANTED, on=["source", "target"], suffixes=("", "_true"))
    assert (found["sign"] != -found["sign_true"]).all()
    assert set(found["lag"]) <= {0, STEP}


def test_a_method_with_direction_prefers_the_true_one(name, kind):
    network = result(name, kind)
    scores, selected = network.adjacency(), network.adjacency("selected")
    if not network.directed:
        assert scores.equals(scores.T)
        assert selected.equals(selected.T)
        return
    for source, target, _ in PLANTED.itertuples(index=False):
        forward = selected.loc[source, target], scores.loc[source, target]
        backward = selected.loc[target, source], scores.loc[target, source]
        # Without lags, nothing in a lone pair shows which is the source.
        assert forward > backward if network.edges["lag"].any() else forward >= backward


def test_the_edge_table_has_its_form(name, kind):
    network = result(name, kind)
    edges = network.edges
    assert tuple(edges)[:6] == EDGE_COLUMNS
    assert [edges[column].dtype.kind for column in EDGE_COLUMNS[2:]] == list("fbif")
    assert edges["score"].is_monotonic_decreasing
    assert not edges.duplicated(["source", "target"]).any()
    assert (edges["source"] != edges["target"]).sum() == len(NAMES) * (len(NAMES) - 1)
    assert set(edges["sign"]) <= {-1, 0, 1}
    assert (edges["lag"] >= 0).all()
    assert network.variables == tuple(NAMES)
    assert network.provenance.method == name
    assert (network.model is not None) == methods.get(name).record.gives_rules


def test_column_order_and_threads_change_nothing(name, kind):
    again = lagwire.infer(planted(kind).select(NAMES[::-1]), name, jobs=3)
    pd.testing.assert_frame_equal(again.edges, result(name, kind).edges, check_exact=True)


def test_a_saved_result_loads_unchanged(name, tmp_path):
    network = result(name, "continuous")
    network.save(tmp_path / "result.json")
    loaded = lagwire.load(tmp_path / "result.json")
    pd.testing.assert_frame_equal(loaded.edges, network.edges, check_exact=True)
    assert loaded.model == network.model


def test_gaps_hide_no_planted_edge(name, kind):
    data = planted(kind)
    missing = np.random.default_rng(1).random(data.values.shape) < 0.1
    missing[40:60] = missing[:100, 0] = True
    gappy = data.replace(values=np.where(missing, np.nan, data.values))
    assert_finds_the_planted_edges(lagwire.infer(gappy, name))


def test_constant_and_empty_variables_get_no_edges(name, kind):
    data, idle = planted(kind), {"flat": 1, "level": 1, "empty": np.nan}
    values = np.c_[data.values, np.tile(list(idle.values()), (len(data.values), 1))]
    network = lagwire.infer(data.replace(values=values, variables=[*NAMES, *idle]), name)
    assert_finds_the_planted_edges(network)
    assert not network.selected[["source", "target"]].isin(list(idle)).any(axis=None)
    assert any("flat" in note for note in network.notes)


def test_only_constants_give_an_empty_network_and_the_reason(name):
    network = lagwire.infer(TimeSeries(np.ones((30, 3))), name)
    assert network.selected.empty
    assert any("No edge is selected" in note for note in network.notes)


def test_nothing_is_learnt_across_the_joins_between_series(name, kind):
    data = planted(kind, series=150, points=3)
    runs = data.values.reshape(150, 3, -1).copy()
    # Each series of `other` starts where `lone` ended in the series before.
    runs[1:, 0, NAMES.index("other")] = runs[:-1, -1, NAMES.index("lone")]
    in_order, reversed_order = (
        lagwire.infer(data.replace(values=order.reshape(450, -1)), name)
        for order in (runs, runs[::-1])
    )
    assert_finds_the_planted_edges(in_order)
    scores, expected = in_order.adjacency(), reversed_order.adjacency()
    assert scores.loc["lone", "other"] == pytest.approx(
        expected.loc["lone", "other"], abs=0.02 * expected.max(axis=None)
    )


def test_only_the_listed_regulators_are_sources(name, kind):
    network = lagwire.infer(planted(kind), name, regulators=["m", "b", "lone"])
    edges = network.edges[network.edges["source"] != network.edges["target"]]
    assert set(edges["source"]) == {"m", "b", "lone"}
    assert lagwire.evaluate(network, PLANTED[:2])["recall"] == 1
