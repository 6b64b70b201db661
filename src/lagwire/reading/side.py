"""Small files that go with the data: lists of names, and tables such as edge lists."""

import re
from pathlib import Path

import pandas as pd

from lagwire.errors import InputError
from lagwire.reading import cells, dialect, limits, workbook
from lagwire.reading.files import FilePath, opened, read_text
from lagwire.reading.heading import aligned, first_table_row

_HEAD = 100
_FILE_NAME = re.compile(r"[^,]*\.(txt|tsv|csv|list|xlsx|gz)", re.IGNORECASE)


def read_table(path: FilePath, header: bool = True) -> pd.DataFrame:
    """A small table from text or a workbook, with every cell as trimmed text.

    A title, comments, and empty rows and columns are dropped. Without `header`, the columns are
    numbered and the first row is kept.
    """
    rows = _rows(path)
    if not any(map(any, rows)):
        raise InputError(f"{path} is empty. Check the path, or save the table again.")
    start = first_table_row(rows[:_HEAD])
    while (
        not header and start and _is_entry(rows[start - 1]) and sum(map(bool, rows[start - 1])) > 1
    ):
        start -= 1  # With no header to mark the top, a short row there is data.
    top, rest = rows[start], list(filter(_is_entry, rows[start + 1 :]))
    width = max(map(len, [top, *rest]))
    limits.check_cells(str(path), width * len(rest), bytes_each=100)
    rows = [aligned(top, rest[:_HEAD]) if header else top, *rest]
    for row in rows:
        row += [""] * (width - len(row))
    table = pd.DataFrame(rows, dtype=str)
    table = table.loc[:, (table != "").any()]
    names = list(table.iloc[0]) if header else list(range(table.shape[1]))
    return table.iloc[int(header) :].set_axis(names, axis=1).reset_index(drop=True)


def read_names(given: str) -> list[str]:
    """Names from a file with one a line, or from text with commas between them."""
    try:
        is_file = bool(given) and Path(given).exists() and not Path(given).is_dir()
    except OSError:  # A long list is no valid path.
        is_file = False
    if not is_file and not _FILE_NAME.fullmatch(given):
        return [name for part in given.split(",") if (name := cells.text(part))]
    rows = list(filter(_is_entry, _rows(given, ",;\t")))
    names = rows[0] if len(rows) == 1 else [next(filter(None, row)) for row in rows]
    return [name for name in names if name]


def _is_entry(row: list[str]) -> bool:
    return any(row) and not row[0].startswith(("#", "```"))


def _rows(path: FilePath, delimiters: str = ",;\t| ") -> list[list[str]]:
    if Path(path).is_file():
        with opened(path, limits.MOST_SIDE_BYTES) as file:
            if file.starts_with(*workbook.SIGNATURES):
                fullest = max(workbook.sheets(file).values(), key=len, default=[])
                return [[cells.text(cell) for cell in row] for row in fullest]
    lines = re.findall(r".*\n|.+", read_text(path))
    return list(dialect.split(lines, dialect.delimiter_of(lines[:_HEAD], delimiters), str(path)))
