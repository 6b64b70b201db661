"""Find where the samples' times are, and read them."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from lagwire.arrays import Floats
from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.labels import Labels, Side
from lagwire.reading.tables.table import GLANCE, Table
from lagwire.reading.text import cells, times
from lagwire.reading.text.roles import Role, role, sure_role
from lagwire.reading.text.sample_names import Evidence, Parsed, read_sample_names
from lagwire.reading.text.words import Words, distinct, joined

# Names are judged by this many, and taken apart in full only if they speak of times.
MOST_JUDGED = 1000
_OF_DAY = re.compile(
    r"([zc]t|zeitgeber|circadian|clock|(time|hour).?of.?day)(?![a-z])", re.IGNORECASE
)
_CALENDAR = ("year", "month", "day")
_Times = tuple[Floats, str | None]


class Clock(NamedTuple):
    """The columns that give the times, and the `Evidence` for that."""

    weight: int = Evidence.NONE
    columns: tuple[int, ...] = ()
    kind: Literal["times", "names", "pseudotimes"] | None = None


def find_clock(side: Side, options: Options) -> Clock:
    """Judge by the header and the first cells, so that a wrong layout costs little to try."""
    table = side.table
    if found := _pseudotime_columns(table, options):
        return Clock(Evidence.NAMED, found, "pseudotimes")
    if given := options.time_column:
        names = [given] if table.has(given) else given.split(",")
        return Clock(Evidence.NAMED, tuple(map(table.find, names)), "times")
    return _named_clock(side) or _clock_in_names(side, options)


def glance(table: Table, column: int) -> list[str]:
    """The first few different entries of a column."""
    words = dict.fromkeys(map(cells.text, table.columns[column][: 4 * GLANCE]))
    return [word for word in words if not cells.is_missing(word)][:GLANCE]


def _most(words: list[str], test: Callable[[str], bool]) -> bool:
    return sum(map(test, words)) >= max(1, len(words) / 2)


def _pseudotime_columns(table: Table, options: Options) -> tuple[int, ...]:
    """Numbered columns, such as `PseudoTime1`, are branches."""
    if isinstance(options.pseudotime, str):
        return tuple(map(table.find, options.pseudotime.split(",")))
    names = [n for n in table.header if role(n) is Role.PSEUDOTIME and not options.time_column]
    if len({name.rstrip("0123456789") for name in names}) > 1:
        raise InputError(
            f"{table.name} has several pseudotimes ({listing(names)}). "
            "Choose one with `pseudotime=`."
        )
    return tuple(map(table.header.index, names))


def _named_clock(side: Side) -> Clock | None:
    """The columns that are named like times and hold some, the surest first."""
    table, weights = side.table, dict[int, int]()
    for column in side.free:
        name = table.header[column]
        if role(name) is not Role.TIME and not (name == "CT" and table.parsed(column)[0].max() > 1):
            continue
        words, is_sure = glance(table, column), sure_role(name) is Role.TIME
        if not (
            is_sure or (side.only_labels and name != "CT") or _runs_like_a_clock(table, column)
        ):
            continue
        if _most(words, times.is_time) or _most(words[:4], times.is_time):  # A footer may follow.
            weights[column] = Evidence.NAMED if is_sure else Evidence.SURE
        elif _most(times.without_wording(words), times.is_time) or times.two_origins(words):
            evidence = min(read_sample_names(words).evidence, Evidence.LIKELY)
            weights[column] = Evidence.WORDED + evidence
    if not weights:
        stamps = [] if table.is_typed(0) else glance(table, 0)
        is_stamped = _most(stamps, times.is_date) or _most(stamps, times.is_clock)
        return Clock(Evidence.SURE, (0,), "times") if is_stamped else None
    best, *others = sorted(weights, key=weights.__getitem__, reverse=True)
    # Beside a column of times, a name as short as T is a variable's.
    rivals = [c for c in others if len(table.header[c]) > 2 or _OF_DAY.match(table.header[c])]
    return Clock(weights[best], (best, *rivals), "times")


def _runs_like_a_clock(table: Table, column: int) -> bool:
    """Whether a column with a doubtful name, such as `T`, holds times and not measurements."""
    if table.is_text(column) or (column == 0 and table.header[0] not in ("T", "H", "h")):
        return True
    values = table.parsed(column)[0]
    steps = np.diff(values).round(9)
    if _OF_DAY.match(table.header[column]) or distinct(values) < 3:
        return bool(_OF_DAY.match(table.header[column])) and table.is_whole(column)
    is_regular = distinct(steps) <= max(1, len(steps) / 2) or table.is_whole(column)
    return bool((steps < 0).mean() <= 1 / 3 and (is_regular or values[0] == 0))


def _clock_in_names(side: Side, options: Options) -> Clock:
    table, best = side.table, Clock()
    for column in side.free:
        is_named = sure_role(table.header[column]) in (Role.SAMPLE, Role.NAME)
        is_text = table.is_text(column)
        if is_named or is_text or (side.kind == "heading" and not column):
            own = read_sample_names(table.words(column).levels[:MOST_JUDGED], options.pattern)
            # Samples are often just numbered, and any other column may hold numbers in its text.
            is_name = side.kind == "heading" or (
                is_text and (is_named or column == 0) and not side.only_labels
            )
            least = Evidence.COUNTED if is_named and is_text else Evidence.CLEAR
            if own.evidence > best.weight and (is_name or own.evidence >= least):
                best = Clock(own.evidence, (column,), "names")
    return best


def read_clock(side: Side, clock: Clock, options: Options) -> Labels:
    """The time of each row, and whatever else the same columns say."""
    table = side.table
    if clock.kind == "pseudotimes":
        # Diffusion pseudotime is infinite for a cell that the root does not reach.
        branches = {table.header[c]: table.numbers(c, infinite=np.nan) for c in clock.columns}
        return Labels(time_from="pseudotime", branches=branches, columns=set(clock.columns))
    if clock.kind == "times":
        return _from_columns(side, clock.columns, options)
    if clock.kind is None:
        return Labels()
    words = table.words(clock.columns[0])
    parsed = read_sample_names(words.levels, options.pattern)
    if parsed.doubt:
        raise InputError(
            f"{table.name}: {parsed.doubt}. Give the times in a sheet with `samples=`, or describe "
            "the names with `pattern=`, as in '{time}', '{condition}_{time}' or "
            "'{replicate}_*_{time}'."
            + " Add a header if there is none."
            * cells.is_number(words.levels[0])
        )
    labels = from_names(parsed, words, table, options)
    labels.columns.add(clock.columns[0])
    if labels.times is not None and parsed.evidence == Evidence.NUMBERED and labels.times.all():
        labels.notes.append(
            "The numbers in the sample names are taken as times. If they are not, give `samples=`."
        )
    return labels


def from_names(parsed: Parsed, names: Words, table: Table, options: Options) -> Labels:
    """The labels in the names, for the rows that bear them."""
    if not parsed.evidence:
        return Labels()
    time, condition, replicate = (
        Words.of([getattr(part, own) for part in parsed.parts]).take(names.codes)
        for own in ("time", "condition", "replicate")
    )
    labels = Labels(time_from="the sample names")
    labels.times, labels.unit = _read(time, table, options, labels.notes)
    if any(condition.take(~np.isnan(labels.times)).levels):
        labels.series["the sample names"] = condition
    if any(replicate.levels):
        labels.replicates["the sample names"] = replicate
    return labels


def _read(words: Words, table: Table, options: Options, notes: list[str]) -> _Times:
    # Programs that write decimal commas often still write their times with points.
    has_points = any("." in w and cells.number(w, ",") is None for w in words.levels[:MOST_JUDGED])
    decimal = "." if has_points else table.decimal
    levels, unit = times.parse_times(words.levels, table.name, notes, decimal, options.dates)
    return levels[words.codes], unit


def _from_columns(side: Side, columns: tuple[int, ...], options: Options) -> Labels:
    """One column's times, or the sum of a day and a time of day. Any others must agree."""
    table, labels = side.table, Labels()
    counts = tuple(c for c in columns if table.header[c].lower() not in _CALENDAR)
    if counts and not options.time_column and all(map(table.has, _CALENDAR)):
        # These make a date, which a column such as `days_since_start` already counts.
        columns, labels.columns = counts, set(map(table.find, _CALENDAR))
    read = {column: _times_in(side, column, options, labels) for column in columns}
    dated = [column for column in columns if _most(glance(table, column), times.is_date)]
    clocks = [column for column in columns if _most(glance(table, column), times.is_clock)]
    parts = list(columns) if options.time_column else _parts(table, read, dated, clocks)
    labels.time_column, (labels.times, labels.unit) = parts[0], read[parts[0]]
    if len(parts) > 1:
        seconds = sum(read[c][0] * times.SECONDS[read[c][1] or "h"] for c in parts)
        start = np.nanmin(seconds) if parts[0] in dated else 0
        labels.times, labels.unit = times.in_whole_units(np.asarray(seconds - start))
    elif parts[0] in clocks and labels.unit:
        labels.times = times.past_midnight(labels.times, labels.unit)
    labels.time_from = " and ".join(map(table.title, parts))
    others = [c for c in columns if c not in parts]
    # A date is no rival: each series may have started on another.
    if same := [c for c in others if c in dated or _repeats_the_time(side, c, read[c][0], labels)]:
        names = listing(table.header[column] for column in same)
        labels.notes.append(f"Columns left out, as they only repeat the time: {names}.")
    labels.columns |= {*parts, *same}
    return labels


