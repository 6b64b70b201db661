"""Values that cannot belong with the rest: typing errors, and samples that failed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats
from lagwire.errors import listing

if TYPE_CHECKING:
    from lagwire.core.series import TimeSeries

_FEWEST_VALUES = 12
_MOST_WILD = 3
# A wild value lies beyond all the others by this many times their range.
_GAP = 2.5
# In a failed sample, half the variables jump and come back by this many times the largest
# change that is left without the wildest few.
_JUMP = 2.5
_FEWEST_VARIABLES = 4


def wild_values(data: TimeSeries) -> Flags:
    """Rows x variables. Only measured courses are judged, and 0/1 data never."""
    courses, wild = ~data.is_steady, np.zeros(data.values.shape, dtype=np.bool_)
    if not data.is_binary:
        values = data.values if courses.all() else data.values[courses]
        wild[courses] = wild_cells(values, data.position_of_row[courses] == 0)
    return wild & ~data.held & ~data.is_input


def wild_note(data: TimeSeries) -> str:
    if not data.wild.any():
        return ""
    failed = data.wild.sum(axis=1) > max(3, len(data.variables) / 2 - 1)
    places = [f"the whole sample at {data.place(row)}" for row in np.flatnonzero(failed).tolist()]
    cells = np.argwhere(data.wild & ~failed[:, None])
    places += [f"{data.variables[column]} at {data.place(row)}" for row, column in cells]
    return (
        f"Too far from the rest, as after a typing error or a failed sample: {listing(places)}."
        " The default method takes these as missing."
    )


def wild_cells(values: Floats, starts: Flags) -> Flags:
    """Rows x variables. `starts` flags the first row of each series."""
    if len(values) < _FEWEST_VALUES:
        return np.zeros(values.shape, dtype=np.bool_)
    scaled = (values / np.fmax(np.fmax.reduce(np.abs(values)), 1e-300)).astype(np.float32)
    wild = _beyond(scaled, starts) | _beyond(-scaled, starts)
    # What comes again at the same place in another series is part of the course.
    position = np.arange(len(values)) - np.maximum.accumulate(np.arange(len(values)) * starts)
    rows, columns = np.nonzero(wild)
    again = pd.Index(position[rows] * values.shape[1] + columns).duplicated(keep=False)
    wild[rows[again], columns[again]] = False
    if values.shape[1] >= _FEWEST_VARIABLES:
        wild[_failed(scaled, starts, wild)] = True
    return np.asarray(wild & ~np.isnan(values))


def _beyond(values: Floats, starts: Flags) -> Flags:
    """The few highest values, if far above the rest. A real pulse lasts, and so is spared."""
    low = np.fmin.reduce(values)
    highest = np.sort(
        np.partition(np.nan_to_num(-values, nan=np.inf), _MOST_WILD, axis=0)[: _MOST_WILD + 1],
        axis=0,
    )
    top = np.where(np.isfinite(highest), -highest, np.nan) - low
    # Where the rest are all alike, these are a rare variable's only events.
    has_gap = (top[:-1] - top[1:] > _GAP * top[1:]) & (top[1:] > 0)
    wild = values - low >= np.where(has_gap, top[:-1], np.inf).min(axis=0)
    lasts = wild & np.roll(wild, 1, axis=0) & ~starts[:, None]
    return np.asarray(wild & ~(lasts | np.roll(lasts, -1, axis=0)))


def _failed(values: Floats, starts: Flags, wild: Flags) -> Flags:
    values = values[:, :: -(-values.shape[1] // 500)]
    arrival = np.where(starts[:, None], np.nan, values - np.roll(values, 1, axis=0))
    return_trip = -np.roll(arrival, -1, axis=0)
    sizes = np.sort(np.abs(arrival), axis=0)
    count = np.isfinite(sizes).sum(axis=0, keepdims=True)
    usual = np.take_along_axis(sizes, np.maximum(count - 1 - 2 * _MOST_WILD, count // 2), axis=0)
    jumps = np.minimum(np.abs(arrival), np.abs(return_trip)) > _JUMP * usual
    jumps &= (arrival * return_trip > 0) & (usual > 0)
    # All zeros are a failure where the variables are otherwise never near zero.
    is_zero = (np.nan_to_num(values) == 0).all(axis=1)
    nearest = np.fmin.reduce(np.abs(values[~is_zero]), initial=np.inf)
    is_empty = is_zero & (np.mean(nearest > _JUMP * usual) >= 0.5) & ~np.isnan(values).all(axis=1)
    return np.asarray((jumps.mean(axis=1) >= 0.5) | (wild.mean(axis=1) >= 0.5) | is_empty)
