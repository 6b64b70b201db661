"""Tables as .tsv for programs, and as .csv and .xlsx for spreadsheets."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from lagwire.atomic import check_writable, whole_file
from lagwire.core.network import Network
from lagwire.formats import by_ending
from lagwire.formats.rows import spelled_rows
from lagwire.reading.text.cells import FORMULA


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
    def cell(value: Any) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        return str(value) if isinstance(value, float | int) else spell(str(value))

    if header:
        yield separator.join(spell(str(name)) for name in table.columns) + "\n"
    for rows in spelled_rows(table, cell, separator=separator):
        yield "\n".join(rows) + "\n"


def _write_xlsx(table: pd.DataFrame, path: Path) -> None:
    from lagwire.formats import xlsx

    xlsx.write(table, path)