def _parts(table: Table, read: dict[int, _Times], dated: list[int], clocks: list[int]) -> list[int]:
    """A day and a time of day, or else the column that tells the times most exactly."""
    if len(read) == 1:
        return list(read)
    days = [c for c, (own, unit) in read.items() if unit == "d" and not (own % 1 > 0).any()]
    for column, (own, unit) in read.items():
        is_of_day = column in clocks or _OF_DAY.match(table.header[column])
        if days and is_of_day and np.nanmax(own) * times.SECONDS[unit or "h"] <= times.SECONDS["d"]:
            return [days[0], column]

    def merit(column: int) -> tuple[int, ...]:
        own, name = read[column][0], table.header[column]
        counts = np.nanmax(own) - np.nanmin(own) == distinct(own) - 1
        return (
            column not in dated,
            bool(sure_role(name) or _OF_DAY.match(name)),
            distinct(own),
            not counts,
        )

    return [max(read, key=merit)]


def _repeats_the_time(side: Side, column: int, theirs: Floats, labels: Labels) -> bool:
    """Whether a second column of times rises with the first. A true rival needs the user."""
    assert labels.times is not None
    known = ~np.isnan(labels.times + theirs)
    ours, theirs, name = labels.times[known], theirs[known], side.table.header[column]
    first = side.table.header[labels.time_column or 0]
    is_finer = distinct(ours, theirs) > distinct(ours)
    agrees = not (np.diff(theirs[np.lexsort((theirs, ours))]) < 0).any()
    if sure_role(name):
        if agrees and not is_finer:
            return True
    elif agrees or (_OF_DAY.match(name) and not is_finer) or np.corrcoef(ours, theirs)[0, 1] > 0.9:
        return True
    elif sure_role(first) and name.lower() not in _CALENDAR and (side.only_labels or not is_finer):
        return False  # A measurement, or a label such as each subject's age.
    raise InputError(
        f"{side.table.name}: {first} and {name} both look like times, and disagree. Choose with "
        "`time_column=`, and list the other under `series_columns=` or `ignore=`. "
        f"If they add up, give `time_column='{first},{name}'`."
    )


def _times_in(side: Side, column: int, options: Options, labels: Labels) -> _Times:
    """A column's times, with any column of units or of AM and PM that completes them."""
    table, unit = side.table, times.unit_in(side.table.header[column])
    near = (c for c in side.free if 0 < abs(c - column) < 4 or "unit" in table.header[c].lower())
    for other in (own for own in near if not table.is_typed(own)):
        name, entries = table.header[other].lower(), [w.lower() for w in glance(table, other)]
        is_unit = "unit" in name and ("time" in name or abs(other - column) == 1)
        is_unit |= len(entries) > 1 and any(len(own) > 2 and own in times.UNITS for own in entries)
        if (
            len(entries) > (not is_unit)
            and set(entries) <= (times.UNITS if is_unit else times.HALF_DAYS).keys()
        ):
            words = joined([table.words(column), table.words(other)])
            if unit == "d" and not is_unit:
                words = Words(words.codes, [re.sub(r"^(?=-?\d)", "d", w) for w in words.levels])
            if _most(words.levels, times.is_time):
                labels.columns.add(other)
                return _read(words, table, options, labels.notes)
    if table.is_typed(column):
        return table.numbers(column), unit
    values, written = _read(table.words(column), table, options, labels.notes)
    return values, written or unit
