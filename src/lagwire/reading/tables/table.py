"""A grid of cells under a header: what every kind of file becomes before it is understood."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats
from lagwire.errors import InputError, listing, unknown
from lagwire.reading.tables.heading import Heading, Rows, find_heading
from lagwire.reading.text import cells
from lagwire.reading.text.roles import Role, sure_role
from lagwire.reading.text.words import Words

HEAD_ROWS = 200
# What kind of column it is shows in this many cells.
GLANCE = 50
_SUMMARIES = {"total": "sum", "sum": "sum", "mean": "mean", "average": "mean"}


@dataclass
class Table:
    """Columns of cells, each an array of numbers or of anything else.

    Attributes
    ----------
    lines
        Each row's number in the file. A jump shows where empty rows were.
    margins
        Further rows of the heading, such as conditions above the times.
    """

    name: str
    header: list[str]
    columns: list[Any]
    lines: NDArray[np.integer[Any]]
    row_word: str = "line"
    decimal: str = "."
    margins: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _words: dict[int, Words] = field(default_factory=dict, init=False)
    _parsed: dict[int, tuple[Floats, Flags]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> int:
        """The column that the user names, in any letter case."""
        for fold in (str, str.lower):
            if fold(cells.text(name)) in (header := [fold(own) for own in self.header]):
                return header.index(fold(cells.text(name)))
        raise InputError(f"{self.name}: {unknown('column', name, self.header)}")

    def has(self, name: str) -> bool:
        return cells.text(name).lower() in map(str.lower, self.header)

    def title(self, column: int) -> str:
        return f"column {self.header[column] or column + 1}"

    def place(self, row: int, column: int) -> str:
        return f"{self.name}, {self.row_word} {self.lines[row]}, {self.title(column)}"

    def words(self, column: int) -> Words:
        if column not in self._words:
            self._words[column] = Words.of(self.columns[column])
        return self._words[column]

    def is_typed(self, column: int) -> bool:
        """Whether the column is already an array of numbers."""
        return self.columns[column].dtype.kind in "fiub"

    def has_numbers(self, column: int, share: float = 0) -> bool:
        """Whether the column has no text, or more than this share of its entries are numbers."""
        if self.is_typed(column):
            return True
        values, is_text = self.parsed(column)
        numbers = np.count_nonzero(~np.isnan(values))
        return not is_text.any() or bool(numbers > share * (numbers + is_text.sum()))

    def is_text(self, column: int) -> bool:
        """Whether the column holds words. One word is enough in a first column of names."""
        if self.is_typed(column):
            return False
        if all(cells.number(cell, self.decimal) is None for cell in self.columns[column][:GLANCE]):
            return True
        is_named = column == 0 and sure_role(self.header[0]) in (Role.VARIABLE, Role.NAME)
        return not self.has_numbers(column, 1 if is_named else 0.5)

    def is_whole(self, column: int) -> bool:
        """Whether every cell is a whole number, as labels are."""
        values = self.parsed(column)[0]
        return bool(np.isfinite(values).all() and not (values % 1).any())

    def parsed(self, column: int) -> tuple[Floats, Flags]:
        """The numbers, with NaN for text, and where the text is."""
        if self.is_typed(column):
            return np.asarray(self.columns[column], dtype=np.float64), np.zeros(len(self), bool)
        if column not in self._parsed:
            own = self.columns[column]
            codes, levels = pd.factorize(pd.Series(own, dtype=own.dtype), use_na_sentinel=False)
            numbers = [cells.number(cell, self.decimal) for cell in levels.tolist()]
            is_text = np.array([number is None for number in numbers], dtype=bool)
            self._parsed[column] = np.array(numbers, dtype=np.float64)[codes], is_text[codes]
        return self._parsed[column]

    def numbers(self, column: int, infinite: float | None = None) -> Floats:
        """The column's numbers. Text is refused, and so are infinities unless they are replaced."""
        values, is_text = self.parsed(column)
        if infinite is not None:
            values = np.where(np.isinf(values), infinite, values)
        if (wrong := is_text | np.isinf(values)).any():
            row = int(wrong.argmax())
            cell = cells.text(self.columns[column][row])
            if np.isinf(values[row]):
                problem = "is infinite. Give a number, or leave the cell empty."
            elif cells.is_number(cell):
                problem = (
                    f"does not have the decimal mark {self.decimal!r}. "
                    "Use one mark throughout, and name it with `decimal=`."
                )
            else:
                problem = (
                    "is not a number. Correct it, leave the cell empty if the value is missing, "
                    "or leave the column out with `ignore=`."
                )
            raise InputError(f"{self.place(row, column)}: {cell[:60]!r} {problem}")
        return values

    def matrix(self, columns: Sequence[int], *, transposed: bool = False) -> Floats:
        """The numbers of these columns, side by side or one under another."""
        shape = (len(columns), len(self))
        values = np.empty(shape) if transposed else np.empty(shape[::-1], order="F")
        for target, column in zip(values if transposed else values.T, columns, strict=True):
            target[:] = self.numbers(column)
        return values

    def take(self, rows: Any) -> Table:
        if isinstance(rows, slice) and rows == slice(None):
            return self
        return replace(self, columns=[own[rows] for own in self.columns], lines=self.lines[rows])

    def without(self, columns: set[int]) -> Table:
        if not columns:
            return self
        kept = [column for column in range(len(self.header)) if column not in columns]
        return replace(
            self,
            header=[self.header[column] for column in kept],
            columns=[self.columns[column] for column in kept],
            margins=[[margin[column] for column in kept] for margin in self.margins],
        )

    def blank(self, column: int) -> Flags:
        if self.is_typed(column):
            return np.asarray(np.isnan(self.columns[column]))
        words = self.words(column)
        return np.array([not level for level in words.levels], dtype=bool)[words.codes]

    def blank_rows(self, start: int = 0) -> Flags:
        """The rows with nothing in them from this column on."""
        rows = np.ones(len(self), dtype=bool)
        for column in reversed(range(start, len(self.columns))):
            if not (rows := rows & self.blank(column)).any():
                break
        return rows

    def tidied(self) -> Table:
        """Without empty rows, comments, a footer, empty unnamed columns, and repeated headers."""
        dropped = self.blank_rows()
        if not dropped.all():
            dropped |= self._header_rows() | self._comments()
        if dropped.all():
            raise InputError(f"{self.name} has a header but no data. Save the table with its rows.")
        table = (self.take(~dropped) if dropped.any() else self)._without_footer()
        unnamed = (column for column, name in enumerate(table.header) if not name)
        return table.without({column for column in unnamed if table.blank(column).all()})

    def _without_footer(self) -> Table:
        """Drop the last rows from where, after an empty row or at a `key:`, text takes over."""
        tail = self.take(slice(-HEAD_ROWS, None))
        parsed = [tail.parsed(column) for column in range(len(self.header))[:GLANCE]]
        is_number = np.array([~np.isnan(values) for values, _ in parsed])
        counts = is_number.sum(axis=0)
        last = np.flatnonzero(2 * counts > counts.max() - (not counts.any()))[-1]
        starts = np.diff(tail.lines, prepend=tail.lines[0]) > 1
        starts |= [word.endswith(":") for word in tail.words(0).tolist()]
        starts &= (np.arange(len(tail)) > last) & ~is_number[0]
        first, texts = int(starts.argmax()), np.array([is_text for _, is_text in parsed])
        if not first or not texts[is_number[:, last], first:].any():
            return self
        note = f"The text below the table, from {self.row_word} {tail.lines[first]}, is left out."
        return replace(self.take(slice(first - len(tail))), notes=[*self.notes, note])

    def without_total(self) -> Table:
        """Drop a last row that is named Total or Mean, and is that of the rows above."""
        name = "" if self.is_typed(0) else cells.text(self.columns[0][-1])
        if (summary := _SUMMARIES.get(name.lower().rstrip(":"))) is None or len(self) < 3:
            return self
        values = self.matrix([c for c in range(1, len(self.header)) if self.is_typed(c)])
        stated = ~np.isnan(values[-1])
        expected = pd.DataFrame(values[:-1, stated]).agg(summary)
        if not np.allclose(expected, values[-1, stated], rtol=1e-3):
            return self
        note = f"The last row, {name}, sums up the others and is left out."
        return replace(self.take(slice(-1)), notes=[*self.notes, note])

    def _comments(self) -> Flags:
        if self.is_typed(0):
            return np.zeros(len(self), dtype=bool)
        words = self.words(0)
        marked = np.array([level.startswith(("#", "!", "```")) for level in words.levels])
        return np.asarray(marked[words.codes] & (marked.any() and self.blank_rows(start=1)))

    def _header_rows(self) -> Flags:
        """Where files were pasted one under another with their headers."""
        rows = np.ones(len(self), dtype=bool)
        for column, name in enumerate(self.header[:3]):
            if self.is_typed(column) or name not in self.words(column).levels:
                return np.zeros_like(rows)
            rows &= self.words(column).codes == self.words(column).levels.index(name)
        return rows


