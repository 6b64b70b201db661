"""What is known of each sample: its time, its series and its replicate."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lagwire.arrays import Flags, Floats
from lagwire.errors import InputError
from lagwire.reading.sample_names import Evidence, Reading
from lagwire.reading.settings import Settings
from lagwire.reading.times import is_clock, parse_times, past_midnight
from lagwire.reading.words import Words

_GUESS = "The numbers in the sample names are taken as times. If they are not, give `samples=`."


@dataclass
class Labels:
    """The labels of some samples. Each grouping is named after the place that it came from.

    Attributes
    ----------
    times
        NaN for a sample without one, and None if no sample has one.
    branches
        For single cells, the pseudotimes along each branch, NaN for a cell that is not on it.
    columns
        The table's columns that hold labels, and so no variable.
    """

    times: Floats | None = None
    unit: str | None = None
    time_from: str | None = None
    time_column: int | None = None
    series: dict[str, Words] = field(default_factory=dict)
    replicates: dict[str, Words] = field(default_factory=dict)
    branches: dict[str, Floats] = field(default_factory=dict)
    columns: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @property
    def is_timed(self) -> bool:
        """Whether there are times or pseudotimes that are more than a guess."""
        return bool(self.branches) or (self.times is not None and _GUESS not in self.notes)

    @property
    def keys(self) -> list[Any]:
        """All that tells the samples apart."""
        groupings = [*self.series.values(), *self.replicates.values()]
        return [words.codes for words in groupings] + ([] if self.times is None else [self.times])

    def take(self, rows: Any) -> Labels:
        return replace(
            self,
            times=None if self.times is None else self.times[rows],
            series={name: words.take(rows) for name, words in self.series.items()},
            replicates={name: words.take(rows) for name, words in self.replicates.items()},
            branches={name: times[rows] for name, times in self.branches.items()},
        )


@dataclass
class Samples:
    """A row of values for each sample, with its labels.

    Attributes
    ----------
    values
        An array, or for single cells perhaps a sparse matrix.
    after_blank
        Whether an empty row came before each sample.
    is_bare
        Whether this is an array or a square matrix, in which no one expects times.
    """

    source: str
    values: Any
    variables: list[str]
    labels: Labels
    layout: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    after_blank: Flags | None = None
    is_bare: bool = False


def times_of(
    words: Words, source: str, settings: Settings, decimal: str = "."
) -> tuple[Floats, str | None]:
    """The time of each row, and the unit."""
    levels, unit = parse_times(words.levels, source, decimal=decimal, dates=settings.dates)
    times = levels[words.codes]
    return (past_midnight(times, unit) if unit and is_clock(words.levels[0]) else times), unit


def from_names(reading: Reading, rows: Any, source: str, settings: Settings) -> Labels:
    """The labels in a reading of distinct names, for the rows that bear those names."""
    if reading.doubt:
        raise InputError(
            f"{source}: {reading.doubt}. Describe the names with `pattern=`, as in "
            "'{condition}_{time}' or '{replicate}_*_{time}', or give a sheet with `samples=`."
        )
    time, condition, replicate = (
        Words.of([getattr(part, own) for part in reading.parts]).take(rows)
        for own in ("time", "condition", "replicate")
    )
    times, unit = times_of(time, source, settings)
    where = "the sample names"
    labels = Labels(times, unit, where)
    if any(condition.take(~np.isnan(times)).levels):
        labels.series[where] = condition
    if any(replicate.levels):
        labels.replicates[where] = replicate
    if reading.evidence == Evidence.NUMBERED and labels.series:
        labels.notes.append(_GUESS)
    return labels
