"""Work out which way round a table lies."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lagwire.errors import InputError, listing
from lagwire.reading import cells
from lagwire.reading.in_columns import from_columns
from lagwire.reading.in_rows import from_rows, sample_columns
from lagwire.reading.label_columns import MOST_JUDGED, time_columns
from lagwire.reading.labels import Samples
from lagwire.reading.long import from_long, long_columns
from lagwire.reading.roles import Role, role, sure_role
from lagwire.reading.sample_names import Evidence, read_sample_names
from lagwire.reading.sample_sheet import listed, listed_column
from lagwire.reading.settings import Settings
from lagwire.reading.table import Table

_SUMMARIES = {"total": "sum", "sum": "sum", "mean": "mean", "average": "mean"}
_SAMPLE_NAME = re.compile(
    r"((s|t|tp|time|step|sample|array|obs|row|cell|state|gsm|[se]rr)[ _.-]?)?\d+", re.IGNORECASE
)


def samples_of(table: Table, settings: Settings, sheet: Table | None) -> Samples:
    """The samples in a table of any layout."""
    if settings.ignore:
        table = table.without({table.find(name) for name in settings.ignore})
    if not any(map(table.has_numbers, reversed(range(len(table.header))))):
        raise InputError(
            f"{table.name} has no column of numbers. Check that it is the data file. "
            "If its cells were split wrongly, give `delimiter=` or `decimal=`."
        )
    table = _without_total(table)
    layout = settings.layout or _layout(table, settings, sheet)
    reader = {"columns": from_columns, "rows": from_rows, "long": from_long}[layout]
    samples = reader(table, settings, sheet)
    samples.notes[:0] = table.notes
    return samples


def _without_total(table: Table) -> Table:
    """Drop a last row that is named Total or Mean, and is that of the rows above."""
    name = "" if table.is_typed(0) else cells.text(table.columns[0][-1])
    if (summary := _SUMMARIES.get(name.lower().rstrip(":"))) is None or len(table) < 3:
        return table
    numeric = [column for column in range(1, len(table.header)) if table.is_typed(column)]
    values = table.matrix(numeric)
    stated = ~np.isnan(values[-1])
    expected = pd.DataFrame(values[:-1, stated]).agg(summary)
    if not np.allclose(expected, values[-1, stated], rtol=1e-3):
        return table
    table.notes.append(f"The last row, {name}, sums up the others and is left out.")
    return table.take(slice(-1))


def _layout(table: Table, settings: Settings, sheet: Table | None) -> str:
    if settings.value_column:
        return "long"
    if sheet is not None:
        in_column = listed(sheet, table.words(listed_column(sheet, table)).levels)[1]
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
    if not is_named or table.is_text(0):
        return is_named and not time_columns(table, Settings())
    # The names may be numbers, as Entrez's IDs are.
    names = table.header[1:MOST_JUDGED]
    is_timed = (
        all(map(cells.is_number, names)) and read_sample_names(names).evidence == Evidence.SURE
    )
    return is_timed and bool((np.diff(table.parsed(0)[0]) < 0).sum() > len(table) / 4)


def _by_names(table: Table, settings: Settings) -> str:
    """The samples lie along the side whose names speak more clearly of times."""
    header = [table.header[column] for column in sample_columns(table)]
    across = max(
        read_sample_names(names[:MOST_JUDGED], settings.pattern).evidence
        for names in [header, *(margin[1:] for margin in table.margins)]
    )
    texts = [c for c in range(len(table.header)) if table.is_text(c)]
    corner = sure_role(table.header[0])
    has_names = bool(texts) or corner in (Role.NAME, Role.SAMPLE)
    names = table.words(texts[0] if texts else 0).tolist() if has_names else []
    down = read_sample_names(names[:MOST_JUDGED], settings.pattern).evidence
    roles = {sure_role(table.header[column]) for column in texts}
    if names == header:
        return "columns"
    if across >= down and (Role.VARIABLE in roles or (corner is Role.VARIABLE and across)):
        return "rows"
    if Evidence.SURE in (across, down) and across != down:
        return "rows" if across > down else "columns"
    if Role.VARIABLE in roles:
        return "rows"
    # Names such as IL2, IL4 and IL6 pass for times, so these count only if nothing speaks against.
    is_grouped = bool(texts) and role(table.header[texts[0]]) in (Role.SERIES, Role.REPLICATE)
    is_aside = bool(texts) and texts[0] > 0 and corner is not Role.NAME
    samples_down = down == Evidence.LIKELY or corner is Role.SAMPLE or is_grouped or is_aside
    samples_down |= not names or _are_samples(names)
    samples_across = across == Evidence.LIKELY or (bool(texts) and _are_samples(header))
    if samples_down != samples_across:
        return "columns" if samples_down else "rows"
    raise InputError(
        f"{table.name}: it is not clear whether the columns ({listing(header, 3)}) are variables "
        "or samples. Say where the variables are with "
        "`layout='columns'` or `layout='rows'`. Times can come from `samples=` or `pattern=`, "
        "and for single cells from `pseudotime=`."
    )


def _are_samples(names: Sequence[str]) -> bool:
    return bool(names) and bool(np.mean([bool(_SAMPLE_NAME.fullmatch(n)) for n in names]) > 0.5)
