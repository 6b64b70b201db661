"""Networks in the forms that people have them, as one kind of table."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd

from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.errors import InputError, listing
from lagwire.formats import load, read_model
from lagwire.reading import read_text
from lagwire.reading.tables.side import frame_of, read_sheets
from lagwire.reading.text.cells import decimal_mark, is_number, number


class Graph(Protocol):
    """A NetworkX graph, known by a method since the library is slow to import."""

    def is_directed(self) -> bool: ...


type Edges = Network | BooleanModel | pd.DataFrame | Graph | str | os.PathLike[str]

EXAMPLE = "example:"
MODEL_ENDINGS = (".bnet", ".sbml", ".xml")

# What a header calls each column, in lower-case letters and digits. The first name found wins.
_HEADINGS = {
    "source": "source from regulator regulatorygene regulatorgene tf gene1 node1 sourcenode parent",
    "target": "target to targetgene gene2 node2 targetnode child",
    "score": "score edgeweight weight importance probability confidence strength",
    "selected": "selected",
    "sign": "sign type effect interaction regulation mode mor kind",
}
# How the corner of a matrix speaks of its sides.
_SIDES = re.compile(
    r"(?P<source>source|regulator|\btfs?\b|\bfrom\b|controlling|parent)"
    r"|(?P<target>target|\bto\b|affected|regulated|child)|(?P<row>\brow)|(?P<column>\bcol)"
)
_SIGNS = {
    **dict.fromkeys(["+", "->", "activation", "activates", "activator", "positive", "up"], 1),
    **dict.fromkeys(["-", "\u2212", "-|", "repression", "represses", "repressor", "down"], -1),
    **dict.fromkeys(["inhibition", "inhibits", "inhibitor", "negative"], -1),
}
_FLAGS = {"yes": 1.0, "no": 0.0, "required": 1.0, "forbidden": 0.0}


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


def opened(edges: Edges, sheet: str | None = None) -> Network | BooleanModel | pd.DataFrame:
    """What a path or a graph holds. Anything else is already open."""
    if isinstance(edges, Network | BooleanModel | pd.DataFrame):
        return edges
    if hasattr(edges, "is_directed"):
        return _from_graph(edges)
    if not isinstance(edges, str | os.PathLike):
        raise InputError(
            f"Cannot take edges from a {type(edges).__name__}. Give a Network, a BooleanModel, "
            "a DataFrame of edges, a NetworkX graph or the name of a file."
        )
    name = os.fspath(edges)
    if name.startswith(EXAMPLE):
        from lagwire import datasets

        return datasets.load(name.removeprefix(EXAMPLE)).truth
    ending = Path(name.removesuffix(".gz")).suffix.lower()
    if ending == ".json":
        return load(name)
    if ending in MODEL_ENDINGS:
        return read_model(name)
    table = _from_gene_sets(name) if ending == ".gmt" else _from_sheets(name, sheet)
    if ending == ".sif" and table.shape[1] == 3:
        table = table.set_axis(["source", "interaction", "target"], axis="columns")
        table = table[table["target"] != ""]
    table.attrs["origin"] = name
    return table


def _from_graph(graph: Any) -> pd.DataFrame:
    """An undirected edge goes both ways, and one without a weight has NetworkX's 1."""
    rows = [{**own, "source": a, "target": b} for a, b, own in graph.to_directed().edges(data=True)]
    table = pd.DataFrame(rows, columns=None if rows else ["source", "target"]).fillna({"weight": 1})
    table.attrs["names"] = [str(node) for node in graph]
    return table


def _from_gene_sets(name: str) -> pd.DataFrame:
    """GMT has a line for each source: its name, a description, and its targets."""
    lines = [[cell.strip() for cell in line.split("\t")] for line in read_text(name).splitlines()]
    if not (pairs := [(line[0], own) for line in lines for own in line[2:] if own]):
        raise InputError(
            f"{name} has no edges. Put tabs after each source, description and target."
        )
    return pd.DataFrame(pairs, columns=["source", "target"])


