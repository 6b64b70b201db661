"""Read time series as people have them."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lagwire.core.series import TimeSeries
from lagwire.reading.files import read_text
from lagwire.reading.side import read_names, read_table

__all__ = ["read", "read_names", "read_table", "read_text"]


def read(source: Any) -> TimeSeries:
    """Read a tab-separated table whose first column is a time that restarts with each series."""
    if not isinstance(source, str | Path):
        return source if isinstance(source, TimeSeries) else TimeSeries(source)
    if str(source).endswith(".mat"):
        from scipy.io import loadmat

        saved = loadmat(source, simplify_cells=True)
        return TimeSeries(saved["x"], saved["variables"], source=str(source))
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
