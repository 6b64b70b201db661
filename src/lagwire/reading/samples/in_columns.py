"""Tables with a column for each variable and a row for each sample."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lagwire.arrays import Ints
from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.labelling import labelled
from lagwire.reading.samples.labels import Labels, Samples, Side
from lagwire.reading.samples.variables import error_bars
from lagwire.reading.tables.table import Table
from lagwire.reading.text.roles import IDENTIFIER, Role, sure_role
from lagwire.reading.text.words import Words, occurrence

_MARKED_NUMBER = re.compile(r"[<>~] ?-?[\d.,]+|-?[\d.,]+ ?(%|\*+|±.*)")
_REPLICATE = re.compile(r"(.+?)(?::Y|[ _.-](?:rep|replicate)[ _.-]?)(\d+)", re.IGNORECASE)
_COUNTER = re.compile(r"X|#|(?i:no|nr|num|number|row|obs|order|cycle|read|frame|scan)\.?")


def from_columns(table: Table, options: Options, sheet: Table | None) -> Samples:
    notes: list[str] = []
    table = table.without(error_bars(table.header, notes))
    _refuse_repeated_names(table)
    labels = Labels(columns={0})
    if not (is_bare := is_square(table)):
        rows, labels = labelled(Side(table), options, sheet)
        table = table.take(rows)
    others = [column for column in range(len(table.header)) if column not in labels.columns]
    inputs = set(options.inputs or ())
    measured = [c for c in others if table.header[c] in inputs or _is_measured(table, c, labels)]
    if not measured:
        raise InputError(f"{table.name} has labels but no variables. Add columns of measurements.")
    if left := [table.header[c] for c in sorted(set(others) - set(measured)) if table.header[c]]:
        notes.append(f"Columns left out, as they hold no measurements: {listing(left)}.")
    if not labels.time_from and _rises_evenly(table, measured[0]):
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
        is_bare=is_bare,
    )
    if labels.times is not None and (names := _replicated(samples.variables)):
        return _stacked(samples, names)
    for column in (column for column in measured if not table.header[column]):
        raise InputError(f"{table.name}: column {column + 1} has numbers but no name. Name it.")
    return samples


def is_square(table: Table) -> bool:
    """Whether the rows are named like the columns, as in a matrix of information."""
    is_named = len(table) == len(table.header) - 1 and sure_role(table.header[0]) is not Role.TIME
    return is_named and table.words(0).tolist() == table.header[1:]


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


def _is_measured(table: Table, column: int, labels: Labels) -> bool:
    """Whether the column holds numbers that neither count the samples nor identify them."""
    name = table.header[column]
    if not name and any(table.header[:column]):  # Row numbers come before any name.
        return not table.is_text(column)
    if sure_role(name) in (Role.SAMPLE, Role.NAME) or IDENTIFIER.fullmatch(name):
        is_serial = table.is_whole(column) and (not name or table.numbers(column).max() > 1)
        return not table.is_text(column) and not is_serial
    is_early = column < (labels.time_column or 0) and len(table) > 5
    if labels.time_from and (is_early or _COUNTER.fullmatch(name)) and (name != "X" or not column):
        numbers = table.parsed(column)[0]
        if numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
            return False
    if table.has_numbers(column):
        return sure_role(name) is not Role.TIME
    # These are measurements too, and must be put right and not passed over.
    return all(map(_MARKED_NUMBER.fullmatch, filter(None, table.words(column).levels)))


def _replicated(header: Sequence[str]) -> list[str]:
    """Each column's variable, if the columns are `A_rep1, A_rep2`, `A:Y1, A:Y2` or `A, , B, `."""
    if all(map(_REPLICATE.fullmatch, header)):
        names = [_REPLICATE.sub(r"\1", name) for name in header]
        return names if 1 < len(set(names)) < len(names) else []
    names = list(header)
    for place in range(1, len(names)):
        names[place] = names[place] or names[place - 1]
    sizes = Counter(names).values()
    return names if names[0] and len(sizes) > 1 and min(sizes) == max(sizes) > 1 else []


def _stacked(samples: Samples, names: list[str]) -> Samples:
    """A sample for each replicate, side by side with the others of its row."""
    variables = Words.of(names)
    replicate = occurrence(variables.codes)
    values = np.full((len(samples.values), replicate.max() + 1, len(variables.levels)), np.nan)
    values[:, replicate, variables.codes] = samples.values
    rows, place = np.divmod(np.arange(values.shape[0] * values.shape[1]), values.shape[1])
    blank = samples.after_blank
    return replace(
        samples,
        values=values.reshape(len(rows), -1),
        variables=variables.levels,
        labels=samples.labels.take(rows),
        after_blank=None if blank is None else blank[rows] & (place == 0),
    )
