"""Label the samples, from their own side of the table or from a sheet, and leave out controls."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Flags
from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.clock import find_clock, read_clock
from lagwire.reading.samples.groupings import add_groupings
from lagwire.reading.samples.labels import Labels, Side
from lagwire.reading.tables.table import Table
from lagwire.reading.text.cells import is_missing, is_number
from lagwire.reading.text.times import START
from lagwire.reading.text.words import Words, distinct

# What marks a sample that is no part of the experiment, and what else does in place of a time.
_BLANK = re.compile(
    r"(\w+[ _-])?(blank|qc|ntc)[ _-]?\d*|(neg|pos|extraction|no.template)[a-z]*[ _-]control",
    re.IGNORECASE,
)
_CONTROL = re.compile(
    rf"{START}(blank|qc|ntc|control|ctrl|water|h2o|wash|pool|mock|neg|pos|std|standard|buffer)",
    re.IGNORECASE,
)


def labelled(side: Side, options: Options, sheet: Table | None) -> tuple[Any, Labels]:
    """The rows that are samples, as an index, and their labels."""
    if sheet is not None:
        return _from_sheet(side, options, sheet)
    clock = find_clock(side, options)
    labels = read_clock(side, clock, options)
    rows: Any = slice(None)
    if labels.times is not None and (left := _left_out(side, labels)).any():
        # An untimed row of data is known by what stands in place of its time.
        named_in = clock.columns[0] if side.kind == "data" else side.names
        why = "have no time" if side.kind in ("data", "heading") else "are controls or have no time"
        _note_left_out(labels, side, side.table.words(named_in).take(left), why)
        if left.all():
            raise InputError(f"{side.table.name}: no sample has a time. Check `time_column=`.")
        rows = np.flatnonzero(~left)
        side, labels = replace(side, table=side.table.take(rows)), labels.take(rows)
    add_groupings(labels, side, options)
    return rows, labels


def _note_left_out(labels: Labels, side: Side, names: Words, why: str) -> None:
    kind = {"data": "Rows", "heading": "Columns"}.get(side.kind, "Samples")
    labels.notes.append(
        f"{kind} left out, as they {why}: {listing(own or 'unnamed' for own in names.levels)}."
    )


def _left_out(side: Side, labels: Labels) -> Flags:
    """The rows without a time, and a sheet's blanks. A time that may be mistyped is refused."""
    assert labels.times is not None
    table, column, left = side.table, labels.time_column, np.isnan(labels.times)
    untimed = left.copy()
    for marks in side.free if side.kind == "sheet" else ():
        words = table.words(marks)
        for code in np.flatnonzero([bool(_BLANK.fullmatch(word)) for word in words.levels]):
            # Only a blank is one by its name alone, and a control with a course is a condition.
            is_alone = marks != side.names and distinct(labels.times[words.codes == code]) == 1
            left |= (words.codes == code) & (is_alone or "blank" in words.levels[code].lower())
    if column is None or side.kind == "heading" or not untimed.any():
        return left
    words = table.words(column)
    uses = np.bincount(words.codes)
    for row in np.flatnonzero(untimed).tolist():
        word = words.levels[words.codes[row]]
        if _CONTROL.search(word) or (side.only_labels and is_missing(word)):
            continue
        entries = [own.levels[own.codes[row]] for own in map(table.words, range(len(table.header)))]
        if side.kind == "data":
            is_meant = bool(word or entries[0]) and not any(map(is_number, entries))  # A remark.
            if is_meant and untimed[row:].all():
                break  # It heads a footer, such as an instrument's results.
        else:  # A slip of the hand does not repeat itself.
            repeats = uses[words.codes[row]] > 1 or entries.count(word) > 1
            is_label = repeats and word[0].isalpha() and untimed.mean() < 0.5
            is_meant = bool(is_label) or any(map(_BLANK.fullmatch, entries))
        if not is_meant:
            problem = f"{word[:60]!r} is not a time" if word else "the time is missing"
            raise InputError(
                f"{table.place(row, column)}: {problem}. Give one such as 15, 2h, 10:30 or "
                "2024-03-01, or write `control` to leave the sample out."
            )
    return left


def _key(name: str) -> str:
    """A sample's name without what R and counting programs do to it."""
    name = re.sub(r"^.*/(?=.*\.[bs]am$)|\.[bs]am$|^X(?=\d)", "", name)
    return re.sub(r"\W", ".", name)


def matches(sheet: Table, names: Sequence[str]) -> tuple[int, int, list[int]]:
    """How many of the names the sheet lists, in which column, and each row's name (or -1)."""
    exact = {name: place for place, name in enumerate(names) if name}
    columns = [sheet.words(column).tolist() for column in range(len(sheet.header))]
    is_exact = any(len(exact.keys() & own) == min(len(exact), len(sheet)) for own in columns)
    near = {} if is_exact else {_key(name): place for name, place in exact.items()}
    found = [[exact.get(name, near.get(_key(name), -1)) for name in own] for own in columns]
    counts = [len(set(own) - {-1}) for own in found]
    return max(counts), (best := int(np.argmax(counts))), found[best]


def listed_column(sheet: Table, table: Table) -> tuple[int, int]:
    """How many of the sheet's samples a column of the table holds at most, and that column."""
    texts = [c for c in range(len(table.header)) if c == 0 or not table.is_typed(c)]
    counts = [matches(sheet, table.words(column).levels)[0] for column in texts]
    return max(counts), texts[int(np.argmax(counts))]


def _from_sheet(side: Side, options: Options, sheet: Table) -> tuple[Any, Labels]:
    """A sample comes once for each series that it is in, as a shared baseline does."""
    count, column = listed_column(sheet, side.table)
    names = side.table.words(column)
    if not count:
        raise InputError(
            f"{sheet.name} lists none of the samples ({listing(names.levels, 3)}). "
            "Give it a column with their names, spelled as in the data."
        )
    _, listed, found = matches(sheet, names.levels)
    codes = np.array(found)
    kept, labels = labelled(Side(sheet.take(codes >= 0), "sheet", names=listed), options, None)
    if not labels.time_from:
        raise InputError(
            f"{sheet.name} has no column of times among {listing(sheet.header, 24)}. "
            "Name it with `time_column=`, or give a sheet that has one with `samples=`."
        )
    if absent := sheet.words(listed).take(codes < 0).levels:
        labels.notes.append(f"In {sheet.name} but not in the data: {listing(absent)}.")
    if (unlisted := ~np.isin(names.codes, codes)).any():
        _note_left_out(labels, side, names.take(unlisted), f"are not in {sheet.name}")
    entries = pd.DataFrame({"name": codes[codes >= 0][kept], "time": labels.times})
    entries["entry"] = np.arange(len(entries))
    series = pd.DataFrame({title: words.codes for title, words in labels.series.items()})
    twice = series.assign(name=entries["name"]).duplicated()
    twice |= entries.duplicated("name") & ~entries.duplicated(["name", "time"])
    if twice.any():
        again = listing(names.levels[code] for code in entries["name"][twice].unique())
        raise InputError(f"{sheet.name} lists {again} more than once. Keep one row each.")
    pairs = pd.DataFrame({"name": names.codes.astype(np.int64)}).reset_index().merge(entries)
    where = f"{labels.time_from} of {sheet.name}"
    labels = replace(labels, time_from=where, time_column=None, columns={column})
    return pairs["index"].to_numpy(), labels.take(pairs["entry"].to_numpy())
