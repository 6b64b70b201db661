"""The options of `read`, as the steps of reading receive them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Settings:
    """See `read` for what each means."""

    layout: str | None = None
    sheet: Sequence[str] | None = None
    samples: Any = None
    pattern: str | None = None
    time_column: str | None = None
    series_columns: Sequence[str] | None = None
    replicate_column: str | None = None
    name_column: str | None = None
    value_column: str | None = None
    ignore: Sequence[str] | None = None
    replicates: str | None = None
    series_length: Any = None
    pseudotime: Any = None
    windows: int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    dates: str | None = None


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
