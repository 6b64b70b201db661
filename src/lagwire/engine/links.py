"""From a method's rows of scores to the edge table."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.network import EDGE_COLUMNS

# The edge table's columns as flat arrays, with indices for names and lags in steps.
type Links = dict[str, NDArray[Any]]

MOST_VARIABLES_RANKED_IN_FULL = 1000
CANDIDATES_KEPT = 36


def allowed_sources(targets: Ints, candidates: Flags, *, self_edges: bool = False) -> Flags:
    """A row for each target, flagging the variables that may be its source."""
    allowed = np.tile(candidates, (len(targets), 1))
    if not self_edges:
        allowed[np.arange(len(targets)), targets] = False
    return allowed


def links(
    targets: Ints,
    allowed: Flags,
    variables: int = 0,
    /,
    *,
    score: ArrayLike,
    selected: ArrayLike,
    sign: ArrayLike = 0,
    lag: ArrayLike = 0,
    also: ArrayLike = False,
    **own_columns: ArrayLike,
) -> Links:
    """Flatten columns that have a row per target and a column per variable, or broadcast to that.

    Among many variables, only the selected sources, each target's best few and `also` are kept.
    If only some have a column, `variables` is the number of all.
    """
    kept = allowed
    width = allowed.shape[1]
    if max(variables, width) > MOST_VARIABLES_RANKED_IN_FULL and width > CANDIDATES_KEPT:
        ranked = np.where(allowed, -np.asarray(score, dtype=np.float64), np.inf)
        best = np.argpartition(ranked, CANDIDATES_KEPT, axis=1)[:, :CANDIDATES_KEPT]
        kept = np.broadcast_to(np.logical_or(selected, also), allowed.shape).copy()
        np.put_along_axis(kept, best, True, axis=1)
        kept &= allowed
    rows, sources = np.nonzero(kept)
    columns = {"score": score, "selected": selected, "sign": sign, "lag": lag, **own_columns}
    flat = {name: np.broadcast_to(column, kept.shape)[kept] for name, column in columns.items()}
    return {"source": sources, "target": targets[rows], **flat}


def edge_table(parts: Iterable[Links], variables: Sequence[str], step: float) -> pd.DataFrame:
    """Join the parts, best score first, with names for indices and times for lags."""
    count = len(variables)
    chunks = list(parts) or [{name: np.empty(0, dtype=np.int64) for name in EDGE_COLUMNS}]
    columns = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
    score, selected = (
        np.asarray(columns["score"], np.float64),
        np.asarray(columns["selected"], bool),
    )
    columns |= {"score": score, "selected": selected}
    order = _best_first(score, (~selected * count + columns["source"]) * count + columns["target"])
    names = pd.array(list(variables), dtype="str")
    table = {name: column[order] for name, column in columns.items()}
    return pd.DataFrame(
        {
            **table,
            "source": names.take(table["source"]),
            "target": names.take(table["target"]),
            "sign": table["sign"].astype(np.int64),
            "lag": np.multiply(table["lag"], step, dtype=np.float64),
        },
        copy=False,
    )


def _best_first(score: Floats, tie_breaker: Ints) -> Ints:
    """The order of `np.lexsort`, from two unstable sorts, which NumPy vectorises."""
    order = np.argsort(-score)
    ranked = score[order]
    rank = np.cumsum(np.append(False, ranked[1:] != ranked[:-1]))[: len(order)]
    best_first: Ints = order[
        np.argsort(rank * (tie_breaker.max(initial=0) + 1) + tie_breaker[order])
    ]
    return best_first
