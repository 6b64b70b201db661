"""Find the columns that mark series, replicates and inputs."""

import re

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.errors import InputError, listing
from lagwire.reading.options import Options
from lagwire.reading.samples.clock import MOST_JUDGED, from_names
from lagwire.reading.samples.labels import Labels, Side
from lagwire.reading.samples.runs import restarts
from lagwire.reading.tables.table import Table
from lagwire.reading.text.perturbations import names_perturbations
from lagwire.reading.text.roles import IDENTIFIER, Role, role, sure_role
from lagwire.reading.text.sample_names import read_sample_names
from lagwire.reading.text.words import Words, distinct, first_rows, groups

_REPLICATE_WORD = re.compile(r"(r|rep|replicate)[ _.-]?\d+", re.IGNORECASE)
_LABEL_ROLES = (Role.SERIES, Role.REPLICATE, Role.SAMPLE, Role.NAME)
_UNTREATED = re.compile(
    r"|-|0\D*|no\b.*|none|off|false|absent|without|untreated|control|ctrl|vehicle|dmso|pbs|saline"
    r"|placebo|sham|mock|wt|wild.?type|baseline",
    re.IGNORECASE,
)


def add_groupings(labels: Labels, side: Side, options: Options) -> None:
    """Add the columns that the user names, then those named for the job, then any that do it."""
    table, within = side.table, [side.table.words(column).codes for column in side.besides[:1]]

    def add(column: int, *, replicate: bool = False) -> None:
        grouping = labels.replicates if replicate else labels.series
        grouping[table.title(column)] = _filled_down(table.words(column), labels.times)
        labels.columns.add(column)

    if options.series_columns is not None:
        labels.series.clear()
    for name in options.series_columns or ():
        add(table.find(name))
    if options.replicate_column:
        add(table.find(options.replicate_column), replicate=True)
    named = set(options.inputs or ())
    inputs = [column for column in side.free if table.header[column] in named]
    doubtful = []
    for column in (c for c in side.free if c not in labels.columns and c not in inputs):
        own, is_text = role(table.header[column]), table.is_text(column)
        # The clusters and counts of single cells say nothing of series.
        if (own is None and side.kind == "cells") or _splits_variables(side, column):
            continue
        is_sure = bool(own and sure_role(table.header[column]))
        is_sure = is_sure or (not is_text and _numbers_series(table, column, labels))
        if own in (Role.SERIES, Role.REPLICATE) and (is_sure or is_text or side.only_labels):
            labels.columns.add(column)
            is_free = own is Role.REPLICATE or options.series_columns is None
            levels = table.words(column).levels
            if is_free and any(levels) and (is_sure or 1 < len(levels) < len(table)):
                add(column, replicate=own is Role.REPLICATE)
        elif own is None and is_sure and options.series_columns is None:
            add(column)
        elif is_text or side.only_labels or (own in _LABEL_ROLES and table.is_whole(column)):
            doubtful.append(column)
    if labels.times is not None and options.series_columns is None:
        trusted = side.only_labels or bool(within)
        for column in doubtful:
            words = table.words(column)
            if _separates(words, labels, within, trusted=trusted):
                counts = all(map(_REPLICATE_WORD.fullmatch, words.levels))
                add(column, replicate=counts or role(table.header[column]) is Role.REPLICATE)
            elif distinct(*labels.keys, *within, words.codes) > distinct(*labels.keys, *within):
                _add_sample_names(labels, table, column)
        if inputs and (trusted or not _restart(labels)):
            for column in inputs:
                if _separates(table.words(column), labels, within, trusted=True):
                    add(column)
        _drop_needless(labels)
    for column in side.free:
        if names_perturbations(table.header[column]) and not table.has_numbers(column):
            words = labels.perturbed[table.header[column]] = table.words(column)
            series = [np.zeros(len(table)), *(own.codes for own in labels.series.values())]
            if options.series_columns is None and distinct(*series, words.codes) > distinct(
                *series
            ):
                levels = [word or "wild type" for word in words.levels]
                labels.series[table.title(column)] = Words(words.codes, levels)
            labels.columns.add(column)
    for column in inputs:
        if side.only_labels or within or table.is_text(column) or sure_role(table.header[column]):
            labels.inputs[table.header[column]] = _as_input(table, column, labels)
            labels.columns.add(column)
        else:
            labels.columns.discard(column)  # It stays where it is among the variables.


def _filled_down(words: Words, times: Floats | None) -> Words:
    """A label written only at the start of each course, as in a merged cell, covers the course."""
    if times is None or "" not in words.levels[1:]:
        return words
    is_written = words.codes != words.levels.index("")
    starts = np.flatnonzero(is_written)
    if distinct(times[starts]) > 1 or np.diff(starts, append=len(times)).min() < 2:
        return words
    return words.take(starts[np.cumsum(is_written) - 1])


