"""Weigh the ways in which a table could be read, and read it in the one that is clearly best."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.clock import MOST_JUDGED, Clock, find_clock, glance
from lagwire.reading.samples.in_columns import from_columns, is_square
from lagwire.reading.samples.in_rows import from_rows, heading_side, sample_columns
from lagwire.reading.samples.labelling import listed_column, matches
from lagwire.reading.samples.labels import Samples, Side
from lagwire.reading.samples.long import from_long, long_columns
from lagwire.reading.samples.variables import checked_variables
from lagwire.reading.tables.table import Table
from lagwire.reading.text.roles import Role, role, sure_role
from lagwire.reading.text.sample_names import Evidence
from lagwire.reading.text.times import duration, is_time

# Weights on the scale of `Evidence`: for names that look like samples', and for a heading such
# as `gene`. A reading that leads by no more than the margin is not to be trusted.
_LIKE_SAMPLES, _LIKE_VARIABLES, _MARGIN = 15, 30, 5
_SAMPLE_NAME = re.compile(
    r"((s|t|tp|time|step|sample|array|obs|row|cell|state|gsm|[se]rr)[ _.-]?)?\d+", re.IGNORECASE
)


class Reading(NamedTuple):
    """One way to read a table, with the first of its variables and samples."""

    weight: int
    layout: str
    variables: Sequence[str] = ()
    samples: Sequence[str] = ()

    def __str__(self) -> str:
        variables, samples = (
            listing([*names[:3], *["..."] * (len(names) > 3)])
            for names in (self.variables, self.samples)
        )
        return f"`layout='{self.layout}'` gives the variables {variables} in samples {samples}"


def samples_of(table: Table, options: Options, sheet: Table | None) -> Samples:
    """The samples in a table of any layout."""
    if not any(map(table.has_numbers, reversed(range(len(table.header))))):
        raise InputError(
            f"{table.name} has no column of numbers. Check that it is the data file. "
            "If its cells were split wrongly, give `delimiter=` or `decimal=`."
        )
    layout = options.layout or _layout(table, options, sheet)
    reader = {"columns": from_columns, "rows": from_rows, "long": from_long}[layout]
    samples = checked_variables(reader(table, options, sheet))
    samples.notes[:0] = table.notes
    return samples


def _layout(table: Table, options: Options, sheet: Table | None) -> str:
    if options.value_column:
        return "long"
    if sheet is not None:
        if matches(sheet, table.header)[0] >= listed_column(sheet, table)[0]:
            return "rows"
        return "long" if long_columns(table, options, ()) else "columns"
    if is_square(table):
        return "columns"
    best, second, *_ = sorted(_readings(table, options), key=lambda own: -own.weight)
    if best.weight - second.weight > _MARGIN:
        return best.layout
    raise InputError(
        f"{table.name} can be read in two ways. Choose one: {best}; or {second}. Times can also "
        "come from `samples=` or `pattern=`, and for single cells from `pseudotime=`."
    )


def _readings(table: Table, options: Options) -> list[Reading]:
    """The samples lie along the side that speaks more clearly of times, and less of variables."""
    columns = sample_columns(table.take(slice(MOST_JUDGED)), MOST_JUDGED)
    header = [table.header[column] for column in columns]
    heading = heading_side(table, columns, options)
    given = options.time_column or options.pseudotime
    if isinstance(given, str) and heading.table.has(given):
        in_row = any(map(is_time, glance(heading.table, heading.table.find(given))))
        if in_row and not (table.has(given) and any(map(is_time, glance(table, 0)))):
            return [Reading(Evidence.NAMED, "rows"), Reading(0, "columns")]
    down = find_clock(Side(table), options)
    across = find_clock(heading, options) if columns and not given else Clock()

    texts = [column for column in range(len(table.header)) if table.is_text(column)]
    corner = sure_role(table.header[0])
    has_names = bool(texts) or corner is not None
    names = glance(table, texts[0] if texts else 0)
    is_grouped = bool(texts) and role(table.header[texts[0]]) in (Role.SERIES, Role.REPLICATE)
    is_aside = bool(texts) and texts[0] > 0 and corner is not Role.NAME
    is_sampled = corner is Role.SAMPLE or is_grouped or is_aside or not has_names
    is_sampled |= corner is not Role.VARIABLE and _are_samples(names)
    in_columns = max(down.weight, _LIKE_SAMPLES * is_sampled)
    in_rows = max(across.weight, _LIKE_SAMPLES * (bool(texts) and _are_samples(header)))
    is_headed = any(sure_role(table.header[column]) is Role.VARIABLE for column in texts)
    if options.name_column or is_headed or (corner is Role.VARIABLE and across.weight):
        in_rows += _LIKE_VARIABLES
    if down.kind == across.kind == "times" and corner is Role.TIME:
        # Time heads both the first column and the first row. It usually means the column.
        in_columns += Evidence.LIKELY
        if min(down.weight, across.weight) == Evidence.NAMED:
            in_columns += _like_a_design(glance(table, 0), counting=0)
            in_rows += _like_a_design(header, counting=-Evidence.LIKELY)
    readings = [
        Reading(in_columns, "columns", header, names if has_names else ["row 1", "row 2"]),
        Reading(in_rows, "rows", names if has_names else ["row 1", "row 2"], header),
    ]
    if found := long_columns(table, options, down.columns):
        long = find_clock(Side(table, besides=found), options).weight + _LIKE_VARIABLES + 10
        labels = glance(table, down.columns[0]) if down.columns else ["row 1", "row 2"]
        readings[0] = Reading(long, "long", glance(table, found[0]), labels)
    return readings


def _are_samples(names: Sequence[str]) -> bool:
    return bool(names) and bool(np.mean([bool(_SAMPLE_NAME.fullmatch(n)) for n in names]) > 0.5)


def _like_a_design(words: Sequence[str], counting: int) -> int:
    """Times tend to start at zero and to rise. Numbers that name variables count, or jump about."""
    times = np.array([own[0] for own in map(duration, words) if own] or [1])
    steps = np.diff(times)
    if counting and (steps == 1).all():
        return counting
    if times.min() <= 0:
        return Evidence.LIKELY
    return -Evidence.CLEAR if (steps < 0).sum() > len(times) / 4 else 0