def headed(
    name: str, heading: Heading, columns: list[Any], first_line: int, **details: Any
) -> Table:
    """The table of these columns under a heading that was found in the file."""
    width, notes = len(columns), []
    header = heading.names
    if header is None:
        header = [f"X{column + 1}" for column in range(width)]
        notes.append("There is no header, so the columns are named X1, X2, ...")
    if heading.below:
        notes.append(f"The row {listing(heading.below, 3)} is taken as part of the header.")
    header, *margins = [row + [""] * (width - len(row)) for row in [header, *heading.margins]]
    lines = np.arange(len(columns[0]), dtype=np.int32) + (first_line + heading.body)
    return Table(name, header, columns, lines, margins=margins, notes=notes, **details).tidied()


def head_of(rows: Rows, name: str) -> Heading:
    """The heading among a file's first rows."""
    if not any(map(any, rows)):
        raise InputError(f"{name} is empty. Check the path, or save the table again.")
    return find_heading(rows)


def from_rows(name: str, rows: Sequence[Sequence[Any]], decimal: str | None) -> Table:
    """The table in a sheet's rows of typed cells."""
    left = min((_first_filled(row) for row in rows), default=0)
    head = [[cells.text(cell) for cell in row[left:]] for row in rows[:HEAD_ROWS]]
    heading = head_of(head, name)
    body = np.array(rows[heading.body :], dtype=object).reshape(-1, len(rows[0]))[:, left:]
    typed = (cell for row in body[:HEAD_ROWS] for cell in row if isinstance(cell, str))
    decimal = decimal or cells.decimal_mark(typed, name)
    columns = [_narrowed(column) for column in body.T]
    return headed(name, heading, columns, 1, row_word="row", decimal=decimal)


