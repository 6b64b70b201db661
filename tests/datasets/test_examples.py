import pandas as pd
import pytest

import lagwire
from lagwire import datasets
from lagwire.datasets.examples import EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_always_the_same_and_has_a_truth(name):
    dataset = datasets.load(name)
    assert lagwire.example(name) == dataset.data
    assert set(dataset.truth[["source", "target"]].stack()) == set(dataset.data.variables)
    assert dataset.data.is_binary == (dataset.model is not None)
    assert "simulated, not measured" in lagwire.read(f"example:{name}").notes[0]


@pytest.mark.parametrize(("yeast", "edges"), [("fission_yeast", 23), ("budding_yeast", 29)])
def test_the_rules_use_all_the_published_wiring(yeast, edges):
    dataset = datasets.load(yeast)
    result = lagwire.evaluate(dataset.model, dataset.truth)
    assert result.counts[:3] == (edges, 0, 0)
    assert result["sign_accuracy"] == 1


@pytest.mark.parametrize("yeast", ["fission_yeast", "budding_yeast"])
def test_the_trajectories_are_the_published_ones(public_data, yeast):
    dataset = datasets.load(f"{yeast}_trajectory")
    states = pd.read_csv(public_data / f"cell_cycle/{yeast}_states.tsv", sep="\t", index_col=0)
    assert (dataset.data.select(list(states)).values == states.to_numpy()).all()
    result = lagwire.evaluate(dataset.truth, public_data / f"cell_cycle/{yeast}_edges.tsv")
    assert result["f1"] == result["sign_accuracy"] == 1


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(lagwire.InputError, match="Did you mean 'repressilator'"):
        lagwire.example("represilator")
