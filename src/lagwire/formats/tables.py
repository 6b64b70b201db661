"""Tables as .tsv for programs, and as .csv and .xlsx for spreadsheets."""

import io
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagwire.atomic import check_writable, whole_file
from lagwire.core.network import Network
from lagwire.errors import InputError
from lagwire.formats import by_ending
from lagwire.reading.text.cells import FORMULA

_ROWS_AT_ONCE = 100_000
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CHARACTERS = 2**20, 2**14, 2**15 - 1


def write_edges(network: Network, path: Path) -> None:
    table_writer(path)(network.edges, path)


def table_writer(path: Path) -> Callable[[pd.DataFrame, Path], None]:
    """The writer that a path asks for. Refuses a path that could not be written."""
    check_writable(path)
    writers = {".tsv": write_tsv, ".csv": _write_csv, ".xlsx": _write_xlsx}
    return by_ending(path, writers, "table format")


def save_table(table: pd.DataFrame, path: Path) -> None:
    """Write any table, whole or not at all, in the format that the extension names."""
    write = table_writer(path)
    with whole_file(path) as draft:
        write(table, draft)


def write_tsv(table: pd.DataFrame, path: Path, *, header: bool = True) -> None:
    """Keep text exactly. It is quoted only where a reader would otherwise misread it."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_lines(table, "\t", _tsv_text, header=header))


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    content = "".join(_lines(table, ",", _csv_text, header=True))
    # Without the mark, Excel garbles letters outside ASCII.
    path.write_text(content, encoding="utf-8" if content.isascii() else "utf-8-sig", newline="")


def _tsv_text(text: str) -> str:
    return _quoted(text) if re.search(r'^"|[\t\r\n]', text) else text


def _csv_text(text: str) -> str:
    text = guarded(text)
    return _quoted(text) if re.search(r'[",;\t\r\n]', text) else text


def guarded(text: str) -> str:
    """Text that a spreadsheet will not run. Reading takes the apostrophe off again."""
    return "'" + text if FORMULA.match(text) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _lines(
    table: pd.DataFrame, separator: str, spell: Callable[[str], str], *, header: bool
) -> Iterator[str]:
    if header:
        yield separator.join(spell(str(name)) for name in table.columns) + "\n"
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table.iloc[start : start + _ROWS_AT_ONCE]
        columns = [_cells(column, spell) for _, column in part.items()]
        yield "\n".join(map(separator.join, zip(*columns, strict=True))) + "\n"


def _cells(column: "pd.Series[Any]", spell: Callable[[str], str]) -> list[str]:
    """A column as text. Most columns repeat a few values, so each value is spelled once."""
    codes, values = pd.factorize(column)
    if values.dtype.kind in "iuf":
        words = list(map(repr, values.tolist()))
    else:
        words = [
            str(value).lower() if isinstance(value, bool) else spell(str(value))
            for value in values.tolist()
        ]
    cells: list[str] = np.array([*words, ""], dtype=object)[codes].tolist()  # Missing is -1.
    return cells


def _write_xlsx(table: pd.DataFrame, path: Path) -> None:
    import xlsxwriter

    if len(table) >= _EXCEL_ROWS or table.shape[1] > _EXCEL_COLUMNS:
        raise InputError(
            f"{path.name} would have {len(table):,} rows and {table.shape[1]:,} columns, "
            "more than a sheet holds. Write a .tsv instead."
        )
    # Zipped in memory, since an archive that a full disk cuts short complains when it is freed.
    archive = io.BytesIO()
    with xlsxwriter.Workbook(archive, {"constant_memory": True, "tmpdir": path.parent}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, table.shape[1] - 1, 14)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
        for place, name in enumerate(table.columns):
            _write_cell(sheet, 0, place, str(name))
        for row, cells in enumerate(table.itertuples(index=False, name=None), 1):
            for place, cell in enumerate(cells):
                _write_cell(sheet, row, place, cell)
    path.write_bytes(archive.getvalue())


def _write_cell(sheet: Any, row: int, place: int, cell: Any) -> None:
    if isinstance(cell, bool | np.bool_):
        sheet.write_boolean(row, place, cell)
    elif isinstance(cell, int | float | np.number) and math.isfinite(cell):
        sheet.write_number(row, place, cell)
    elif not pd.isna(cell):
        text = str(cell)
        if len(text) > _EXCEL_CHARACTERS:
            raise InputError(
                f"Row {row + 1} has more text than a cell holds. Write a .tsv instead."
            )
        if text.startswith("<r>"):  # XlsxWriter would pass it on as markup.
            sheet.write_rich_string(row, place, text[0], text[1], text[2:])
        else:
            sheet.write_string(row, place, text)
