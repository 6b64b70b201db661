"""The result of every method."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from lagwire.arrays import Ints
from lagwire.core.fit import ContinuousModel
from lagwire.core.model import BooleanModel
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, counted, unknown

if TYPE_CHECKING:
    import networkx as nx

EDGE_COLUMNS = ("source", "target", "score", "selected", "sign", "lag")
_ABOUT_RULES = ("thresholds", "rules", "dynamics_accuracy")


@dataclass(frozen=True)
class Provenance:
    """What it takes to repeat a run on the same data."""

    method: str
    options: Mapping[str, Any]
    seed: int
    version: str


class Details(dict[str, Any]):
    """A method's own results by name. The properties are those that other modules rely on."""

    # Adds what is known about the rules, where those are still to be fitted.
    complete: Callable[[], object] | None = None

    def __contains__(self, name: object) -> bool:
        if self.complete and name in _ABOUT_RULES:
            self.complete()
        return super().__contains__(name)

    def __missing__(self, name: str) -> Any:
        if name not in self:
            raise KeyError(name)
        return self[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default

    @property
    def thresholds(self) -> dict[str, float]:
        """The level above which each variable counts as on."""
        return dict(self.get("thresholds", {}))

    @property
    def rules(self) -> pd.DataFrame:
        """A row for each Boolean rule, with its accuracy."""
        return pd.DataFrame(self.get("rules", {"target": [], "rule": []}))

    @property
    def dynamics_accuracy(self) -> float:
        """The rules' mean accuracy."""
        return float(self["dynamics_accuracy"])

    @property
    def groups(self) -> list[list[str]]:
        """Variables that the data cannot tell apart."""
        return list(self.get("groups", ()))

    @property
    def stability(self) -> dict[str, Any]:
        """The options of `lagwire.stability`, if it was run."""
        return dict(self.get("stability", {}))

    @property
    def rules_fitted_afterwards(self) -> bool:
        """Whether the rules are from `lagwire.fit_rules`, and not the method's own."""
        return bool(self.get("rules_fitted_afterwards"))


@dataclass(frozen=True)
class Deferred:
    """Stands for rules that the method will fit when something asks for them."""


class _Rules:
    """The field `Network.model`, which fits deferred rules as it is read."""

    def __get__(self, network: Network | None, _: object = None) -> BooleanModel | None:
        return None if network is None else network._rules()

    def __set__(self, network: Network, model: BooleanModel | Deferred | None) -> None:
        vars(network)["model"] = model


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Who drives whom.

    Attributes
    ----------
    edges
        The ranking, best first: `source`, `target`, `score`, `selected`, `sign` (1, -1, or 0 if
        unknown), `lag` (in the data's time unit), then the method's own columns.
    data
        The series that the network was inferred from.
    provenance
        The method, its options, the seed and lagwire's version.
    model
        The Boolean rules, where there are any. On continuous data, `posterior` fits them on
        first use.
    details
        The method's own results. Bulky ones come from `derive`.
    notes
        What the user should know, such as why no edge was selected.
    directed
        False if the method scores both orders of a pair alike.
    fit
        The dynamic model, from `posterior` on continuous data.
    """

    edges: pd.DataFrame
    data: TimeSeries
    provenance: Provenance
    model: _Rules = _Rules()
    details: Details = field(default_factory=Details)
    notes: tuple[str, ...] = ()
    directed: bool = True
    fit: ContinuousModel | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.details, Mapping):
            raise InputError(f"A {type(self.details).__name__} stands in place of the details.")
        object.__setattr__(self, "details", Details(self.details))
        if isinstance(vars(self)["model"], Deferred):
            self.details.complete = self._rules

    def _rules(self) -> BooleanModel | None:
        if isinstance(vars(self)["model"], Deferred):
            model, about = self.derive("rules")
            self.details.update(about)
            vars(self)["model"], self.details.complete = model, None
        return cast("BooleanModel | None", vars(self)["model"])

    @property
    def has_rules(self) -> bool:
        """Whether there are Boolean rules already. Unlike `model`, this fits none."""
        return isinstance(vars(self)["model"], BooleanModel)

    def with_changes(self, **changes: Any) -> Network:
        """A copy with other fields. Unlike `dataclasses.replace`, it leaves rules deferred."""
        return Network(**vars(self) | changes)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.data.variables

    @property
    def selected(self) -> pd.DataFrame:
        """The edges that the method stands by."""
        return self.edges[self.edges["selected"]].reset_index(drop=True)

    @property
    def undirected(self) -> pd.DataFrame:
        """Pairs that are linked, with no way to tell which drives: one row each, none selected.

        Here `score` is the probability of a link either way.
        """
        if "undirected" not in self.edges:
            return self.edges[:0]
        edges = self.edges[self.edges["undirected"]]
        either = edges.groupby(_pairs(edges))["score"].transform("sum").clip(upper=1)
        pairs = once_each(edges.assign(score=either), directed=False)
        return pairs.sort_values("score", ascending=False, kind="stable").reset_index(drop=True)

    @property
    def findings(self) -> pd.DataFrame:
        """The selected edges, then the `undirected` pairs. What has no direction comes once."""
        selected = once_each(self.selected, directed=self.directed)
        return pd.concat([selected, self.undirected], ignore_index=True)

    def adjacency(self, column: str = "score", *, selected_only: bool = False) -> pd.DataFrame:
        """One column of the edge table as a matrix: sources in rows, and 0 for no edge."""
        if column not in (numeric := self.edges.select_dtypes(["number", "bool"]).columns):
            raise unknown("column of numbers named", column, numeric)
        edges = self.selected if selected_only else self.edges
        matrix = edges.set_index(["source", "target"])[column].astype(float).unstack(fill_value=0)
        names = list(self.variables)
        return pd.DataFrame(matrix).reindex(index=names, columns=names, fill_value=0.0)

    def to_networkx(self, *, selected_only: bool = True) -> nx.DiGraph[str]:
        """A graph of all variables, whose edges carry the table's columns."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.variables)
        for edge in (self.selected if selected_only else self.edges).to_dict("records"):
            graph.add_edges_from([(edge.pop("source"), edge.pop("target"), edge)])  # type: ignore[list-item]
        return graph

    # The three shortcuts below import late, so that the type depends on no method or format.

    def derive(self, name: str, **arguments: Any) -> Any:
        """Compute one of the method's bulky details from the data, such as MIDER's `"map"`."""
        from lagwire.methods import get

        return get(self.provenance.method).derive(self, name, **arguments)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the extension names. A `.json` keeps everything."""
        from lagwire.export import save

        save(self, path)

    def _repr_html_(self) -> str:
        from lagwire.figures.notebook import network_html

        return network_html(self)

    def __repr__(self) -> str:
        return (
            f"<Network by {self.provenance.method}: {counted(len(self.variables), 'variable')}, "
            f"{counted(int(self.edges['selected'].sum()), 'selected edge')}>"
        )


def once_each(edges: pd.DataFrame, *, directed: bool) -> pd.DataFrame:
    """The edges, without the second order of a pair that has no direction."""
    return edges if directed else edges[~pd.Index(_pairs(edges)).duplicated()]


def _pairs(edges: pd.DataFrame) -> Ints:
    """A number for each edge that its reverse shares."""
    ends, names = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    ends = ends.reshape(2, -1)
    return np.asarray(ends.min(axis=0) * len(names) + ends.max(axis=0))


def require_network(given: object) -> None:
    """Refuse data, a model or a file's name where a method's result belongs."""
    if not isinstance(given, Network):
        raise InputError(
            f"This takes a network, not the {type(given).__name__} that was given. "
            "Get one from lagwire.infer or lagwire.load."
        )


def model_of(source: BooleanModel | Network) -> BooleanModel:
    """The model itself, or a network's rules."""
    if isinstance(source, BooleanModel):
        return source
    if not isinstance(source, Network):
        raise InputError("Give a Network or a BooleanModel. lagwire.read_model(path) opens a file.")
    if source.model is None:
        raise InputError(
            f"This needs Boolean rules, and {source.provenance.method} gives none. "
            "Add them with lagwire.fit_rules(network), or with `lagwire infer --rules`."
        )
    return source.model


def designed(data: TimeSeries, options: Mapping[str, Any]) -> TimeSeries:
    """The data with a run's `knockouts`, and those of its `inputs` that they have."""
    inputs = [name for name in options.get("inputs") or () if name in data.variables]
    knockouts = options.get("knockouts") or ()
    return data.with_design(knockouts=knockouts, inputs=inputs) if inputs or knockouts else data
