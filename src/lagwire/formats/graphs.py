"""The selected edges as a graph for Cytoscape, Gephi or Graphviz."""

import re
from pathlib import Path

import pandas as pd

from lagwire.core.network import Network, once_each
from lagwire.errors import InputError
from lagwire.formats.markup import FORBIDDEN

_INTERACTIONS = {1: "activates", -1: "inhibits", 0: "regulates"}
_UNDIRECTED_INTERACTIONS = {1: "positive", -1: "negative", 0: "associated"}
_ARROWS = {1: "normal", -1: "tee", 0: "odot"}


def write_graphml(network: Network, path: Path) -> None:
    import networkx as nx

    _refuse_names(network, FORBIDDEN, path)
    graph: nx.Graph[str] = nx.DiGraph() if network.directed else nx.Graph()
    graph.add_nodes_from((name, {"name": name, "label": name}) for name in network.variables)
    for edge in _links(network).to_dict("records"):
        ends = edge.pop("source"), edge.pop("target")
        graph.add_edge(*ends, **{str(key): cell for key, cell in edge.items() if pd.notna(cell)})
    nx.write_graphml_xml(graph, path, named_key_ids=True)


def write_sif(network: Network, path: Path) -> None:
    _refuse_names(network, re.compile(r"[\t\r\n]"), path)
    links = _links(network)
    lines = list(links["source"] + "\t" + links["interaction"] + "\t" + links["target"])
    linked = {*links["source"], *links["target"]}
    # In a file without any tab, Cytoscape would split the names at their spaces.
    end = "" if lines else "\t"
    lines += [name + end for name in network.variables if name not in linked]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def write_dot(network: Network, path: Path) -> None:
    kind, joint = ("digraph", "->") if network.directed else ("graph", "--")
    lines = [f"{kind} network {{", "  node [shape=box, style=rounded];"]
    for name in network.variables:
        # Graphviz reads `&lt;` in a label as `<`.
        label = f" [label={_quoted(name.replace('&', '&amp;'))}]" if "&" in name else ""
        lines.append(f"  {_quoted(name)}{label};")
    columns = _links(network)[["source", "target", "score", "sign", "lag"]]
    for source, target, score, sign, lag in columns.itertuples(index=False):
        about = f'arrowhead={_ARROWS[sign]}, score="{score}", sign={sign}, lag="{lag}"'
        lines.append(f"  {_quoted(source)} {joint} {_quoted(target)} [{about}];")
    path.write_text("\n".join([*lines, "}\n"]), encoding="utf-8", newline="\n")


def _links(network: Network) -> pd.DataFrame:
    """The selected edges with a word for their sign. Without direction, each pair comes once."""
    edges = once_each(network.selected, directed=network.directed).drop(columns="selected")
    words = _INTERACTIONS if network.directed else _UNDIRECTED_INTERACTIONS
    return edges.assign(interaction=edges["sign"].map(words).astype("str"))


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _refuse_names(network: Network, forbidden: re.Pattern[str], path: Path) -> None:
    for name in filter(forbidden.search, network.variables):
        raise InputError(
            f"{path.name} cannot hold the control character in the name {name!r}. "
            "Rename the variable, or write a .tsv."
        )
