"""Find the columns that give times, series and replicates."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.errors import InputError, listing
from lagwire.reading import cells
from lagwire.reading.labels import Labels, from_names, times_of
from lagwire.reading.roles import Role, role, sure_role
from lagwire.reading.runs import restarts
from lagwire.reading.sample_names import Evidence, read_sample_names
from lagwire.reading.settings import Settings
from lagwire.reading.table import GLANCE, Table
from lagwire.reading.times import duration, is_clock, is_date
from lagwire.reading.units import unit_in
from lagwire.reading.words import Words, distinct, first_rows, groups, joined

_REPLICATE_WORD = re.compile(r"(r|rep|replicate)[ _.-]?\d+", re.IGNORECASE)
_LABEL_ROLES = (Role.SERIES, Role.REPLICATE, Role.SAMPLE, Role.NAME)
# Names are judged by this many, and taken apart in full only if they speak of times.
MOST_JUDGED = 1000


def label_rows(
    table: Table,
    settings: Settings,
    *,
    only_labels: bool,
    known_only: bool = False,
    besides: Sequence[int] = (),
) -> Labels:
    """The labels of the table's rows. `only_labels` says that no column holds measurements.

    With `known_only`, a column groups the rows only if its name says so.
    In a long table, `besides` is the column of variables' names and the column of values.
    """
    free = [column for column in range(len(table.header)) if column not in besides]
    labels = (
        pseudotimes(table, settings)
        or _time_column(table, settings, only_labels)
        or _times_in_names(table, settings, free)
        or Labels()
    )
    free = [
        c for c in free if c not in labels.columns and (role(table.header[c]) or not known_only)
    ]
    _add_groupings(labels, table, settings, free, only_labels, besides[:1])
    return labels


def time_columns(table: Table, settings: Settings, only_labels: bool = False) -> list[int]:
    """The columns that hold times, by their names and their cells."""
    if settings.time_column:
        return [table.find(settings.time_column)]
    named = [c for c, name in enumerate(table.header) if role(name) is Role.TIME]
    timed = [column for column in named if _holds_times(table, column)]
    sure = [column for column in timed if sure_role(table.header[column])]
    if sure:
        return sure
    likely = [column for column in timed if only_labels or _runs_like_a_clock(table, column)]
    is_stamped = not table.is_typed(0) and _holds(table, 0, lambda w: is_date(w) or is_clock(w))
    return likely[:1] or ([0] if is_stamped else [])


def _holds(table: Table, column: int, test: Callable[[str], bool]) -> bool:
    words = [w for w in map(cells.text, table.columns[column][:GLANCE]) if not cells.is_missing(w)]
    return sum(map(test, words)) > len(words) / 2


def _holds_times(table: Table, column: int) -> bool:
    return _holds(table, column, lambda w: bool(duration(w)) or is_clock(w) or is_date(w))


def _runs_like_a_clock(table: Table, column: int) -> bool:
    """Whether a column with a doubtful name, such as `T`, holds times and not measurements."""
    if table.is_text(column) or (column == 0 and table.header[0] not in ("T", "H", "h")):
        return True
    times = table.parsed(column)[0]
    steps = np.diff(times).round(9)
    if distinct(times) < 3:
        return False
    is_regular = distinct(steps) <= max(1, len(steps) / 2) or table.is_whole(column)
    return bool((steps < 0).mean() <= 1 / 3 and (is_regular or times[0] == 0))


def _time_column(table: Table, settings: Settings, only_labels: bool) -> Labels | None:
    if not (found := time_columns(table, settings, only_labels)):
        return None
    dated = [column for column in found if _holds(table, column, is_date)]
    chosen, *others = [column for column in found if column not in dated] or dated
    if dated and _holds(table, chosen, is_clock):
        stamps = joined([table.words(dated[0]), table.words(chosen)])
        times, unit = times_of(stamps, table.name, settings)
    else:
        times, unit = _times_in(table, chosen, settings)
    for other in others:
        theirs = _times_in(table, other, settings)[0]
        falls = np.diff(theirs[np.argsort(times, kind="stable")]) < 0
        if falls.any() or distinct(times, theirs) > distinct(times):
            raise InputError(
                f"{table.name}: {table.header[chosen]} and {table.header[other]} both look like "
                "times, and disagree. Choose with `time_column=`, and list the other under "
                "`series_columns=` or `ignore=`."
            )
    return Labels(times, unit, table.title(chosen), chosen, columns=set(found))


def _times_in(table: Table, column: int, settings: Settings) -> tuple[Floats, str | None]:
    if table.is_typed(column):
        return table.numbers(column), unit_in(table.header[column])
    words = table.words(column)
    # Programs that write decimal commas often still write their times with points.
    has_points = any("." in w and cells.number(w, ",") is None for w in words.levels[:MOST_JUDGED])
    decimal = "." if has_points else table.decimal
    times, unit = times_of(words, table.name, settings, decimal)
    return times, unit or unit_in(table.header[column])


def _times_in_names(table: Table, settings: Settings, free: Sequence[int]) -> Labels | None:
    best, evidence = None, Evidence.NONE
    for column in free:
        is_named = sure_role(table.header[column]) in (Role.SAMPLE, Role.NAME)
        if is_named or table.is_text(column):
            names = table.words(column).levels[:MOST_JUDGED]
            own = read_sample_names(names, settings.pattern).evidence
            is_serial = own == Evidence.NUMBERED and not table.is_text(column)
            is_sample = is_named or column == 0
            if own > evidence and not is_serial and (is_sample or own > Evidence.NUMBERED):
                best, evidence = column, own
    if best is None:
        return None
    words = table.words(best)
    reading = read_sample_names(words.levels, settings.pattern)
    labels = from_names(reading, words.codes, table.name, settings)
    labels.columns.add(best)
    return labels


def pseudotimes(table: Table, settings: Settings) -> Labels | None:
    """The pseudotimes of single cells. Numbered columns, such as `PseudoTime1`, are branches."""
    if isinstance(settings.pseudotime, str):
        found = [table.find(name) for name in settings.pseudotime.split(",")]
    elif settings.time_column:
        return None
    else:
        found = [c for c, name in enumerate(table.header) if role(name) is Role.PSEUDOTIME]
        if len({table.header[column].rstrip("0123456789") for column in found}) > 1:
            names = listing(table.header[column] for column in found)
            raise InputError(
                f"{table.name} has several pseudotimes ({names}). Choose one with `pseudotime=`."
            )
    if not found:
        return None
    # Diffusion pseudotime is infinite for a cell that the root does not reach.
    branches = {table.header[column]: table.numbers(column, infinite=np.nan) for column in found}
    return Labels(time_from="pseudotime", branches=branches, columns=set(found))


def _add_groupings(
    labels: Labels,
    table: Table,
    settings: Settings,
    free: Sequence[int],
    only_labels: bool,
    variable: Sequence[int],
) -> None:
    """Add the columns that the user names, then those named for the job, then any that do it."""

    def add(column: int, *, replicate: bool) -> None:
        grouping = labels.replicates if replicate else labels.series
        grouping[table.title(column)] = _filled_down(table.words(column), labels.times)
        labels.columns.add(column)

    if settings.series_columns is not None:
        labels.series.clear()
    for name in settings.series_columns or ():
        add(table.find(name), replicate=False)
    if settings.replicate_column:
        add(table.find(settings.replicate_column), replicate=True)
    doubtful = []
    for column in (column for column in free if column not in labels.columns):
        name, is_text = table.header[column], table.is_text(column)
        own = role(name)
        is_sure = sure_role(name) is not None or (own is not None and _counts_blocks(table, column))
        if own in (Role.SERIES, Role.REPLICATE) and (is_sure or is_text or only_labels):
            labels.columns.add(column)
            is_free = own is Role.REPLICATE or settings.series_columns is None
            levels = table.words(column).levels
            if is_free and any(levels) and (is_sure or 1 < len(levels) < len(table)):
                add(column, replicate=own is Role.REPLICATE)
        elif is_text or only_labels or (own in _LABEL_ROLES and table.is_whole(column)):
            doubtful.append(column)
    if labels.times is None or settings.series_columns is not None:
        return
    within = [table.words(column).codes for column in variable]
    for column in doubtful:
        words = table.words(column)
        if _separates(words, labels, within, trusted=only_labels or bool(within)):
            counts = all(map(_REPLICATE_WORD.fullmatch, words.levels))
            add(column, replicate=counts or role(table.header[column]) is Role.REPLICATE)
        elif distinct(*labels.keys, *within, words.codes) > distinct(*labels.keys, *within):
            _add_sample_names(labels, table, column)


def _filled_down(words: Words, times: Floats | None) -> Words:
    """A label written only at the start of each course, as in a merged cell, covers the course."""
    if times is None or "" not in words.levels[1:]:
        return words
    is_written = words.codes != words.levels.index("")
    starts = np.flatnonzero(is_written)
    if distinct(times[starts]) > 1 or np.diff(starts, append=len(times)).min() < 2:
        return words
    return words.take(starts[np.cumsum(is_written) - 1])


def _counts_blocks(table: Table, column: int) -> bool:
    """Whether this is a first column that runs 1, 1, 2, 2, 3, 3, as a number of runs does."""
    if column > 0:
        return False
    numbers = table.parsed(column)[0]
    return bool(np.isin(np.diff(numbers), (0, 1)).all() and 1 < numbers[-1] <= len(numbers) / 2)


def _separates(words: Words, labels: Labels, within: list[Ints], *, trusted: bool) -> bool:
    """Whether the column tells apart samples of one time, in groups that each span the times."""
    assert labels.times is not None
    keys = [*labels.keys, *within]
    before, after = distinct(*keys), distinct(*keys, words.codes)
    spans = np.bincount(words.codes[first_rows(groups(words.codes, labels.times))])
    if after == before or "" in words.levels or np.median(spans) < 2:
        return False
    if after == len(words.codes):
        return True
    # Times that restart already give the series, and only a full account may overrule them.
    runs = None if trusted or len(labels.keys) > 1 else restarts(labels.times)
    return (runs is None or not runs.any()) and spans.min() > distinct(labels.times) / 2


def _add_sample_names(labels: Labels, table: Table, column: int) -> None:
    """Take conditions from names such as `wt_0_r1` and `mut_0_r1` beside a column of times."""
    words = table.words(column)
    if labels.series or not read_sample_names(words.levels[:MOST_JUDGED]).evidence:
        return
    reading = read_sample_names(words.levels)
    if not reading.doubt:
        named = from_names(reading, words.codes, table.name, Settings())
        if distinct(named.times, labels.times) == distinct(labels.times):
            labels.series |= named.series
            labels.replicates |= named.replicates
