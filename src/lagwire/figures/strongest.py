"""Which part of a network to draw, and how boldly."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd

from lagwire.core.network import Network
from lagwire.edge_kinds import gives_probabilities
from lagwire.errors import InputError, counted
from lagwire.figures.marks import box_marks, findings
from lagwire.options import Names, Range, checked

# How many variables a drawing may hold.
type Size = Annotated[int, Range(2, 500)]
EDGES_PER_VARIABLE = 3
MOST_NAMED = 60


def strongest(
    edges: pd.DataFrame, most_variables: int, most_edges: int | None = None
) -> tuple[list[str], pd.DataFrame]:
    """The variables of the first edges, and the edges among them, as far as both limits allow."""
    most_variables = checked("most_variables", most_variables, Size)
    most_edges = most_edges or EDGES_PER_VARIABLE * most_variables
    kept: dict[str, None] = {}
    for pair in zip(edges["source"][:most_edges], edges["target"], strict=False):
        if len(kept) + len(set(pair) - kept.keys()) > most_variables:
            break
        kept.update(dict.fromkeys(pair))
    names = list(kept)
    return names, edges[edges["source"].isin(names) & edges["target"].isin(names)][:most_edges]


def featured(network: Network, named: Names | None, most: int) -> tuple[list[str], str]:
    """The named variables, or those with the strongest edges and a sentence that says so."""
    if named := checked("variables", named, Names | None):
        if len(network.data.columns(named)) > MOST_NAMED:
            raise InputError(f"{len(named):,} variables do not fit. Name {MOST_NAMED} at most.")
        return named, ""
    edges = pd.concat([findings(network), network.edges[: most**2]])
    ranked = [*edges[["source", "target"]].to_numpy().ravel(), *network.variables]
    marks = box_marks(network.data)
    best = set([name for name in dict.fromkeys(ranked) if marks[name] != "unmeasured"][:most])
    names = [name for name in network.variables if name in best]
    if len(names) == len(network.variables):
        return names, ""
    total = len(network.variables)
    return names, f"Of {total:,} variables, the {len(names)} with the strongest edges."


def omissions(
    names: Sequence[str], drawn: int, variables: Sequence[str], edges: int, noun: str = "edge"
) -> str:
    """A sentence on what a drawing leaves out; empty if it shows everything."""
    if drawn < edges:
        return (
            f"The strongest part is drawn: {drawn:,} of {counted(edges, noun)}, "
            f"among {len(names):,} of {counted(len(variables), 'variable')}."
        )
    if left_out := len(variables) - len(names):
        return f"Not drawn: {counted(left_out, 'variable')} with no {noun}."
    return ""


def widths(network: Network, edges: pd.DataFrame) -> list[float]:
    """Line widths in points, which rise with the score."""
    scores = edges["score"].to_numpy()
    finite = scores[np.isfinite(scores)]
    scale = (finite.min(initial=0), finite.max(initial=1e-12))
    if gives_probabilities(network):
        scale = (0, 1)
    return [float(width) for width in np.interp(np.nan_to_num(scores), scale, (0.4, 1.7))]
