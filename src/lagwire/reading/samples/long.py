"""Long tables, with a row for each measurement: what `melt` gives, and a qPCR machine's export."""

import numpy as np

from lagwire.arrays import Floats
from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.clock import find_clock
from lagwire.reading.samples.labelling import labelled
from lagwire.reading.samples.labels import Labels, Samples, Side
from lagwire.reading.samples.runs import series_by_time
from lagwire.reading.samples.variables import display_names
from lagwire.reading.tables import limits
from lagwire.reading.tables.table import Table
from lagwire.reading.text.roles import Role, role, sure_role
from lagwire.reading.text.words import Words, first_rows, groups, occurrence


def long_columns(table: Table, options: Options, times: tuple[int, ...]) -> tuple[int, ...]:
    """If the table is a long one, its column of names and then those that may hold its values."""
    roles = [role(name) for name in table.header]
    free = [
        column
        for column, own in enumerate(roles)
        if own not in (Role.SERIES, Role.REPLICATE, Role.SAMPLE)
        and (column not in times or own is Role.VARIABLE)
        and table.header[column] not in (options.inputs or ())
    ]
    if options.name_column:
        names = [table.find(options.name_column)]
    else:
        names = [column for column in free if _holds_names(table, column)]
        names.sort(key=lambda c: (roles[c] is not Role.VARIABLE, roles[c] is not Role.NAME))
    if not names:
        return ()
    if options.value_column:
        return names[0], table.find(options.value_column)
    numeric = [c for c in free if table.header[c] and c not in names and not table.is_text(c)]
    numeric = [column for column in numeric if not table.blank(column).all()]
    values = [c for c in free if roles[c] is Role.VALUE and c not in names]
    is_named = roles[names[0]] in (Role.VARIABLE, Role.NAME) or bool(options.name_column)
    sure = [column for column in values if sure_role(table.header[column])]
    chosen = numeric if len(numeric) == 1 else sure or (values if is_named else [])
    if len(chosen) == 1:
        return names[0], chosen[0]
    is_timed = any(column not in names for column in times)
    return (
        (names[0], *numeric)
        if is_timed and sure_role(table.header[names[0]]) is Role.VARIABLE
        else ()
    )


def _holds_names(table: Table, column: int) -> bool:
    """Whether the column repeats words, or is named like the `gene` of `gene, time, value`."""
    is_named = sure_role(table.header[column]) is Role.VARIABLE
    if is_named and Role.VALUE in map(sure_role, table.header):
        return True
    if not table.is_text(column):
        return False
    levels = len(table.words(column).levels)
    return levels < len(table) if is_named else 1 < levels <= len(table) / 2


def from_long(table: Table, options: Options, sheet: Table | None) -> Samples:
    times = () if sheet else find_clock(Side(table), options).columns
    if len(found := long_columns(table, options, times)) > 2:
        raise InputError(
            f"{table.name} is a long table with several columns of numbers "
            f"({listing(table.header[c] for c in found[1:])}). Choose one with `value_column=`."
        )
    if len(found) < 2:
        raise InputError(
            f"{table.name}: it is not clear which of {listing(table.header)} hold the variables' "
            "names and their values. Give `name_column=` and `value_column=`."
        )
    names, values = found
    rows, labels = labelled(Side(table, besides=found), options, sheet)
    if labels.times is None:
        raise InputError(f"{table.name} is a long table with no times. Give `time_column=`.")
    table = table.take(rows)
    for row in np.flatnonzero(table.blank(names))[:1]:
        raise InputError(f"{table.place(row, names)}: the name is missing. Fill it in.")
    words = table.words(names)
    samples = pivoted(table.name, words, table.numbers(values), labels, options)
    samples.layout |= {"names_from": table.title(names), "values_from": table.title(values)}
    if options.display_names is not None:
        firsts = table.take(first_rows(words.codes))
        samples.display_names = display_names(firsts, words.levels, options)
    return samples


def pivoted(source: str, names: Words, values: Floats, labels: Labels, options: Options) -> Samples:
    """Gather the measurements that share their labels into samples."""
    assert labels.times is not None
    sample = groups(*labels.keys)
    limits.check_cells(source, (int(sample.max()) + 1) * len(names.levels))
    is_measured = np.zeros((sample.max() + 1, len(names.levels)), dtype=bool)
    is_measured[sample, names.codes] = True
    if np.count_nonzero(is_measured) < len(values):
        if len(labels.keys) == 1 and options.replicates != "average":
            runs = np.empty(len(values), dtype=np.int64)
            order = np.argsort(names.codes, kind="stable")
            for rows in np.split(order, np.cumsum(np.bincount(names.codes))[:-1]):
                runs[rows] = series_by_time(labels.times[rows], source)
            if runs.any():
                labels.series["times that restart"] = Words.of(runs + 1)
                sample = groups(runs, sample)
        repeat = occurrence(groups(sample, names.codes))
        if repeat.any():
            labels.replicates["equal times"] = Words.of(repeat + 1)
            sample = groups(sample, repeat)
    first = first_rows(sample)
    limits.check_cells(source, len(first) * len(names.levels))
    matrix = np.full((len(first), len(names.levels)), np.nan)
    matrix[sample, names.codes] = values
    return Samples(source, matrix, names.levels, labels.take(first), {"variables_in": "long"})
