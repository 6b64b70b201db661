"""The options of `read`, as the steps of reading receive them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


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
