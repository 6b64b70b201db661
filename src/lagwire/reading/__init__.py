"""Read time series as people have them."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagwire.core.series import TimeSeries


def read(source: Any) -> TimeSeries:
    """Read a tab-separated table whose first column is a time that restarts with each series."""
    if not isinstance(source, str | Path):
        return TimeSeries(source)
    frame = pd.read_csv(io.StringIO(Path(source).read_text().replace(",", ".")), sep="\t")
    times = frame.iloc[:, 0].to_numpy(dtype=float)
    ends = np.flatnonzero(np.diff(times, append=-np.inf) <= 0) + 1
    return TimeSeries(
        frame.iloc[:, 1:].to_numpy(),
        frame.columns[1:].str.strip(),
        times=times,
        lengths=np.diff(ends, prepend=0),
        source=str(source),
    )


def read_names(given: str) -> list[str]:
    """Names from a file with one a line, or from text with commas between them."""
    return Path(given).read_text().split() if Path(given).exists() else given.split(",")


def read_table(path: str) -> pd.DataFrame:
    """A small side table with a header, every cell as text."""
    return pd.read_csv(path, sep=None, engine="python", dtype=str, keep_default_na=False)
