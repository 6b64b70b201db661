"""Find the header among the first rows of a table, below any title."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lagwire.reading.text.cells import is_missing, is_number, number
from lagwire.reading.text.roles import Role, role, sure_role
from lagwire.reading.text.times import duration, is_time

Rows = Sequence[Sequence[str]]
# What kind of row it is shows in this many cells.
_JUDGED = 50


@dataclass(frozen=True)
class Heading:
    """The column names, any further rows that describe the columns, and where the data start."""

    names: list[str] | None
    margins: list[list[str]]
    body: int
    below: Sequence[str] = ()  # The heading's last row, if that is not the names.


def first_table_row(rows: Rows) -> int:
    """The first row that is no title, comment, `key, value` line or instrument's preamble."""
    counts = [0 if _is_comment(row) else _filled(row) for row in rows]
    most, start = max(counts), _past_preamble(rows, counts)
    for place, (row, count) in enumerate(zip(rows[start:], counts[start:], strict=True), start):
        below = next((later for later in rows[place + 1 :] if any(later)), [])
        over_numbers = not _is_comment(below) and any(map(is_number, below))
        if _is_comment(row) and over_numbers and _filled(_uncommented(row)) == _filled(below) > 1:
            return place
        # Prism names a variable only above the first of its replicates.
        is_timed = count > 1 and sure_role(row[0]) is Role.TIME and not is_number(row[1] or "0")
        if is_timed and _filled(below) > most / 2 and all(map(is_number, filter(None, below))):
            return place
        if count == 2 < most and row[0]:
            if over_numbers and _filled(below) <= 3 == most and sure_role(below[0]) is None:
                return place
        elif count > most / 2 or (count and count == most - 1 and not row[0]):
            return place
    return counts.index(most)


def _past_preamble(rows: Rows, counts: list[int]) -> int:
    """The last header before the measurements that follows an empty row or stands over times."""
    most, start = max(counts), 0
    for place, row in enumerate(rows):
        is_wide, numbers = counts[place] > most / 2, sum(map(is_number, row[:_JUDGED]))
        is_header = any(map(sure_role, filter(None, row[:_JUDGED]))) or not any(
            cell and (number(cell) is not None or is_time(cell)) for cell in row[:_JUDGED]
        )
        below = zip(row[:_JUDGED], rows[place + 1] if place + 1 < len(rows) else [], strict=False)
        heads_times = (
            not numbers
            and not any(map(is_time, row[1:_JUDGED]))
            and any(sure_role(name) is Role.TIME and is_time(cell) for name, cell in below)
        )
        if (
            is_wide
            and row not in rows[:place]
            and (heads_times or (is_header and place and not any(rows[place - 1])))
        ):
            start = place
        if is_wide and (numbers > 1 or (numbers and is_time(row[0]))):
            return start
    return 0


def aligned(row: Sequence[str], below: Rows) -> list[str]:
    """The header, in line with the rows below it. R leaves out the cell above its row names."""
    names = _uncommented(row)
    rows = [later for later in below if _filled(later) > 1]
    is_short = bool(rows) and all(len(later) == len(names) + 1 for later in rows)
    return ["", *names] if is_short and any(later[-1] for later in rows) else names


def find_heading(rows: Rows) -> Heading:
    """The heading of a table of measurements, which may take several rows or none."""
    first = first_table_row(rows)
    if _is_data(rows[first], rows[first + 1 :]):
        return Heading(None, [], first)
    body = first + 1
    while body < len(rows) - 1 and _describes_columns(rows[body], rows[first], rows[body + 1 :]):
        body += 1
    heads = [aligned(row, rows[body:]) for row in rows[first:body] if any(row)]
    names = max(heads, key=lambda row: (Role.TIME in map(role, row), len(set(row) - {""})))
    below = () if names is heads[-1] else heads[-1]
    heads.remove(names)
    if first and any(rows[first - 1][1:]):
        heads.append(list(rows[first - 1]))
    return Heading(names, [_spread(row, len(names)) for row in heads], body, below)


def _filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def _is_comment(row: Sequence[str]) -> bool:
    """Whether the row starts with a #, and is not QIIME's `#SampleID` or `#OTU ID`."""
    is_marked = bool(row) and row[0].startswith("#") and not is_missing(row[0])
    return is_marked and not re.fullmatch(r"#(sample|otu) ?id", row[0], re.IGNORECASE)


def _uncommented(row: Sequence[str]) -> list[str]:
    if not row or not row[0].startswith("#") or is_missing(row[0]):
        return list(row)
    return list(row[1:]) if row[0] == "#" else [row[0].lstrip("# "), *row[1:]]


def _is_data(row: Sequence[str], below: Rows) -> bool:
    """Whether a first row holds measurements, and not times or pandas' column numbers."""
    if not all(is_number(cell) or is_missing(cell) for cell in row) or not row[0]:
        return False
    counts_columns = len(row) > 2 and list(row) == [str(place) for place in range(len(row))]
    over_names = any(later and number(later[0]) is number(later[0], ",") is None for later in below)
    return not counts_columns and not over_names


def _describes_columns(row: Sequence[str], top: Sequence[str], below: Rows) -> bool:
    """Whether a row under the first one holds units, times or groups, and not measurements."""
    if not any(row):
        return False
    is_timed = all((duration(cell) or (0, None))[1] for cell in top[1:])
    if is_timed and sure_role(top[0]) is Role.VARIABLE and sure_role(row[0]) is Role.TIME:
        return False  # Under `gene, 0h, 1h`, Time is a gene.
    if sure_role(row[0]) in (Role.TIME, Role.SERIES, Role.REPLICATE, Role.VARIABLE):
        return not any(later and sure_role(later[0]) is sure_role(row[0]) for later in below[:3])
    if not row[0] and len(set(top[1:])) < len(top[1:]):
        return True
    last = max(below, key=lambda later: sum(map(is_number, later)))
    over_numbers = [cell for cell, under in zip(row, last, strict=False) if is_number(under)]
    words = [cell for cell in over_numbers if not is_missing(cell)]
    # A variable may be named and then read `<LOD` throughout.
    is_variable = len(set(words)) == 1 and not is_missing(row[0]) and not is_number(last[0])
    has_numbers = any(number(word) is not None or is_number(word) for word in words)
    return len(words) > 1 and not has_numbers and not is_variable


def _spread(row: list[str], width: int) -> list[str]:
    """Repeat a group's name over the empty cells to its right, as a merged cell would."""
    cells = (row + [""] * width)[:width]
    for place in range(2, width):
        cells[place] = cells[place] or cells[place - 1]
    return cells
