"""The options of `read`. The command's flags and help come from here too."""

import functools
import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, Concatenate, Literal, cast

import numpy as np

from lagwire.options import Names, Range, checked


@dataclass(frozen=True, kw_only=True)
class Options:
    """
    layout
        Whether the variables are in columns, in rows, or named in a column of a long table.
    sheet
        The sheets of a workbook to read, each as a series. `*` stands for any text.
    layer
        The layer of AnnData to read in place of `X`, or `raw`.
    samples
        A sample sheet: a table with each sample's name and time, and any condition and replicate.
    steady
        A table of samples outside any course. Its columns `knockout`, `knockdown` and
        `overexpression` name what was perturbed in each. A sample sheet may have them too.
    pattern
        How sample names are built, such as `{condition}_{time}_r{replicate}`.
    time_column
        The column of times, in the data or in the sample sheet. Several, with commas, add up.
    series_columns
        The columns that tell series apart, such as strain and treatment.
    replicate_column
        The column that tells replicates apart.
    name_column
        The column of the variables' names.
    value_column
        The column of values in a long table, or the measure in MaxQuant's.
    display_names
        What figures and the report call the variables: a column, or a file of both names.
    inputs
        Variables, or columns of the sample sheet, that the experimenter set. They may be sources,
        but are never targets.
    input_periods
        A table of `name`, `start` and `end`. Each name becomes an input that is 1 in its periods.
    ignore
        Columns to leave out.
    replicates
        `separate` keeps replicates as series. `average`, as is usual, also takes unlabelled
        times that restart for replicates.
    series_length
        Where series join: one length for all, or each one's length, with commas.
    pseudotime
        For single cells, the column of pseudotimes, or a file with a column for each branch.
    windows
        The windows that each branch's cells are pooled into. By default, the root of their number.
    encoding
        The text's encoding, if not UTF-8, UTF-16 or Windows-1252.
    delimiter
        What separates the cells: `tab`, `space` or a character.
    decimal
        The decimal mark.
    dates
        How to read a date such as 01/02/2024.
    """

    layout: Literal["columns", "rows", "long"] | None = None
    sheet: Names | None = None
    layer: str | None = None
    samples: Any = None
    steady: Any = None
    pattern: str | None = None
    time_column: str | None = None
    series_columns: Names | None = None
    replicate_column: str | None = None
    name_column: str | None = None
    value_column: str | None = None
    display_names: Any = None
    inputs: Names | None = None
    input_periods: Any = None
    ignore: Names | None = None
    replicates: Literal["average", "separate"] | None = None
    series_length: Any = None
    pseudotime: Any = None
    windows: Annotated[int, Range(2)] | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["day-first", "month-first"] | None = None

    def __post_init__(self) -> None:
        for own in fields(self):
            vars(self)[own.name] = checked(own.name, getattr(self, own.name), own.type)


def with_keywords[**P, T](
    record: Callable[P, Options],
) -> Callable[[Callable[[Any, Options], T]], Callable[Concatenate[Any, P], T]]:
    """Let callers give the record's fields as keywords, with their types and their help."""

    def decorate(function: Callable[[Any, Options], T]) -> Callable[Concatenate[Any, P], T]:
        def call(source: Any, *args: P.args, **given: P.kwargs) -> T:
            return function(source, record(*args, **given))

        functools.update_wrapper(call, function)
        own = inspect.signature(function)
        keywords = inspect.signature(record).parameters.values()
        vars(call)["__signature__"] = own.replace(parameters=[own.parameters["source"], *keywords])
        call.__doc__ = f"{inspect.getdoc(function)}\n{inspect.getdoc(record)}"
        return cast("Callable[Concatenate[Any, P], T]", call)

    return decorate


def recorded(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given, as JSON can hold them, for the report's command."""

    def plain(value: Any) -> Any:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, str | int | float | list | tuple | np.generic | np.ndarray):
            return np.asarray(value).tolist()
        return {}  # A table or a mapping, which is not kept.

    given = {name: own for name, own in options.items() if own is not None and own is not False}
    return {name: plain(value) for name, value in given.items()}
