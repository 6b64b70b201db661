"""Work out which way round a table lies."""

import re
from collections.abc import Sequence

import numpy as np

from lagwire.errors import InputError, listing
from lagwire.reading.in_columns import from_columns
from lagwire.reading.in_rows import from_rows, sample_columns
from lagwire.reading.label_columns import MOST_JUDGED, time_columns
from lagwire.reading.labels import Samples
from lagwire.reading.long import from_long, long_columns
from lagwire.reading.roles import Role, role, sure_role
from lagwire.reading.sample_names import Evidence, read_sample_names
from lagwire.reading.sample_sheet import listed
from lagwire.reading.settings import Settings
from lagwire.reading.table import Table

_SAMPLE_NAME = re.compile(
    r"((s|t|tp|time|step|sample|array|obs|row|cell|state|gsm|[se]rr)[ _.-]?)?\d+", re.IGNORECASE
)


def samples_of(table: Table, settings: Settings, sheet: Table | None) -> Samples:
    """The samples in a table of any layout."""
    if settings.ignore:
        table = table.without({table.find(name) for name in settings.ignore})
    if not any(map(table.has_numbers, range(len(table.header)))):
        raise InputError(
            f"{table.name} has no column of numbers. Check that it is the data file. "
            "If its cells were split wrongly, give --delimiter or --decimal."
        )
    layout = settings.layout or _layout(table, settings, sheet)
    reader = {"columns": from_columns, "rows": from_rows, "long": from_long}[layout]
    samples = reader(table, settings, sheet)
    samples.notes[:0] = table.notes
    return samples


def _layout(table: Table, settings: Settings, sheet: Table | None) -> str:
    if settings.value_column:
        return "long"
    if sheet is not None:
        texts = [c for c in range(len(table.header)) if c == 0 or not table.is_typed(c)]
        in_column = max(listed(sheet, table.words(column).levels)[1] for column in texts)
        if listed(sheet, table.header[1:])[1] >= in_column:
            return "rows"
    elif _has_row_of_times(table):
        return "rows"
    if long_columns(table, settings):
        return "long"
    is_cells = settings.pseudotime or Role.PSEUDOTIME in map(role, table.header)
    if sheet is not None or is_cells or time_columns(table, settings):
        return "columns"
    return "rows" if settings.name_column else _by_names(table, settings)


def _has_row_of_times(table: Table) -> bool:
    """Whether the heading has a row such as `time, 0, 10, 20` above the variables' names."""
    is_named = any(sure_role(row[0]) is Role.TIME for row in [table.header, *table.margins])
    return is_named and not table.has_numbers(0, 0.5) and not time_columns(table, Settings())


def _by_names(table: Table, settings: Settings) -> str:
    """The samples lie along the side whose names speak more clearly of times."""
    header = [table.header[column] for column in sample_columns(table)]
    across = max(
        read_sample_names(names[:MOST_JUDGED], settings.pattern).evidence
        for names in [header, *(margin[1:] for margin in table.margins)]
    )
    texts = [c for c in range(len(table.header)) if not table.has_numbers(c, 0.5)]
    corner = sure_role(table.header[0])
    if not texts and corner not in (Role.NAME, Role.SAMPLE):
        has_names = table.is_whole(0) and len(table.words(0).levels) == len(table) > 2
        return "rows" if across >= (Evidence.LIKELY if has_names else Evidence.SURE) else "columns"
    names = table.words(texts[0] if texts else 0).tolist()
    if names == header:
        return "columns"
    down = read_sample_names(names[:MOST_JUDGED], settings.pattern).evidence
    if any(sure_role(table.header[column]) is Role.VARIABLE for column in texts):
        if down < Evidence.SURE or across >= down:
            return "rows"
    if max(across, down) >= Evidence.LIKELY and across != down:
        return "rows" if across > down else "columns"
    is_grouped = any(role(table.header[c]) in (Role.SERIES, Role.REPLICATE) for c in texts)
    only_grouped = is_grouped and len(set(names)) < len(names)
    if corner is Role.SAMPLE or only_grouped or (_are_samples(names) and not texts):
        return "columns"
    if _are_samples(header) != _are_samples(names):
        return "rows" if _are_samples(header) else "columns"
    if texts and texts[0] > 0 and corner is not Role.NAME:
        return "columns"
    raise InputError(
        f"{table.name}: neither the columns ({listing(header, 3)}) nor the rows "
        f"({listing(names, 3)}) clearly carry times. Say where the variables are with "
        "--layout columns or --layout rows. Times can come from --samples or --pattern, "
        "and for single cells from --pseudotime."
    )


def _are_samples(names: Sequence[str]) -> bool:
    return bool(names) and bool(np.mean([bool(_SAMPLE_NAME.fullmatch(n)) for n in names]) > 0.5)