def _from_sheets(name: str, sheet: str | None) -> pd.DataFrame:
    """The table of a text file, or of the one sheet in a workbook that holds a network."""
    sheets = {
        title: rows for title, rows in read_sheets(name, sheet).items() if any(map(any, rows))
    }
    tables = {}
    for title, rows in (sheets or {"": []}).items():
        tables[title] = table = frame_of(rows, name, header=False)
        if _starts_with_header(table):
            # R leaves out the heading of its row names, which the reader then makes room for.
            header = list(table.iloc[0])
            headed = table[1:].set_axis(header, axis="columns")
            tables[title] = headed if header[-1] else frame_of(rows, name, header=True)
    networks = [title for title, table in tables.items() if len(tables) == 1 or _is_network(table)]
    if len(networks) != 1:
        raise InputError(
            f"{name} has several sheets that may hold the network: "
            f"{listing(networks or tables, 24)}. Choose one with `sheet=`."
        )
    return tables[networks[0]]


def read_edges(edges: Edges, sheet: str | None = None) -> pd.DataFrame:
    """A network in any form as `source` and `target`, with `weight` and `sign` if it has them.

    Weights stay as they are given: numbers, negative ones included, or else text such as
    `required`. Signs are 1, -1 or 0. A matrix gives its cells that are not 0, and a result its
    selected edges. `attrs["notes"]` says how a matrix was taken.
    """
    network = opened(edges, sheet)
    if not isinstance(network, pd.DataFrame):
        return read_reference(network)
    origin, notes = network.attrs.get("origin", "The network"), list[str]()
    columns = _columns(network, origin, notes)
    if "selected" in columns:
        return read_reference(network)
    table = pd.DataFrame({end: columns[end] for end in ("source", "target")})
    if "score" in columns:
        # The words that stand for 1 and 0 in a reference say more than that as weights.
        numbers, cells = _numbers(columns["score"]), columns["score"]
        is_text = numbers.isna() | cells.astype(str).str.lower().isin(["required", "forbidden"])
        table["weight"] = cells.astype(object).where(is_text, numbers) if is_text.any() else numbers
    if "sign" in columns:
        table["sign"] = _signs(columns["sign"])
    if "cell" in columns:
        table = table[_numbers(columns["cell"]).ne(0) | columns["cell"].eq("forbidden")]
    table = table.reset_index(drop=True)
    table.attrs = {"notes": notes}
    return table


def read_reference(truth: Edges, sheet: str | None = None) -> pd.DataFrame:
    """The edges of a reference network, each once, as `source`, `target` and `sign`.

    Takes edge lists, matrices, GMT, workbooks, NetworkX graphs, Boolean models and saved results.
    """
    edges = edge_list(opened(truth, sheet), ranked=False).selected[["source", "target", "sign"]]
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
    notes: list[str] = []
    columns = _columns(network, origin, notes)
    source, target = columns["source"], columns["target"]
    table = pd.DataFrame({"source": source, "target": target, "score": 1.0, "sign": 0})
    table["selected"] = _numbers(columns["cell"]) != 0 if "cell" in columns else True
    if "sign" in columns:
        table["sign"] = _signs(columns["sign"])
        unsigned = columns["sign"][table["sign"] == 0].dropna().astype(str).unique()
        if odd := [word for word in unsigned if not _is_value(word)]:
            notes.append(f"{origin}: edges marked {listing(odd, 4)} are taken to have no sign.")
    values = columns.get("score")
    if values is not None and ranked:
        table["score"] = _all_numbers(values, origin, "a score")
        table["selected"] = table["score"] != 0
    elif values is not None and _numbers(values).notna().any():  # Grades such as A to E all count.
        numbers = _all_numbers(values, origin, "1 for an edge and 0 for none")
        table["selected"] = numbers != 0
        # Ones alone say that the edges exist, not that they activate.
        if "sign" not in columns and (numbers < 0).any():
            table["sign"] = _signs(values)
    if "selected" in columns:
        table["selected"] = _all_numbers(columns["selected"], origin, "true or false") != 0
    names = frozenset([*source.unique(), *target.unique(), *network.attrs.get("names", ())])
    has_selection = "selected" in columns or bool(table["score"].isin([0, 1]).all())
    return EdgeList(table, names, tuple(notes), has_selection)


def _plain(heading: object) -> str:
    return re.sub("[^a-z0-9]", "", str(heading).lower())


def _starts_with_header(rows: pd.DataFrame) -> bool:
    """Whether the first row names the columns, or is already an edge."""
    first, body = rows.iloc[0], rows.iloc[1:]
    as_headed = body.set_axis(list(first), axis="columns")
    is_square = len(first) - 1 == len(body) > 2 and set(body.iloc[:, 0]) <= set(first)
    if is_square or _as_matrix(as_headed) is not None:
        return True
    is_value = [_is_value(cell) for cell in rows.iloc[:100, 2:3].to_numpy().ravel()]
    if any(is_value[:1]):
        return False
    # BEELINE's header is Gene1 and Gene2. Where those are genes, they come up again.
    recurs = bool(body.iloc[:, :2].isin(list(first[:2])).any(axis=None))
    if _names_both_ends(first):
        return not (recurs and "gene1" in map(_plain, first) and len(first) == 2)
    return len(is_value) > 1 and all(is_value[1:]) and not recurs