def _first_filled(row: Sequence[Any]) -> int:
    return next((place for place, cell in enumerate(row) if cell != ""), len(row))


def _narrowed(column: Any) -> Any:
    """The column as floats if it holds nothing else."""
    filled = np.where(column == "", np.nan, column)
    return filled.astype(np.float64) if set(map(type, filled)) <= {float, int} else column


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    """The table of a DataFrame. An index that holds labels becomes its first columns."""
    index, levels = frame.index, range(frame.columns.nlevels)
    is_count = index.name is None and index.equals(pd.RangeIndex(len(index)))
    labels = [] if is_count else [index.get_level_values(at) for at in range(index.nlevels)]
    corner = [cells.text(label.name) for label in labels]
    *margins, header = [
        [*corner, *map(cells.text, frame.columns.get_level_values(level))] for level in levels
    ]
    if corner:
        for row, level_name in zip([*margins, header], frame.columns.names, strict=True):
            row[0] = cells.text(level_name) if margins else row[0]
    columns = [_array(column) for column in [*labels, *(own for _, own in frame.items())]]
    return Table(name, header, columns, np.arange(len(frame)) + 1, "row", margins=margins)


def _array(column: Any) -> Any:
    if isinstance(column.dtype, np.dtype):
        if column.dtype.kind in "mM":  # NumPy would turn nanoseconds into bare integers.
            return column.to_numpy(f"{column.dtype.kind}8[us]")
        return column.to_numpy()
    if column.dtype.kind in "fiub":
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    return column.to_numpy(dtype=object)
