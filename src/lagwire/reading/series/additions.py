"""What options add to series from any source: steady samples, inputs, and names to display."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, listing, unknown
from lagwire.reading.options import Options
from lagwire.reading.series.steady import with_steady
from lagwire.reading.tables.files import is_path
from lagwire.reading.tables.side import side_table
from lagwire.reading.tables.table import Table
from lagwire.reading.text import times
from lagwire.reading.text.roles import Role, role, symbol_column

_STARTS, _ENDS = ("start", "begin", "from", "on"), ("end", "stop", "to", "until", "off")


def with_additions(data: TimeSeries, options: Options) -> TimeSeries:
    if options.steady is not None:
        data = with_steady(data, options)
    if options.input_periods is not None:
        data = _with_periods(
            data, side_table(options.input_periods, "input_periods", options.decimal)
        )
    if options.inputs:
        # A list may cover more than was measured.
        if not (inputs := [name for name in options.inputs if name in data.variables]):
            raise InputError(
                f"None of the inputs ({listing(options.inputs)}) is in the data or the sample "
                f"sheet. Name a column, or a variable such as {listing(data.variables, 3)}."
            )
        data = data.with_design(inputs=inputs)
    return data if options.display_names is None else _with_display_names(data, options)


def _with_display_names(data: TimeSeries, options: Options) -> TimeSeries:
    given = options.display_names
    if isinstance(given, str) and not is_path(given):
        if not data.display_names:
            raise InputError(
                f"The data have no column {given!r} with other names for the variables. "
                "Give `display_names=` a file with a row for each: its name, and what to show."
            )
        return data
    if not isinstance(given, Mapping | pd.Series):
        table, known = side_table(given, "display_names", ".", header=False), set(data.variables)
        columns = [table.words(column).tolist() for column in range(len(table.header))]
        names = columns.pop(int(np.argmax([len(known.intersection(own)) for own in columns])))
        headings = [own[0] for own in columns]
        given = (
            dict(zip(names, columns[symbol_column(headings) or 0], strict=True)) if columns else {}
        )
    shown = {str(name): own for name, own in given.items() if isinstance(own, str)}
    if shown.keys().isdisjoint(data.variables):
        raise InputError(
            f"`display_names=` names none of the variables ({listing(data.variables, 3)}). "
            "Give two columns: a variable's name, and what to show."
        )
    return data.replace(display_names={**data.display_names, **shown})


def _with_periods(data: TimeSeries, table: Table) -> TimeSeries:
    """An input acts on the steps that start within its period, so it is 0 again at the end."""
    firsts = [name.lower().replace("_", " ").partition(" ")[0] for name in table.header]
    ends = [next((c for c, own in enumerate(firsts) if own in w), -1) for w in (_STARTS, _ENDS)]
    others = [column for column in range(len(firsts)) if column not in ends]
    if min(ends) < 0 or not others:
        raise InputError(
            f"{table.name} has the columns {listing(table.header)}. It needs name, start and end, "
            "and may have a column of series or subjects."
        )
    named = table.find("name") if table.has("name") else None
    marks = [c for c in others if role(table.header[c]) is Role.SERIES and _marks(data, table, c)]
    named = next((c for c in others if c not in marks), others[0]) if named is None else named
    if not marks:  # Periods for subjects who are not in the data must not be given to all.
        for column in (c for c in others if c != named and role(table.header[c]) is Role.SERIES):
            raise unknown("series", table.words(column).levels[0], data.series)
    names, (starts, stops) = table.words(named), (_times(table, c, data.time_unit) for c in ends)
    if taken := set(names.levels) & set(data.variables):
        raise InputError(f"{table.name}: {listing(taken)} is a variable already. Rename it.")
    values = np.zeros((len(data.times), len(names.levels)))
    for row, code in enumerate(names.codes):
        if not starts[row] < stops[row]:
            raise InputError(f"{table.place(row, ends[1])}: give a time after the start.")
        during = (starts[row] <= data.times) & (data.times < stops[row])
        for words in map(table.words, marks):
            during &= _is_of(data, words.levels[words.codes[row]])[data.series_of_row]
        values[during, code] = 1
    notes = list(data.notes)
    if idle := [name for name, own in zip(names.levels, values.T, strict=True) if not own.any()]:
        notes.append(f"No sample lies in a period of {listing(idle)}, so it is 0 throughout.")
    return (
        data.with_columns(names.levels, values)
        .with_design(inputs=names.levels)
        .replace(notes=notes)
    )


def _is_of(data: TimeSeries, label: str) -> Flags:
    """For each series, whether the label is its name, its condition, or else a part of those."""
    whole = np.equal(data.series, label) | np.equal(data.conditions, label) | (not label)
    return (
        whole if whole.any() else np.array([f" {label} " in f" {own} " for own in data.conditions])
    )


def _marks(data: TimeSeries, table: Table, column: int) -> bool:
    return any(_is_of(data, label).any() for label in table.words(column).levels if label)


def _times(table: Table, column: int, unit: str | None) -> Floats:
    """The times in the data's unit."""
    values = []
    for row, word in enumerate(table.words(column).tolist()):
        if not (time := times.duration(word, table.decimal)):
            raise InputError(f"{table.place(row, column)}: give a time such as 15 or 2h.")
        values.append(
            times.converted(time[0], time[1] or times.unit_in(table.header[column]), unit)
        )
    return np.array(values)
