"""Delimited text. The first rows show the form, and pandas reads the rest as a stream."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

import numpy as np
import pandas as pd

from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.tables import limits
from lagwire.reading.tables.files import File
from lagwire.reading.tables.heading import Heading, Rows
from lagwire.reading.tables.table import HEAD_ROWS, Table, head_of, headed
from lagwire.reading.text import cells
from lagwire.reading.text.roles import Role, role

_HEAD_CHARACTERS = 2**15
_FEWEST_HEAD_LINES = 6
_WIDE = 1000
_SAMPLE_LINES, _SAMPLE_WIDTH = 12, 1000
# Up to this many rows, a first column of numbers may be names such as 007, and is kept as text.
_MOST_NAMES = 200_000
_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " "}


def read_delimited(file: File, options: Options, skip: int = 0) -> Table:
    """The table that starts after `skip` lines."""
    lines = file.count_lines()
    encoding = options.encoding or file.encoding()
    with file.text(encoding) as stream:
        head = _head(_after(stream, skip))
    delimiter = _delimiter(options.delimiter) or delimiter_of(head)
    limits.check(file.name, head[-1].count(delimiter), limits.MOST_COLUMNS, "columns")
    rows = list(split(head, delimiter, file.name))
    heading = head_of(rows, file.name)
    sample = rows[heading.body :]
    width = max(map(len, [heading.names or [], *sample]))
    limits.check_cells(file.name, lines * width)
    _refuse_long_rows(file.name, heading, sample, skip)
    decimal = options.decimal or cells.decimal_mark(
        (cell for row in sample for cell in row[1:] or row), file.name, delimiter
    )
    text = _text_columns(heading, sample, lines)
    with file.text(encoding) as stream:
        try:
            body = _after(stream, skip)
            columns = _columns(body, delimiter, decimal, heading.body, width, text, sample, lines)
        except pd.errors.ParserError as error:
            raise _malformed(file.name, error, skip) from error
    table = headed(file.name, heading, columns, skip + 1, decimal=decimal)
    if (ends_blank := table.blank(len(table.header) - 1)).any():
        with file.text(encoding) as stream:
            _check_short_rows(table, stream, delimiter, ends_blank)
    return table


def delimiter_of(lines: Sequence[str], candidates: str = ",;\t| ") -> str:
    """The delimiter, judged from the last lines, which are past any title."""
    from clevercsv import Sniffer

    filled = [line for line in lines if line.strip() and not line.startswith(("#", "```"))]
    sample = "\n".join(line[:_SAMPLE_WIDTH].rstrip("\n ") for line in filled[-_SAMPLE_LINES:])
    dialect = Sniffer().sniff(sample.replace("\0", ""), delimiters=candidates)
    return str(dialect.delimiter) if dialect and dialect.delimiter else "\t"


def split(lines: Iterable[str], delimiter: str, name: str) -> Iterator[list[str]]:
    """Each row's cells, trimmed."""
    if delimiter == " ":
        lines = (line.strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield [cells.text(cell) for cell in row]
    except csv.Error as error:
        raise InputError(
            f"{name}, line {reader.line_num}: {error}. Look for a quote that is never closed."
        ) from error


def _after(stream: IO[str], lines: int) -> IO[str]:
    for _ in range(lines):
        stream.readline()
    return stream


def _head(stream: IO[str]) -> list[str]:
    lines, size = [], 0
    for line in islice(stream, HEAD_ROWS):
        lines.append(line)
        size += len(line)
        if size > _HEAD_CHARACTERS and len(lines) >= _FEWEST_HEAD_LINES:
            break
    return lines or [""]


def _delimiter(given: str | None) -> str | None:
    delimiter = given and _DELIMITERS.get(given, given)
    if delimiter and (len(delimiter) > 1 or not delimiter.isascii() or delimiter in '"\r\n'):
        raise InputError(f"`delimiter=` must be tab, space or one character, not {given!r}.")
    return delimiter


def _text_columns(heading: Heading, sample: Rows, lines: int) -> set[int]:
    """The columns to keep exactly as they are written, since they may hold names."""
    named = {
        column
        for row in sample
        for column, cell in enumerate(row)
        if not cells.is_number(cell) and not cells.is_missing(cell)
    }
    if lines <= _MOST_NAMES:
        roles = [role(name) for name in heading.names or []]
        named |= {column for column, own in enumerate(roles) if own not in (None, Role.VALUE)}
        named.add(0)
    return named


def _columns(
    stream: IO[str],
    delimiter: str,
    decimal: str,
    skip: int,
    width: int,
    text: set[int],
    head: Rows,
    lines: int,
) -> list[Any]:
    # Only spellings seen so far are parsed fast. Any other turns its column to text for a while.
    gaps = {"", "NA"} | {cell for row in head for cell in row if cells.is_missing(cell)}
    # Both forms keep names as they are. One costs pandas time by the column, the other by the row.
    as_text: dict[str, Any] = {"converters": dict.fromkeys(text, str), "na_values": gaps}
    is_tall = lines > _MOST_NAMES
    if width < _WIDE:
        by_column = {column: gaps for column in range(width) if column not in text}
        as_text = {
            "dtype": dict.fromkeys(text, "category" if is_tall else object),
            "na_values": by_column,
        }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        frame: pd.DataFrame = pd.read_csv(
            stream,
            sep=r"\s+" if delimiter == " " else delimiter,
            decimal=decimal,
            header=None,
            names=range(width),
            skiprows=skip,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            **as_text,
        )
    return [_compact(own) if is_tall else own.to_numpy() for _, own in frame.items()]


def _compact(column: pd.Series[Any]) -> Any:
    """The labels of a long table repeat, and take a byte or two each where they can."""
    if column.dtype.kind == "i":
        return column.to_numpy(np.result_type(*map(np.min_scalar_type, column.agg(["min", "max"]))))
    return column.array if column.dtype == "category" else column.to_numpy()


def _refuse_long_rows(name: str, heading: Heading, sample: Rows, skip: int) -> None:
    """A cell beyond the header shows a stray delimiter, which has shifted the row."""
    width = len(heading.names or sample[0])
    for line, row in enumerate(sample, skip + heading.body + 1):
        if any(row[width:]):
            raise _too_long(name, line, len(row), width)


def _too_long(name: str, line: int, count: int, width: int) -> InputError:
    return InputError(
        f"{name}, line {line}: there are {count} cells under a header of {width}. Remove the "
        "extra cells, quote any that hold the delimiter, or name the delimiter with `delimiter=`."
    )


def _malformed(name: str, error: Exception, skip: int) -> InputError:
    if found := re.search(r"Expected (\d+) fields in line (\d+), saw (\d+)", str(error)):
        width, line, count = map(int, found.groups())
        return _too_long(name, line + skip, count, width)
    cause = str(error).rpartition("error: ")[2].strip()
    return InputError(f"{name} is not a regular table: {cause}. Look for an unclosed quote.")


def _check_short_rows(table: Table, stream: IO[str], delimiter: str, suspects: Any) -> None:
    """pandas fills a short row with gaps, though it may be a file that was cut off."""
    lines = set(table.lines[suspects & ~table.blank_rows(start=1)].tolist())
    short = [
        number
        for number, line in enumerate(islice(stream, int(np.max([0, *lines]))), 1)
        if number in lines
        and (len(line.split()) if delimiter == " " else line.count(delimiter) + 1)
        < len(table.header)
    ]
    if short and delimiter == " ":
        raise InputError(
            f"{table.name}, line {short[0]}: a cell is missing, and spaces do not show which. "
            "Write NA for a missing value."
        )
    if short:
        table.notes.append(f"Lines that end early, with the rest as missing: {listing(short)}.")