def _splits_variables(side: Side, column: int) -> bool:
    """Whether each label in a long table has one variable, so that no sample would be complete."""
    table = side.table
    if not side.besides or sure_role(table.header[column]) or len(table) < 2:
        return False
    if not table.is_text(column) and not role(table.header[column]):
        return False
    names, words = table.words(side.besides[0]), table.words(column)
    variable_of = np.empty(len(words.levels), names.codes.dtype)
    variable_of[words.codes] = names.codes
    return len(names.levels) > 1 and bool((variable_of[words.codes] == names.codes).all())


def _numbers_series(table: Table, column: int, labels: Labels) -> bool:
    """Whether a column of numbers runs in blocks, as 1, 1, 2, 2, 3, 3, that identify series."""
    name = table.header[column]
    is_id = bool(IDENTIFIER.fullmatch(name)) and not labels.series
    is_named = role(name) in (Role.SERIES, Role.REPLICATE)
    if not (is_id or is_named or (column < min(2, labels.time_column or 0) and not labels.series)):
        return False
    numbers = table.parsed(column)[0]
    if not numbers.min() >= 1 or not 1 < (count := distinct(numbers)) <= len(numbers) / 2:
        return False
    steps = np.diff(numbers)
    counts = numbers[0] == 1 and bool(np.isin(steps, (0, 1)).all())
    if labels.times is None:
        return counts and (is_named or is_id) and column == 0
    falls, in_blocks = np.diff(labels.times) < 0, np.count_nonzero(steps) == count - 1
    if is_id:
        fills = distinct(numbers, labels.times) == len(numbers) > distinct(labels.times)
        return table.is_whole(column) and (in_blocks or fills)
    if is_named:
        return bool(in_blocks and falls.any() and not falls[steps == 0].any())
    return counts and bool((falls == (steps != 0)).all())


def _restart(labels: Labels) -> bool:
    """Whether times that restart already give the series."""
    runs = None if labels.times is None or len(labels.keys) > 1 else restarts(labels.times)
    return runs is not None and bool(runs.any())


def _separates(words: Words, labels: Labels, within: list[Ints], *, trusted: bool) -> bool:
    """Whether the column tells apart samples of one time, in groups that each span the times."""
    keys = [*labels.keys, *within]
    before, after = distinct(*keys), distinct(*keys, words.codes)
    spans = np.bincount(words.codes[first_rows(groups(words.codes, labels.times))])
    if after == before or "" in words.levels or np.median(spans) < 2:
        return False
    # Only a full account may overrule times that restart.
    is_fair = (trusted or not _restart(labels)) and spans.min() > distinct(labels.times) / 2
    return after == len(words.codes) or bool(is_fair)


def _add_sample_names(labels: Labels, table: Table, column: int) -> None:
    """Take conditions from names such as `wt_0_r1` and `mut_0_r1` beside a column of times."""
    words = table.words(column)
    if labels.series or not read_sample_names(words.levels[:MOST_JUDGED]).evidence:
        return
    if (parsed := read_sample_names(words.levels)).evidence and not parsed.doubt:
        named = from_names(parsed, words, table, Options())
        if distinct(named.times, labels.times) == distinct(labels.times):
            labels.series |= named.series
            labels.replicates |= named.replicates


def _drop_needless(labels: Labels) -> None:
    """Drop words that all the names share, and strains that are a genotype's replicates."""
    repeats = [words.codes for words in labels.replicates.values()]
    for title, words in list(labels.series.items()):
        others = [own.codes for name, own in labels.series.items() if name != title]
        if others and title == "the sample names" and len(words.levels) == 1:
            del labels.series[title]
        elif others and repeats and title.lower() == "column strain":
            count = distinct(*others, *repeats)
            if (
                distinct(*others)
                < len(words.levels)
                <= count
                == distinct(*others, *repeats, words.codes)
            ):
                labels.replicates[title] = labels.series.pop(title)


def _as_input(table: Table, column: int, labels: Labels) -> Floats:
    """Numbers as they are, and two words as 0 and 1."""
    words, (numbers, is_text) = table.words(column), table.parsed(column)
    if not is_text.any() and (len(words.levels) > 2 or not np.isnan(numbers).any()):
        return table.numbers(column)
    if len(words.levels) != 2:
        raise InputError(
            f"{table.name}: the input {table.header[column]} holds {listing(words.levels, 4)}. "
            "Give it numbers or just two words, or make a column of 0 and 1 for each word."
        )
    untreated = [code for code, word in enumerate(words.levels) if _UNTREATED.fullmatch(word)]
    earliest = words.codes[0 if labels.times is None else labels.times.argmin()]
    off = untreated[0] if len(untreated) == 1 else earliest
    labels.notes.append(
        f"The input {table.header[column]} is 0 for {words.levels[off]!r}, "
        f"and 1 for {words.levels[1 - off]!r}."
    )
    return np.asarray(words.codes != off, dtype=np.float64)