def _is_value(cell: str) -> bool:
    return cell.lower() in (*_SIGNS, *_FLAGS, "+-") or number(cell) is not None or is_number(cell)


def _names_both_ends(headings: Any) -> bool:
    plain = set(map(_plain, headings))
    return all(plain.intersection(_HEADINGS[end].split()) for end in ("source", "target"))


def _is_network(table: pd.DataFrame) -> bool:
    """Whether a sheet is headed like edges, or is a matrix whose two sides share names."""
    matrix = _as_matrix(table)
    shared = matrix is not None and bool(set(matrix.index) & set(matrix.columns))
    return shared or _names_both_ends(table.columns)


def _as_matrix(table: pd.DataFrame) -> pd.DataFrame | None:
    """The table by its row names, if it has a name for each row and column, and values within."""
    if min(table.shape) < 2 or _names_both_ends(table.columns):
        return None
    if not pd.api.types.is_string_dtype(table.index):
        place = int(table[:100].isin(list(table.columns)).sum().argmax())
        names = pd.Index(table.iloc[:, place].astype(str), name=table.columns[place])
        table = table.loc[:, np.arange(table.shape[1]) != place].set_axis(names)
    if not table.index.is_unique or not all(isinstance(name, str) for name in table.columns):
        return None
    shared = set(table.index) & set(table.columns)
    if len(shared) == len(table) > 2:  # Columns of other names may hold remarks.
        is_filled = [
            all(not own or _is_value(str(own)) for own in row) for row in table[:9].T.to_numpy()
        ]
        return table.loc[:, table.columns.isin(shared) | is_filled]
    corner = str(table.index.name or "").lower()
    is_named = shared or not corner or _SIDES.search(corner) or corner.startswith("gene")
    cells = pd.unique(table[:100].to_numpy().ravel())
    has_values = all(not cell or _is_value(str(cell)) for cell in cells)
    is_headed = table.shape[1] > 1 and not any(map(_is_value, table.columns))
    return table if is_named and is_headed and has_values else None


def _sources_in_rows(matrix: pd.DataFrame) -> bool:
    """As the corner says: `target/source`, or `columns: sources`. Else there are more targets."""
    corner = str(matrix.index.name or "").lower().replace("_", " ")
    words = [match.lastgroup for match in _SIDES.finditer(corner)]
    ends, sides = ([w for w in words if (w in _HEADINGS) is wanted] for wanted in (True, False))
    if ends:
        return (ends[0] == "source") == (sides[:1] != ["column"])
    return len(matrix) <= matrix.shape[1]


def _columns(table: pd.DataFrame, origin: str, notes: list[str]) -> dict[str, Any]:
    """The columns by role. Without known headings: source, target, and a score or a sign."""
    if (matrix := _as_matrix(table)) is not None:
        in_rows = _sources_in_rows(matrix)
        notes.append(
            f"{origin} is taken as a matrix with the sources in its "
            f"{'rows' if in_rows else 'columns'}. If that is wrong, write "
            f"{'target/source' if in_rows else 'source/target'} in its corner."
        )
        matrix = matrix if in_rows else matrix.T
        cells = pd.Series(matrix.to_numpy().ravel())
        cells = cells.where(cells.notna() & cells.ne(""), 0)
        table = pd.MultiIndex.from_product([matrix.index, matrix.columns]).to_frame(
            False, ["a", "b"]
        )
        return _columns(table.assign(c=cells), origin, notes) | {"cell": cells}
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
    columns = {role: table.iloc[:, place].reset_index(drop=True) for role, place in places.items()}
    if len(places) == 2 and 2 in free:
        third = table.iloc[:, 2].reset_index(drop=True)
        is_worded = _numbers(third).fillna(0).eq(0).all() and _signs(third).any()
        columns["sign" if is_worded or _numbers(third).isna().all() else "score"] = third
    for end in ("source", "target"):
        names = columns[end].astype(str).str.strip()
        for row in np.flatnonzero(names.isna() | (names == ""))[:1]:
            raise InputError(f"{origin}: edge {row + 1} lacks a source or a target. Give both.")
        columns[end] = names
    return columns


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
