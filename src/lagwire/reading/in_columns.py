"""Tables with a column for each variable and a row for each sample."""

import re
from collections import Counter

import numpy as np

from lagwire.arrays import Flags, Ints
from lagwire.errors import InputError, listing
from lagwire.reading.label_columns import label_rows
from lagwire.reading.labels import Labels, Samples
from lagwire.reading.replicate_columns import replicated, stacked
from lagwire.reading.roles import Role, sure_role
from lagwire.reading.sample_sheet import from_sheet, listed_column, refuse_unreadable
from lagwire.reading.settings import Settings
from lagwire.reading.table import Table
from lagwire.reading.words import Words

_MARKED_NUMBER = re.compile(r"[<>~] ?-?[\d.,]+|-?[\d.,]+ ?(%|\*+|±.*)")


def from_columns(table: Table, settings: Settings, sheet: Table | None) -> Samples:
    _refuse_repeated_names(table)
    if is_square := _is_square(table):
        labels = Labels(columns={0})
    else:
        table, labels = labelled_rows(table, settings, sheet)
    others = [column for column in range(len(table.header)) if column not in labels.columns]
    measured = [column for column in others if _is_measured(table, column)]
    if not measured:
        raise InputError(f"{table.name} has labels but no variables. Add columns of measurements.")
    notes = []
    if left := [table.header[c] for c in sorted(set(others) - set(measured)) if table.header[c]]:
        notes.append(f"Columns left out, as they hold no measurements: {listing(left)}.")
    if labels.times is None and not labels.branches and _rises_evenly(table, measured[0]):
        name = table.header[measured[0]]
        notes.append(f"{name} rises evenly. If it is the time, give `time_column='{name}'`.")
    if labels.times is None and not labels.series and (runs := _index_runs(table)).any():
        labels.series["row numbers that restart"] = Words.of(runs + 1)
    samples = Samples(
        table.name,
        table.matrix(measured),
        [table.header[column] for column in measured],
        labels,
        {"variables_in": "columns"},
        notes,
        after_blank=np.diff(table.lines, prepend=table.lines[0]) > 1,
        is_bare=is_square,
    )
    if labels.times is not None and (names := replicated(samples.variables)):
        return stacked(samples, names)
    for column in (column for column in measured if not table.header[column]):
        raise InputError(f"{table.name}: column {column + 1} has numbers but no name. Name it.")
    return samples


def labelled_rows(
    table: Table, settings: Settings, sheet: Table | None, besides: tuple[int, ...] = ()
) -> tuple[Table, Labels]:
    """The rows that are samples, and their labels. See `label_rows` for `besides`."""
    if sheet is None:
        labels = label_rows(table, settings, only_labels=False, besides=besides)
        names = min(labels.columns, default=0)
    else:
        names = listed_column(sheet, table)
        words = table.words(names)
        labels = from_sheet(sheet, words.levels, settings).take(words.codes)
        labels.columns = {names}
    if labels.times is None or not (untimed := np.isnan(labels.times)).any():
        return table, labels
    needed = _more_than_footnotes(table, untimed)
    if labels.time_column is not None:
        names = labels.time_column
        # PEtab gives a steady state the time `inf`.
        needed &= ~(bool(besides) & np.isposinf(table.parsed(names)[0]))
    refuse_unreadable(table, labels, needed=needed)
    left = table.words(names).take(untimed).levels
    labels.notes.append(f"Rows left out, as they have no time: {listing(left)}.")
    return table.take(~untimed), labels.take(~untimed)


def _more_than_footnotes(table: Table, rows: Flags) -> Flags:
    """Which of these rows hold anything beside a remark in their first cell."""
    filled = sum(~table.blank(column) for column in range(len(table.header)))
    return np.asarray(rows & ((filled > 1) | table.blank(0)))


def _refuse_repeated_names(table: Table) -> None:
    for name, uses in Counter(table.header).items():
        if name and uses > 1:
            places = [column + 1 for column, own in enumerate(table.header) if own == name]
            raise InputError(
                f"{table.name}: columns {listing(places)} are all named {name}. "
                "Give each its own name, or remove the copies."
            )


def _rises_evenly(table: Table, column: int) -> bool:
    """Whether the column climbs by one step, apart from a few restarts."""
    steps = np.diff(table.numbers(column))
    return bool(len(steps) > 2 and steps[0] > 0 and np.isclose(steps, steps[0]).mean() > 0.75)


def _index_runs(table: Table) -> Ints:
    """The series that an index such as 0, 1, 2, 0, 1, 2 shows, as `pandas.concat` leaves it."""
    if sure_role(table.header[0]) is Role.NAME and (index := table.parsed(0)[0])[0] in (0, 1):
        starts = index[1:] == index[0]
        if (starts | (np.diff(index) == 1)).all() and starts.mean() < 0.5:
            return np.append(0, np.cumsum(starts))
    return np.zeros(len(table), dtype=np.int64)


def _is_square(table: Table) -> bool:
    """Whether the rows are named like the columns, as in a matrix of information."""
    return len(table) == len(table.header) - 1 and table.words(0).tolist() == table.header[1:]


def _is_measured(table: Table, column: int) -> bool:
    """Whether the column holds numbers that are not just the samples' serial numbers."""
    name = table.header[column]
    is_stray = not name and any(table.header[:column])  # Row numbers come before any name.
    if is_stray:
        return not table.is_text(column)
    if sure_role(name) in (Role.SAMPLE, Role.NAME):
        is_serial = table.is_whole(column) and (not name or table.numbers(column).max() > 1)
        return not table.is_text(column) and not is_serial
    is_row_names = column == 0 and name == "X" and Role.TIME in map(sure_role, table.header)
    if is_row_names and np.array_equal(table.parsed(0)[0], np.arange(len(table)) + 1):
        return False  # R's name for the row numbers that it reads back.
    if table.has_numbers(column):
        return sure_role(name) is not Role.TIME
    # These are measurements too, and must be put right and not passed over.
    return all(map(_MARKED_NUMBER.fullmatch, filter(None, table.words(column).levels)))
