"""Labels from a second table: a sample sheet, or a file of pseudotimes."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lagwire.errors import InputError, listing
from lagwire.reading import cells
from lagwire.reading.label_columns import label_rows
from lagwire.reading.labels import Labels
from lagwire.reading.settings import Settings
from lagwire.reading.side import read_table
from lagwire.reading.table import Table, from_frame


def load_sheet(given: Any, settings: Settings) -> Table:
    """The sheet in a file or a DataFrame."""
    if isinstance(given, pd.DataFrame | pd.Series):
        return from_frame("the sample sheet", pd.DataFrame(given))
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"`samples=` must be a file or a DataFrame, not {given!r}.")
    frame = read_table(given)
    sheet = from_frame(os.fspath(given), frame)
    sample = frame.head(200).to_numpy().ravel()
    sheet.decimal = settings.decimal or cells.decimal_mark(sample, sheet.name)
    return sheet


def listed(sheet: Table, names: Sequence[str]) -> tuple[int, int]:
    """The sheet's column that lists most of these names, and how many it lists."""
    wanted = set(names) - {""}
    counts = [len(wanted.intersection(sheet.words(c).levels)) for c in range(len(sheet.header))]
    return int(np.argmax(counts)), max(counts)


def from_sheet(sheet: Table, names: Sequence[str], settings: Settings) -> Labels:
    """The labels of the named samples. One that the sheet does not list has no time."""
    column, count = listed(sheet, names)
    if not count:
        raise InputError(
            f"{sheet.name} lists none of the samples ({listing(names, 3)}). "
            "Give it a column with their names, spelled as in the data."
        )
    ids, wanted = sheet.words(column).tolist(), set(names) - {""}
    if twice := [name for name, uses in Counter(ids).items() if uses > 1 and name in wanted]:
        raise InputError(f"{sheet.name} lists {listing(twice)} more than once. Keep one row each.")
    notes = []
    if absent := [name for name in ids if name not in wanted]:
        notes.append(f"In {sheet.name} but not in the data: {listing(absent)}.")
        sheet = sheet.take(np.array([name in wanted for name in ids]))
    labels = label_rows(sheet, settings, only_labels=True)
    if not labels.is_timed:
        raise InputError(
            f"{sheet.name} has no column of times among {listing(sheet.header)}. "
            "Name it with `time_column=`."
        )
    refuse_unreadable(sheet, labels)
    rows = pd.Index(sheet.words(column).tolist()).get_indexer(pd.Index(names))
    labels = labels.take(rows)
    for times in [labels.times, *labels.branches.values()]:
        if times is not None:
            times[rows < 0] = np.nan
    where = f"{labels.time_from} of {sheet.name}"
    return replace(
        labels, time_from=where, time_column=None, columns=set(), notes=labels.notes + notes
    )


def listed_column(sheet: Table, table: Table) -> int:
    """The table's column that holds the most of the sheet's samples."""
    texts = [c for c in range(len(table.header)) if c == 0 or not table.is_typed(c)]
    return max(texts, key=lambda column: listed(sheet, table.words(column).levels)[1])


def refuse_unreadable(table: Table, labels: Labels, *, needed: Any = None) -> None:
    """Refuse a time that is text, or that is missing in one of the `needed` rows."""
    if labels.times is None or labels.time_column is None:
        return
    for row in np.flatnonzero(np.isnan(labels.times)).tolist():
        cell = cells.text(table.columns[labels.time_column][row])
        if needed[row] if needed is not None else not cells.is_missing(cell):
            problem = f"{cell[:60]!r} is not a time" if cell else "the time is missing"
            raise InputError(
                f"{table.place(row, labels.time_column)}: {problem}. "
                "Give one such as 15, 2h, 10:30 or 2024-03-01, or remove the row."
            )
