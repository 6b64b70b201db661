"""Score a network against a reference."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.errors import InputError, counted, listing, unknown
from lagwire.evaluation import measures
from lagwire.evaluation.dynamics import dynamics_accuracy, of_dynamics
from lagwire.evaluation.measures import Counts, Measure
from lagwire.formats.edge_lists import EdgeList, Edges, agreed_signs, edge_list, opened
from lagwire.options import checked
from lagwire.reading import read


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The scores of a network. Index it by a measure's name, as in `result["aupr"]`.

    Attributes
    ----------
    measures
        Each measure's `value` and `chance` level. NaN means undefined.
    counts
        The true and false positives and negatives among the selected edges.
    curve
        `recall` and `precision` at each distinct `score`, best first.
    notes
        What the user should know, such as names that do not match.
    """

    measures: Mapping[str, Measure]
    counts: Counts
    curve: pd.DataFrame
    notes: tuple[str, ...]

    def __getitem__(self, measure: str) -> float:
        if measure not in self.measures:
            raise unknown("measure", measure, self.measures)
        return self.measures[measure].value

    def to_frame(self) -> pd.DataFrame:
        """A row per measure: `measure`, `value` and `chance`."""
        rows = [(name, *measure) for name, measure in self.measures.items()]
        return pd.DataFrame(rows, columns=["measure", *Measure._fields])

    def to_dict(self) -> dict[str, Any]:
        """Values, `chance` levels, counts and `notes`, as JSON can hold them."""
        table = self.to_frame().set_index("measure").replace(np.nan, None)
        return {
            **dict(zip(self.measures, table["value"], strict=True)),
            "chance": table["chance"].to_dict(),
            **self.counts._asdict(),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        table = self.to_frame().to_string(index=False, float_format="{:.3f}".format)
        return "\n".join([table, *self.notes])


def evaluate(
    edges: Edges,
    truth: Edges,
    directed: bool = True,
    *,
    self_edges: bool = False,
    shared_names: bool = False,
    threshold: float | None = None,
    data: Any = None,
) -> Evaluation:
    """Score edges against a reference network.

    Parameters
    ----------
    edges
        A `Network`, a `BooleanModel`, a table of edges, or a file that holds one of these.
    truth
        The reference, in any of the same forms, DREAM's and BEELINE's among them.
    directed
        False takes both orders of a pair as one, with the better score.
    self_edges
        Also score the edges from a variable to itself.
    shared_names
        Score only among variables that both sides name. By default among all, so that a true
        edge of a variable that was not measured is missed.
    threshold
        Select the edges with at least this score, whatever the method selected.
    data
        Series on which to test Boolean rules. By default, those that they were fitted to.
    """
    threshold = checked("threshold", threshold, float | None)
    network = opened(edges)
    inferred, reference = edge_list(network, ranked=True), edge_list(truth, ranked=False)
    names, notes = _match(inferred, reference, shared_names)
    table = inferred.table
    notes += [*inferred.notes, *reference.notes]
    if threshold is None and not inferred.has_selection:
        notes.append(
            "The edges have no `selected` column, so all with a score other than 0 count as "
            "selected. Use `threshold=` to select fewer."
        )
    if not directed and "undirected" in table:
        table = table.assign(selected=table["selected"] | table["undirected"])
    if threshold is not None:
        table = table.assign(selected=table["score"] >= threshold)
    if directed and isinstance(network, Network) and not network.directed:
        notes.append("The method gives no direction. Use `directed=False` to score it without.")

    true = _by_pair(reference.selected, names, directed, self_edges)
    true = true.assign(sign=agreed_signs(true, ["pair"])).drop_duplicates("pair")
    if true.empty:
        raise InputError("The reference has no edges between these variables. Check the file.")
    ranking = _by_pair(table, names, directed, self_edges)
    chosen = ranking[ranking["selected"]].drop_duplicates("pair")
    ranking = ranking.drop_duplicates("pair")
    hits = chosen.merge(true, on="pair", suffixes=("", "_true"))

    pairs = len(names) * (len(names) - 1) // (1 if directed else 2) + len(names) * self_edges
    false, missed = len(chosen) - len(hits), len(true) - len(hits)
    counts = Counts(len(hits), false, missed, pairs - len(chosen) - missed)
    is_true = ranking["pair"].isin(true["pair"]).to_numpy()
    curve = measures.ranking_curve(ranking["score"].to_numpy(float), is_true, len(true), pairs)
    scores = {
        **measures.of_selection(counts),
        **measures.of_ranking(curve),
        "sign_accuracy": measures.of_signs(hits["sign"].to_numpy(), hits["sign_true"].to_numpy()),
        **_dynamics(network, data),
    }
    return Evaluation(scores, counts, curve, tuple(notes))


def _match(inferred: EdgeList, reference: EdgeList, shared: bool) -> tuple[pd.Index, list[str]]:
    """The variables to score among, and notes on those that only one side names."""
    only_inferred = sorted(inferred.names - reference.names)
    only_true = sorted(reference.names - inferred.names)
    folded = {name.casefold() for name in only_inferred}
    alike = [name for name in only_true if name.casefold() in folded]
    case = f" Only the letter case differs for {listing(alike, 3)}." if alike else ""
    common = inferred.names & reference.names
    if only_inferred and only_true and not common:
        raise InputError(
            f"No name matches: the edges have {listing(only_inferred, 3)}, and the reference has "
            f"{listing(only_true, 3)}.{case} Use the same names in both."
        )
    notes = []
    if only_true:
        fate = (
            "left out"
            if shared
            else "whose edges count as missed unless `shared_names=True` is given"
        )
        count = counted(len(only_true), "variable")
        notes.append(f"Only the reference names {count}, {fate}: {listing(only_true)}.{case}")
    if only_inferred:
        fate = "left out" if shared else "taken to have no true edges"
        count = counted(len(only_inferred), "variable")
        notes.append(f"The reference does not name {count}, {fate}: {listing(only_inferred)}.")
    return pd.Index(sorted(common if shared else inferred.names | reference.names)), notes


def _by_pair(
    edges: pd.DataFrame, names: pd.Index, directed: bool, self_edges: bool
) -> pd.DataFrame:
    """The edges that count, best first, with one number for each pair."""
    source, target = (names.get_indexer(pd.Index(edges[end])) for end in ("source", "target"))
    if not directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    counts = (source >= 0) & (target >= 0) & ((source != target) | self_edges)
    numbered = edges[["score", "selected", "sign"]].assign(pair=source * len(names) + target)
    return numbered.loc[np.asarray(counts)].sort_values("score", ascending=False, kind="stable")


def _dynamics(network: Network | BooleanModel | pd.DataFrame, data: Any) -> dict[str, Measure]:
    if data is not None:
        data = read(data)
    if isinstance(network, Network) and network.model is not None:
        series = network.data if data is None else data
        return of_dynamics(dynamics_accuracy(network.model, series, network.details.thresholds))
    if data is None:
        return {}
    if not isinstance(network, BooleanModel):
        raise InputError(
            "Only Boolean rules can be tested on data, and these edges have none. "
            "Give a .bnet, or a .json from `lagwire infer --rules`."
        )
    return of_dynamics(dynamics_accuracy(network, data))
