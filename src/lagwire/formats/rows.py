"""A table's rows as text, in whatever spelling a format gives to a value."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

_ROWS_AT_ONCE = 100_000


def spelled_rows(
    table: pd.DataFrame, spell: Callable[[Any], str], *, separator: str, gap: str = ""
) -> Iterator[list[str]]:
    """The rows, many at a time."""
    for start in range(0, len(table), _ROWS_AT_ONCE):
        part = table.iloc[start : start + _ROWS_AT_ONCE]
        columns = [_cells(column, spell, gap) for _, column in part.items()]
        yield list(map(separator.join, zip(*columns, strict=True)))


def _cells(column: pd.Series[Any], spell: Callable[[Any], str], gap: str) -> list[str]:
    """Most columns repeat a few values, so each value is spelled once."""
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        # Among mixed values, True would count as a repeat of 1.
        gaps = column.isna().tolist()
        return [gap if is_gap else spell(own) for own, is_gap in zip(column, gaps, strict=True)]
    codes, values = pd.factorize(column)
    words = [*map(spell, values.tolist()), gap]  # Missing is -1.
    cells: list[str] = np.array(words, dtype=object)[codes].tolist()
    return cells
