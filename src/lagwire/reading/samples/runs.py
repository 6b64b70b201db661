"""Split times that carry no labels into series."""

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.errors import InputError
from lagwire.reading.text.words import distinct, occurrence


def restarts(times: Floats, after_blank: Flags | None = None) -> Ints | None:
    """The series of each time, from 0, or None if the times follow no known pattern.

    Times that are distinct, or equal only side by side, are one series in any order.
    Rising runs that each go back to the start are a series each.
    """
    steps = np.diff(times, prepend=times[0] - 1)
    marked = (steps <= 0) & (False if after_blank is None else after_blank)
    if np.count_nonzero(steps) == distinct(times):
        return np.zeros(len(times), dtype=np.int64)
    starts = (steps < 0) | (marked & _few(marked))
    series = np.cumsum(starts, dtype=np.int64)
    points = np.bincount(series[(steps != 0) | starts])
    # A series may lack its first point, or start anywhere after an empty row.
    second = np.unique(times)[1]
    go_back = (times[starts] <= second) | marked[starts]
    aligned = (times[starts] == times[0]).all() or marked[starts].all()
    return series if go_back.all() and points.min() >= (2 if aligned else 3) else None


def _few(marked: Flags) -> bool:
    """Whether empty rows are rare enough to end series, and do not just space out the rows."""
    return not (marked[1:] & marked[:-1]).any()


def series_by_time(times: Floats, source: str, after_blank: Flags | None = None) -> Ints:
    """As `restarts`, but an unknown pattern is refused."""
    series = restarts(times, after_blank)
    if series is None:
        apart = np.flatnonzero(np.diff(times, prepend=np.nan) != 0)
        again = apart[occurrence(np.unique(times[apart], return_inverse=True)[1]).argmax()]
        raise InputError(
            f"{source}: time {times[again]:g} comes again at sample {again + 1}, neither beside "
            "its equal nor in a rising run that restarts. If equal times are replicates, give "
            "`replicates='average'`. If they belong to different series, mark those with "
            "`series_columns=`, `samples=` or `series_length=`."
        )
    return series
