"""A table as an Excel workbook.

XlsxWriter makes the workbook around the cells. It takes microseconds over each cell, so those are
spelled here, and each distinct value of a column only once.
"""

import html
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_range

from lagwire.errors import InputError
from lagwire.formats.rows import spelled_rows

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 2**20, 2**14, 2**15 - 1
_SHEET = "xl/worksheets/sheet1.xml"
# What XML cannot hold is written _x0007_, and so is an underscore that would read as such a code.
_CODED = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write(table: pd.DataFrame, path: Path) -> None:
    if len(table) >= _MOST_ROWS or table.shape[1] > _MOST_COLUMNS:
        raise InputError(
            f"{path.name} would have {len(table):,} rows and {table.shape[1]:,} columns, "
            "more than a sheet holds. Write a .tsv instead."
        )
    # Zipped in memory, since an archive that a full disk cuts short complains when it is freed.
    archive = io.BytesIO()
    with _frame(table) as frame, ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=2) as book:
        for name in frame.namelist():
            content = frame.read(name).decode()
            with book.open(name, "w") as part:
                for text in _sheet(content, table) if name == _SHEET else [content]:
                    part.write(text.encode())
    path.write_bytes(archive.getvalue())


def _frame(table: pd.DataFrame) -> ZipFile:
    """The workbook without its cells. Its style number 1 is bold."""
    archive = io.BytesIO()
    with xlsxwriter.Workbook(archive, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, table.shape[1] - 1, 14)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    return ZipFile(archive)


def _sheet(empty: str, table: pd.DataFrame) -> Iterator[str]:
    before, after = re.split("<sheetData>.*</sheetData>", empty)
    extent = xl_range(0, 0, len(table), table.shape[1] - 1)
    yield re.sub('<dimension ref="[^"]*"', f'<dimension ref="{extent}"', before)
    header = "".join(_text(str(name), style=' s="1"') for name in table.columns)
    yield f'<sheetData><row r="1">{header}</row>'
    number = 2
    # A cell without an address follows the last, so a gap needs an empty one.
    for rows in spelled_rows(table, _cell, separator="", gap="<c/>"):
        yield "".join([f'<row r="{own}">{row}</row>' for own, row in enumerate(rows, number)])
        number += len(rows)
    yield f"</sheetData>{after}"


def _cell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return f'<c t="b"><v>{int(value)}</v></c>'
    if isinstance(value, int | float | np.number) and math.isfinite(value):
        return f"<c><v>{value}</v></c>"
    return _text(str(value))


def _text(text: str, style: str = "") -> str:
    """A cell that no spreadsheet takes for a formula, a number or a date."""
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"{text[:20]!r}... is more text than a cell holds. Write a .tsv instead.")
    coded = html.escape(_CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", text), quote=False)
    space = ' xml:space="preserve"' if re.search(r"\s", text) else ""
    return f'<c t="inlineStr"{style}><is><t{space}>{coded}</t></is></c>'
