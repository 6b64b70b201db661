"""Networks in the forms that people have them, as one kind of table."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.errors import InputError, listing
from lagwire.formats import load, read_model
from lagwire.formats.tables import unguarded
from lagwire.reading import read_table
from lagwire.reading.cells import decimal_mark, is_number, number

Edges: TypeAlias = Network | BooleanModel | pd.DataFrame | str | os.PathLike[str]

EXAMPLE = "example:"
MODEL_ENDINGS = (".bnet", ".sbml", ".xml")

# What a header calls each column, in lower-case letters and digits. The first name found wins.
_HEADINGS = {
    "source": "source from regulator regulatorygene regulatorgene tf gene1 node1 sourcenode parent",
    "target": "target to targetgene gene2 node2 targetnode child",
    "score": "score edgeweight weight importance probability confidence strength",
    "selected": "selected",
    "sign": "sign type effect interaction regulation mode kind",
}
_SIGNS = {
    **dict.fromkeys(["+", "->", "activation", "activates", "activator", "positive", "up"], 1),
    **dict.fromkeys(["-", "\u2212", "-|", "repression", "represses", "repressor", "down"], -1),
    **dict.fromkeys(["inhibition", "inhibits", "inhibitor", "negative"], -1),
}
_FLAGS = {"yes": 1.0, "no": 0.0}


@dataclass(frozen=True)
class EdgeList:
    """A table of `source`, `target`, `score`, `selected` and `sign`, and its variables."""

    table: pd.DataFrame
    names: frozenset[str]
    notes: tuple[str, ...] = ()
    # False for a bare ranking, which does not say where its good edges end.
    has_selection: bool = True

    @property
    def selected(self) -> pd.DataFrame:
        return self.table[self.table["selected"]]


def opened(edges: Edges) -> Network | BooleanModel | pd.DataFrame:
    """What a path holds. Anything else is already open."""
    if isinstance(edges, Network | BooleanModel | pd.DataFrame):
        return edges
    if not isinstance(edges, str | os.PathLike):
        raise InputError(
            f"Cannot take edges from a {type(edges).__name__}. "
            "Give a Network, a BooleanModel, a DataFrame of edges or the name of a file."
        )
    name = os.fspath(edges)
    if name.startswith(EXAMPLE):
        from lagwire import datasets

        return datasets.load(name.removeprefix(EXAMPLE)).truth
    ending = Path(name).suffix.lower()
    if ending == ".json":
        return load(name)
    if ending in MODEL_ENDINGS:
        return read_model(name)
    table = read_table(name, header=False)
    if _starts_with_header(table):
        # R leaves out the heading of its row names, which the reader then makes room for.
        header = list(table.iloc[0])
        table = table[1:].set_axis(header, axis="columns") if header[-1] else read_table(name)
    if ending == ".csv":
        table = unguarded(table)
    if ending == ".sif" and table.shape[1] == 3:
        table = table.set_axis(["source", "interaction", "target"], axis="columns")
        table = table[table["target"] != ""]
    table.attrs["origin"] = name
    return table


def read_reference(truth: Edges) -> pd.DataFrame:
    """The edges of a reference network, each once, as `source`, `target` and `sign`.

    Takes DREAM and BEELINE references, plain edge lists, Boolean models and saved results.
    """
    edges = edge_list(truth, ranked=False).selected[["source", "target", "sign"]]
    return edges.assign(sign=agreed_signs(edges, ["source", "target"])).drop_duplicates(
        ignore_index=True
    )


def agreed_signs(edges: pd.DataFrame, pair: list[str]) -> pd.Series:
    """For each row, the sign of its pair: 0 where the pair is listed with both signs."""
    signs = edges.groupby(pair)["sign"]
    return (signs.transform("max").clip(lower=0) + signs.transform("min").clip(upper=0)).astype(int)


def edge_list(edges: Edges, *, ranked: bool) -> EdgeList:
    """Take an unnamed third column as a score if `ranked`, and else as presence or sign."""
    network = opened(edges)
    if isinstance(network, Network):
        return EdgeList(network.edges, frozenset(network.variables))
    if isinstance(network, BooleanModel):
        return EdgeList(network.edges.assign(score=1.0, selected=True), frozenset(network.rules))
    origin = network.attrs.get("origin", "The table of edges" if ranked else "The reference")
    notes = []
    if (matrix := _as_matrix(network)) is not None:
        network = matrix.stack().reset_index().set_axis(["source", "target", "score"], axis=1)
        notes.append(f"{origin} is taken as a matrix with the sources in its rows.")
    columns = _columns(network, origin)
    source, target = (_names(columns[end], origin) for end in ("source", "target"))
    table = pd.DataFrame({"source": source, "target": target, "score": 1.0, "sign": 0})
    table["selected"] = True
    if "third" in columns:
        columns["sign" if _numbers(columns["third"]).isna().all() else "score"] = columns["third"]
    if "sign" in columns:
        table["sign"] = _signs(columns["sign"])
        unsigned = columns["sign"][table["sign"] == 0].dropna().astype(str).unique()
        if odd := [word for word in unsigned if not _is_value(word)]:
            notes.append(f"{origin}: edges marked {listing(odd, 4)} are taken to have no sign.")
    values = columns.get("score")
    if values is not None and ranked:
        table["score"] = _all_numbers(values, origin, "a score")
        table["selected"] = table["score"] != 0
    elif values is not None:
        numbers = _all_numbers(values, origin, "1 for an edge and 0 for none")
        table["selected"] = numbers != 0
        # Ones alone say that the edges exist, not that they activate.
        if "sign" not in columns and (numbers < 0).any():
            table["sign"] = _signs(values)
    if "selected" in columns:
        table["selected"] = _all_numbers(columns["selected"], origin, "true or false") != 0
    names = frozenset(source.unique()) | frozenset(target.unique())
    has_selection = "selected" in columns or bool(table["score"].isin([0, 1]).all())
    return EdgeList(table, names, tuple(notes), has_selection)


def _plain(heading: object) -> str:
    return re.sub("[^a-z0-9]", "", str(heading).lower())


def _starts_with_header(rows: pd.DataFrame) -> bool:
    """Whether the first row names the columns, or is already an edge."""
    first, body = rows.iloc[0], rows.iloc[1:]
    if len(first) - 1 == len(body) > 2 and set(body.iloc[:, 0]) <= set(first):
        return True  # A matrix.
    is_value = [_is_value(cell) for cell in rows.iloc[:100, 2:3].to_numpy().ravel()]
    if any(is_value[:1]):
        return False
    # BEELINE's header is Gene1 and Gene2. Where those are genes, they come up again.
    recurs = bool(body.iloc[:, :2].isin(list(first[:2])).any(axis=None))
    headings = set(map(_plain, first))
    if all(headings.intersection(_HEADINGS[end].split()) for end in ("source", "target")):
        return not (recurs and "gene1" in headings and len(first) == 2)
    return len(is_value) > 1 and all(is_value[1:]) and not recurs


def _is_value(cell: str) -> bool:
    return cell.lower() in (*_SIGNS, *_FLAGS, "+-") or number(cell) is not None or is_number(cell)


def _as_matrix(table: pd.DataFrame) -> pd.DataFrame | None:
    """The table by its row names, if those are also its headings."""
    if table.shape[1] == len(table) + 1:
        table = table.set_index(table.columns[0])
    square = len(table) == table.shape[1] > 2 and set(table.index) == set(table.columns)
    return table if square and pd.api.types.is_string_dtype(table.index) else None


def _columns(table: pd.DataFrame, origin: str) -> dict[str, Any]:
    """The columns by role. Without known headings: source, target, and a `third`."""
    if table.shape[1] < 2:
        raise InputError(f"{origin} is no list of edges. Give a source and a target on each line.")
    headings = [_plain(heading) for heading in table.columns]
    places = {
        role: headings.index(name)
        for role, names in _HEADINGS.items()
        for name in reversed(names.split())
        if name in headings
    }
    free = [place for place in range(len(headings)) if place not in places.values()]
    for end in ("source", "target"):
        if end not in places:
            if not free:
                raise InputError(f"{origin} has no column of {end}s. Head one `{end}`.")
            places[end] = free.pop(0)
    if len(places) == 2 and 2 in free:
        places["third"] = 2
    return {role: table.iloc[:, place].reset_index(drop=True) for role, place in places.items()}


def _names(cells: pd.Series, origin: str) -> pd.Series:
    names = cells.astype(str).str.strip()
    for row in np.flatnonzero(cells.isna().to_numpy() | (names == ""))[:1]:
        raise InputError(f"{origin}: edge {row + 1} lacks a source or a target. Give both.")
    return names


def _numbers(cells: pd.Series) -> pd.Series:
    """NaN where a cell is neither a number, nor true or false."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.astype(float)
    text = cells.astype(str)
    plain = pd.to_numeric(text, errors="coerce")
    words = text[plain.isna()].dropna().unique()
    mark = decimal_mark(words[:1000], "The edges", ";")
    known = {word: _FLAGS.get(word.lower(), number(word, mark)) for word in words}
    return plain.astype(float).fillna(text.map(known).astype(float))


def _all_numbers(cells: pd.Series, origin: str, wanted: str) -> pd.Series:
    numbers = _numbers(cells)
    for row in np.flatnonzero(numbers.isna())[:1]:
        raise InputError(
            f"{origin}: edge {row + 1} has {str(cells.iloc[row])!r} "
            f"where a value should be. Give {wanted}."
        )
    return numbers


def _signs(cells: pd.Series) -> pd.Series:
    """1 or -1 from numbers, symbols or words, and 0 for anything else."""
    words = cells.astype(str).str.strip().str.lower().map(_SIGNS)
    return words.fillna(_numbers(cells).map(np.sign)).fillna(0).astype(int)
