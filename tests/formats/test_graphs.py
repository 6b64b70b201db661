from dataclasses import replace

import networkx as nx
import pytest

from lagwire import InputError
from tests.formats.samples import AWKWARD, network_of


@pytest.mark.parametrize("directed", [True, False])
def test_graphml_has_all_names_and_the_selected_edges(directed, tmp_path):
    network = network_of(AWKWARD, directed=directed)
    network.save(tmp_path / "n.graphml")
    graph = nx.read_graphml(tmp_path / "n.graphml")
    assert (list(graph), graph.is_directed(), graph.is_multigraph()) == (AWKWARD, directed, False)
    assert graph.number_of_edges() == len(network.selected) // (1 if directed else 2)
    for edge in network.selected.itertuples():
        about = graph.edges[edge.source, edge.target]
        assert (about["score"], about["sign"], about["lag"]) == (edge.score, edge.sign, edge.lag)


@pytest.mark.parametrize(
    ("directed", "expected"),
    [
        (True, "NF kB\tinhibits\tB\nB\tinhibits\tNF kB\nC\n"),
        (False, "NF kB\tnegative\tB\nC\n"),
    ],
)
def test_sif(directed, expected, tmp_path):
    network_of(["NF kB", "B", "C"], directed=directed).save(tmp_path / "n.sif")
    assert (tmp_path / "n.sif").read_text() == expected


def test_dot_quotes_names(tmp_path):
    network_of(['say "hi"', "end\\", "a&lt;"]).save(tmp_path / "n.dot")
    lines = (tmp_path / "n.dot").read_text().splitlines()
    assert lines[4] == '  "a&lt;" [label="a&amp;lt;"];'
    assert lines[5].startswith(r'  "say \"hi\"" -> "end\\" [arrowhead=tee, score="0.333')


@pytest.mark.parametrize("ending", [".graphml", ".sif", ".dot"])
@pytest.mark.parametrize("directed", [True, False])
def test_a_network_without_edges_keeps_its_variables(ending, directed, tmp_path):
    network = network_of(["NF kB", "B"], directed=directed)
    replace(network, edges=network.edges[:0]).save(tmp_path / f"n{ending}")
    assert "NF kB" in (tmp_path / f"n{ending}").read_text()


@pytest.mark.parametrize(("ending", "name"), [(".graphml", "bell\x07"), (".sif", "a\tb")])
def test_a_name_that_would_break_the_file_is_refused(ending, name, tmp_path):
    with pytest.raises(InputError, match="control character"):
        network_of([name, "B", "C"]).save(tmp_path / f"n{ending}")


def test_adjacency_has_sources_in_rows_in_the_order_of_the_data():
    network = network_of(["c", "a", "b"], scores=[6.0, 5, 4, 3, 2, 1])
    matrix = network.adjacency()
    assert list(matrix.index) == list(matrix.columns) == ["c", "a", "b"]
    assert matrix.to_numpy().tolist() == [[0, 6, 1], [5, 0, 4], [2, 3, 0]]
    signs = network.adjacency("sign", selected_only=True)
    assert signs.to_numpy().tolist() == [[0, -1, 0], [-1, 0, 0], [0, 0, 0]]
    assert network_of(["a", "b"]).adjacency(selected_only=True).to_numpy().tolist() == [[0, 0]] * 2


def test_networkx_graph_carries_the_columns():
    network = network_of(["c", "a", "b"])
    graph = network.to_networkx()
    assert (list(graph), list(graph.edges)) == (["c", "a", "b"], [("c", "a"), ("a", "c")])
    assert graph.edges["c", "a"]["sign"] == -1
    assert network.to_networkx(selected_only=False).number_of_edges() == 6
