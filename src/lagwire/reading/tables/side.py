"""Small files that go with the data: lists of names, and tables such as edge lists."""

import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from lagwire.errors import InputError, keyword
from lagwire.reading.tables import limits, workbook
from lagwire.reading.tables.delimited import delimiter_of, split
from lagwire.reading.tables.files import FilePath, opened, read_text
from lagwire.reading.tables.heading import aligned, first_table_row
from lagwire.reading.tables.table import HEAD_ROWS, Table, from_frame
from lagwire.reading.text import cells

_HEAD = 100
_FILE_NAME = re.compile(r"[^,]*\.(txt|tsv|csv|list|xlsx|gz)", re.IGNORECASE)


def read_table(path: FilePath, header: bool = True) -> pd.DataFrame:
    """A small table from text or a workbook, with every cell as trimmed text.

    A title, comments, and empty rows and columns are dropped. Without `header`, the columns are
    numbered and the first row is kept.
    """
    return frame_of(max(read_sheets(path).values(), key=len, default=[]), str(path), header)


def read_sheets(
    path: FilePath, sheet: str | None = None, delimiters: str = ",;\t| "
) -> dict[str, list[list[str]]]:
    """The rows of a workbook's sheets by name. Delimited text is one sheet with no name."""
    if Path(path).is_file():
        with opened(path, limits.MOST_SIDE_BYTES) as file:
            if file.starts_with(*workbook.SIGNATURES):
                sheets = workbook.sheets(file, [sheet] if sheet else None).items()
                return {name: [list(map(cells.text, r)) for r in rows] for name, rows in sheets}
    lines = re.findall(r".*\n|.+", read_text(path))
    return {"": list(split(lines, delimiter_of(lines[:_HEAD], delimiters), str(path)))}


def frame_of(rows: list[list[str]], name: str, header: bool) -> pd.DataFrame:
    """The table in these rows, as `read_table` gives it."""
    if not any(map(any, rows)):
        raise InputError(f"{name} is empty. Check the path, or save the table again.")
    start = first_table_row(rows[:_HEAD])
    while (
        not header and start and _is_entry(rows[start - 1]) and sum(map(bool, rows[start - 1])) > 1
    ):
        start -= 1  # With no header to mark the top, a short row there is data.
    top, rest = rows[start], list(filter(_is_entry, rows[start + 1 :]))
    width = max(map(len, [top, *rest]))
    limits.check_cells(name, width * len(rest), bytes_each=100)
    rows = [aligned(top, rest[:_HEAD]) if header else top, *rest]
    table = pd.DataFrame([row + [""] * (width - len(row)) for row in rows], dtype=str)
    table = table.loc[:, (table != "").any()]
    names = list(table.iloc[0]) if header else list(range(table.shape[1]))
    return table.iloc[int(header) :].set_axis(names, axis=1).reset_index(drop=True)


def side_table(given: Any, option: str, decimal: str | None, header: bool = True) -> Table:
    """The table that an option gives, as a file or as a DataFrame."""
    if isinstance(given, pd.DataFrame | pd.Series) and len(given):
        return from_frame(f"the table of {keyword(option)}", pd.DataFrame(given))
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{keyword(option)} must be a file, or a DataFrame with rows.")
    if (frame := read_table(given, header)).empty:
        raise InputError(f"{given} has a header but no rows. Save the table with its rows.")
    table = from_frame(os.fspath(given), frame)
    table.decimal = decimal or cells.decimal_mark(frame[:HEAD_ROWS].to_numpy().ravel(), table.name)
    return table


def read_names(given: str) -> list[str]:
    """Names from a file with one a line, or from text with commas between them."""
    try:
        is_file = bool(given) and Path(given).exists() and not Path(given).is_dir()
    except OSError:  # A long list is no valid path.
        is_file = False
    if not is_file and not _FILE_NAME.fullmatch(given):
        return [name for part in given.split(",") if (name := cells.text(part))]
    fullest = max(read_sheets(given, delimiters=",;\t").values(), key=len, default=[])
    rows = list(filter(_is_entry, fullest))
    names = rows[0] if len(rows) == 1 else [next(filter(None, row)) for row in rows]
    return [name for name in names if name]


def _is_entry(row: list[str]) -> bool:
    return any(row) and not row[0].startswith(("#", "```"))
