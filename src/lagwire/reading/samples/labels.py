"""What the steps of this stage hand to one another."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lagwire.arrays import Flags, Floats
from lagwire.reading.tables.table import Table
from lagwire.reading.text.words import Words


@dataclass(frozen=True)
class Side:
    """The side of a table that describes the samples, with a row for each.

    Attributes
    ----------
    kind
        The data themselves, their heading turned round, a sample sheet, or AnnData's `obs`.
    besides
        In a long table, the column of variables' names and the column of values.
    names
        The column to call the samples by.
    """

    table: Table
    kind: Literal["data", "heading", "sheet", "cells"] = "data"
    besides: tuple[int, ...] = ()
    names: int = 0

    @property
    def only_labels(self) -> bool:
        return self.kind != "data"

    @property
    def free(self) -> list[int]:
        return [column for column in range(len(self.table.header)) if column not in self.besides]


@dataclass
class Labels:
    """The labels of some samples. Each grouping is named after the place that it came from.

    Attributes
    ----------
    times
        NaN for a sample without one, and None if no sample has one.
    branches
        For single cells, the pseudotimes along each branch, NaN for a cell that is not on it.
    inputs
        Labels that the user wants as variables.
    perturbed
        The cells of columns such as `knockout`.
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
    inputs: dict[str, Floats] = field(default_factory=dict)
    perturbed: dict[str, Words] = field(default_factory=dict)
    columns: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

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
            perturbed={name: words.take(rows) for name, words in self.perturbed.items()},
            inputs={name: values[rows] for name, values in self.inputs.items()},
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
    display_names: dict[str, str] = field(default_factory=dict)
    after_blank: Flags | None = None
    is_bare: bool = False
