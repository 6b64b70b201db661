"""Split lines of text into cells."""

import csv
from collections.abc import Iterable, Iterator, Sequence

from lagwire.errors import InputError
from lagwire.reading import cells

_SAMPLE_LINES = 12
_SAMPLE_WIDTH = 1000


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
