"""Which part of a network to draw, and how boldly."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagwire.core.network import Network
from lagwire.errors import counted
from lagwire.figures.words import gives_probabilities


def once_each(edges: pd.DataFrame, *, directed: bool) -> pd.DataFrame:
    """The edges, without the second order of a pair that has no direction."""
    if directed:
        return edges
    ends = pd.factorize(pd.concat([edges["source"], edges["target"]]))[0].reshape(2, -1)
    return edges[~pd.DataFrame(np.sort(ends, axis=0).T).duplicated().to_numpy()]


def strongest(
    edges: pd.DataFrame, most_variables: int, most_edges: int
) -> tuple[list[str], pd.DataFrame]:
    """The variables of the first edges, and the edges among them, as far as both limits allow."""
    kept: dict[str, None] = {}
    for pair in zip(edges["source"][:most_edges], edges["target"], strict=False):
        if len(kept) + len(set(pair) - kept.keys()) > most_variables:
            break
        kept.update(dict.fromkeys(pair))
    names = list(kept)
    return names, edges[edges["source"].isin(names) & edges["target"].isin(names)][:most_edges]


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
    return [float(width) for width in np.interp(np.nan_to_num(scores), scale, (0.5, 2.0))]
