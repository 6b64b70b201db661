"""Read time series as people have them.

Each step is a few small files, and each kind of source enters at the step that suits it:

1. `sources` tells the kinds apart; `delimited`, `workbook` and `geo` give a `table` of cells.
2. `layout` finds which way round it lies; `in_columns`, `in_rows` and `long` give samples.
3. `label_columns`, `sample_names` and `sample_sheet` give the samples their `labels`.
4. `assemble` orders, splits and averages them into a `TimeSeries`.
"""

import inspect
import logging
from typing import Annotated, Any, Literal

from lagwire.core.series import TimeSeries
from lagwire.options import Names, Range, checked
from lagwire.reading.files import read_text
from lagwire.reading.settings import Settings, recorded
from lagwire.reading.side import read_names, read_table
from lagwire.reading.sources import read_source

__all__ = ["read", "read_names", "read_table", "read_text"]


def read(
    source: Any,
    *,
    layout: Literal["columns", "rows", "long"] | None = None,
    sheet: Names | None = None,
    samples: Any = None,
    pattern: str | None = None,
    time_column: str | None = None,
    series_columns: Names | None = None,
    replicate_column: str | None = None,
    name_column: str | None = None,
    value_column: str | None = None,
    ignore: Names | None = None,
    replicates: Literal["average", "separate"] | None = None,
    series_length: Any = None,
    pseudotime: Any = None,
    windows: Annotated[int, Range(2)] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    dates: Literal["day-first", "month-first"] | None = None,
) -> TimeSeries:
    """Read time series. Most tables need no options, and a message names any that is needed.

    Parameters
    ----------
    source
        A path, `-` for standard input, `example:NAME`, a DataFrame, an array (time in rows) or
        AnnData. A list or a dict of these gives several series.
    layout
        Whether the variables are in columns, in rows, or named in a column of a long table.
    sheet
        The sheets of a workbook to read, each as a series. `*` stands for any text.
    samples
        A sample sheet: a table with each sample's name and time, and any condition and replicate.
    pattern
        How sample names are built, such as `{condition}_{time}_r{replicate}`.
    time_column
        The column of times, in the data or in the sample sheet.
    series_columns
        The columns that tell series apart, such as strain and treatment.
    replicate_column
        The column that tells replicates apart.
    name_column
        The column of the variables' names.
    value_column
        The column of values in a long table.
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
    given = {name: value for name, value in locals().items() if name != "source"}
    if isinstance(source, TimeSeries):
        return source
    kinds = inspect.get_annotations(read)
    settings = Settings(**{name: checked(name, own, kinds[name]) for name, own in given.items()})
    data = read_source(source, settings)
    for note in data.notes:
        logging.getLogger("lagwire.notes").warning("%s", note)
    return data.replace(layout={**data.layout, "read_options": recorded(given)})
