from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest

import lagwire
from lagwire import simulation
from lagwire.experiments.mibni_trials import by_gene, module


def test_each_genes_measures_count_its_own_regulators():
    data, truth = simulation.and_or(variables=5)
    network = lagwire.mibni(data)
    assert (by_gene(network, truth).drop(columns="in_degree") == 1).all(axis=None)
    all_into_one = network.edges.assign(selected=network.edges["target"] == "G1")
    genes = by_gene(replace(network, edges=all_into_one), truth)
    measures = ["in_degree", "precision", "recall", "structural"]
    assert list(genes.loc["G1", measures]) == pytest.approx([2, 2 / 5, 1, 2 / 5])
    assert list(genes.loc["G2", measures]) == pytest.approx([2, 0, 0, 3 / 5])


@pytest.mark.parametrize("genes", [5, 30])
def test_a_module_is_a_connected_part_with_all_its_edges(genes):
    small = pd.DataFrame({"source": ["a"], "target": ["b"], "sign": 1})
    reference = simulation.barabasi_albert(variables=60, points=2).truth
    part = nx.from_pandas_edgelist(module([small, reference], genes, seed=0))
    assert len(part) == genes
    assert nx.is_connected(part)
    assert len(part.edges) == len(nx.from_pandas_edgelist(reference).subgraph(part).edges)
