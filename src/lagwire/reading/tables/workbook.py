"""Workbooks: .xlsx, .xls, .xlsb and .ods."""

import re
import zipfile
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import IO, Any

from lagwire.errors import unknown
from lagwire.reading.tables import limits
from lagwire.reading.tables.files import File, damaged

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>')


def sheets(file: File, wanted: Sequence[str] | None = None) -> dict[str, list[list[Any]]]:
    """The rows of the wanted sheets, which may be given with wildcards; by default, all in view."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with damaged(file.name, "a workbook"):
        if file.starts_with(SIGNATURES[0]):
            _check_size(file)
        book = CalamineWorkbook.from_filelike(file.rewound())
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if wanted:
            names = [name for given in wanted for name in _matches(given, book.sheet_names)]
        return {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            for name in names
        }


def _matches(given: str, names: Sequence[str]) -> list[str]:
    found = [given] if given in names else [n for n in names if fnmatch(n.strip(), given)]
    if not found:
        raise unknown("sheet", given, names)
    return found


def _check_size(file: File) -> None:
    with zipfile.ZipFile(file.rewound()) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check(file.name, size, limits.MOST_WORKBOOK_BYTES, "bytes in a workbook")
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                with archive.open(member) as sheet:
                    limits.check_cells(file.name, _area(sheet), bytes_each=100)


def _area(sheet: IO[bytes]) -> int:
    """The cells up to the farthest one. The library holds them all, even the empty ones."""
    rows, columns = 0, 0
    while chunk := sheet.read(2**22):
        if found := _CELL.findall(chunk):
            rows = max(rows, int(found[-1][1]))
            for letters in {letters for letters, _ in found}:
                digits = enumerate(reversed(letters))
                columns = max(columns, sum((code - 64) * 26**place for place, code in digits))
    return rows * columns


def holds_numbers(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether a sheet has a block of numbers, and so is more than notes."""
    return sum(sum(isinstance(cell, float | int) for cell in row) > 1 for row in rows[:200]) > 1
