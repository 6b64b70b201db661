"""Networks made by hand, so that the views are tested apart from any method's accuracy."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagwire import BooleanModel, Network, TimeSeries
from lagwire.core.network import Provenance
from lagwire.core.rules import all_of, literal

AWKWARD = (
    "<img src=x onerror=alert(1)>",
    "</script><!--",
    r"$\frac{a$",
    "$x_1$",
    "14-3-3σ",  # noqa: RUF001
    "基因 कोश",
    'it\'s "NF kB" &amp;',
    "_first\nsecond",
    "__proto__",
    "a name far too long to fit into any box of a drawing",
)


def planted(variables, *, lengths=(21, 21), method="posterior", directed=True, rules=True):
    """A network with hubs, a ranking of runners-up, and series that follow its edges."""
    names = [f"G{n + 1}" for n in range(variables)] if isinstance(variables, int) else variables
    count, generator = len(names), np.random.default_rng(1)
    target = np.repeat(np.arange(count), 36)
    rank = np.tile(np.arange(36), count)
    source = (count * generator.random(len(target)) ** np.where(rank < 2, 2.5, 1)).astype(int)
    selected = generator.random(len(target)) < np.select([rank == 0, rank == 1], [0.9, 0.35])
    luck = generator.random(len(target))
    edges = pd.DataFrame(
        {
            "source": source,
            "target": target,
            "score": np.where(selected, 1 - luck**2 / 2, luck**12 / 2),
            "selected": selected,
            "sign": generator.choice([1, -1], len(target), p=[0.6, 0.4]),
            "lag": 10.0,
        }
    )
    edges = edges[source != target].drop_duplicates(["source", "target"])
    values = generator.normal(size=(sum(lengths), count))
    for edge in edges[edges["selected"]].itertuples():
        values[1:, edge.target] += edge.sign * values[:-1, edge.source]
    if not directed:
        edges = edges[edges["source"] < edges["target"]]
        edges = pd.concat([edges, edges.assign(source=edges["target"], target=edges["source"])])
    edges = edges.sort_values("score", ascending=False, kind="stable", ignore_index=True)
    for end in ("source", "target"):
        edges[end] = pd.array(names, dtype="str").take(edges[end])
    times = np.concatenate([10.0 * np.arange(length) for length in lengths])
    data = TimeSeries(values, names, times=times, lengths=lengths, time_unit="min")
    provenance = Provenance(method, {}, 0, "0.1.0")
    model, details = _rules(names, edges[edges["selected"]]) if rules else (None, {})
    return Network(edges, data, provenance, model, details, directed=directed)


def with_prior():
    """Each kind of edge and of variable: `drug` is an input, and `TF` was not measured."""
    network = planted(["drug", "TF", "A", "B", "C"], rules=False)
    rows = [
        ("drug", "A", 1.0, True, 0, "assumed", False),
        ("TF", "A", 0.9, True, 1, "known", False),
        ("TF", "B", 0.8, True, -1, "new", False),
        ("B", "C", 0.4, False, 1, "new", True),
        ("C", "B", 0.4, False, 1, "new", True),
    ]
    columns = ["source", "target", "score", "selected", "sign", "basis", "undirected"]
    edges = pd.DataFrame(rows, columns=columns)
    edges.insert(5, "lag", 0.0)
    values = network.data.values * [1, np.nan, 1, 1, 1]
    data = network.data.replace(values=values).with_design(inputs=["drug"])
    return replace(network, edges=edges, data=data)


def on_request(network):
    """The network as `infer --rules` leaves it."""
    return replace(network, details={**network.details, "rules_fitted_afterwards": True})


def _rules(names, edges):
    terms = {name: [] for name in names}
    for edge in edges.itertuples():
        terms[edge.target].append(literal(edge.source, edge.sign > 0))
    model = BooleanModel({name: all_of(terms[name] or [name]) for name in names})
    table = pd.DataFrame({"target": names, "rule": "", "accuracy": 0.875, "tied": 1})
    return model, {"thresholds": dict.fromkeys(names, 0.0), "rules": table}
