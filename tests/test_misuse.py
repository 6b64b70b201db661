"""A wrong kind of argument in Python gets advice, not a traceback from deep inside."""

import pytest

import lagwire
from lagwire import InputError, figures
from lagwire.formats import save_model

DATA = lagwire.example("repressilator")


@pytest.fixture(scope="module")
def network():
    return lagwire.fit_rules(lagwire.mider(DATA))


@pytest.mark.parametrize(
    ("misuse", "advice"),
    [
        (lambda _: lagwire.mider(DATA, 3), "by its name"),
        (lambda _: lagwire.infer(DATA, lagwire.clr), "name as text"),
        (lambda _: lagwire.clr(DATA, regulators=3), "list of names"),
        (lambda _: lagwire.clr(DATA, checkpoint=3), "Give a path"),
        (lambda _: lagwire.example(3), "no data set 3"),
        (lambda _: figures.against_reference(DATA, None), "takes a network"),
        (lambda network: network.save(None), "Give a path"),
        (lambda network: network.adjacency("scores"), "Did you mean 'score'"),
        (lambda network: network.adjacency("source"), "no column of numbers"),
        (lambda network: network.derive("information"), "missing.*'variable'"),
        (lagwire.load, "Give a path"),
        (lagwire.read_model, "Give a path"),
        (figures.precision_recall, "Give a dict"),
    ],
)
def test_a_wrong_argument_is_refused_with_advice(network, misuse, advice):
    with pytest.raises(InputError, match=advice):
        misuse(network)


@pytest.mark.parametrize(
    "function",
    [
        lagwire.stability,
        lagwire.fit_rules,
        figures.network,
        figures.distance_map,
        figures.information_heatmap,
        figures.information_surface,
        figures.predicted_states,
        figures.series,
    ],
)
def test_data_are_not_taken_for_a_network(function):
    with pytest.raises(InputError, match="takes a network, not the TimeSeries"):
        function(DATA)


def test_a_network_stands_for_its_model(network, tmp_path):
    save_model(network, tmp_path / "model.bnet")
    assert lagwire.read_model(tmp_path / "model.bnet") == network.model
