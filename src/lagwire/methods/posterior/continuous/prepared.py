"""Continuous data, laid out once for all targets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.core.series import TimeSeries
from lagwire.methods.posterior.continuous.basis import Form, list_forms, smoothed
from lagwire.methods.posterior.continuous.kalman import Readings

# How many smooth rises, each that much steeper, span the duration of the series.
CLOCK = (5, 10, 20)
CLOCK_POWERS = np.geomspace(0.25, 4, 9)
CLOCK_HEIGHT = 2
# Up to so many series, each may also drift in its own way.
MOST_SLOPES = 20
MOST_STEP_ENDS = 60
# Noise that grows with level is in proportion to the level plus this share of the mean.
LEVEL_OFFSET = 0.3


@dataclass(frozen=True)
class Prepared:
    """The readings, and all that may drive them apart from the regulators' changing forms.

    Attributes
    ----------
    standard
        Rows x variables, standardised, with gaps interpolated.
    seen
        Rows x variables: where a variable was read and follows its own dynamics.
    knocked_out
        Rows x variables: where it is held at its lowest value instead.
    zero
        Per variable, where 0 lies on the standard scale; -inf if it takes negative values.
    elapsed
        Median steps since the row before; 0 where a series starts.
    clock
        Rows x smooth curves of the time since a series began. They stand for unrecorded trends.
    step_starts, step_stops
        Series x ends: the rows of an unrecorded input that acts from the start up to that end.
    """

    standard: Singles
    seen: Flags
    knocked_out: Flags
    zero: Floats
    elapsed: Floats
    forms: list[Form]
    clock: Singles
    step_starts: Ints
    step_stops: Ints

    def readings(self, variables: Ints) -> Readings:
        seen, rows = self.seen[:, variables], np.arange(len(self.elapsed))
        starts = self.elapsed == 0
        latest = np.maximum.accumulate(np.where(seen | starts[:, None], rows[:, None], 0))
        values = np.take_along_axis(
            np.where(seen, self.standard[:, variables], 0.0), latest, axis=0
        )
        recent = smoothed(np.ascontiguousarray(values, np.float64), self.elapsed, 0.6)[
            rows - ~starts
        ]
        level = 1 + LEVEL_OFFSET - recent / self.zero[variables]
        level = level.clip(LEVEL_OFFSET)
        level /= np.exp(np.log(level).mean(axis=0))
        parts = np.broadcast_arrays(values, seen, self.elapsed[:, None], level, 1)
        return Readings(*(np.array(part.T, dtype=np.float64, order="C") for part in parts))


def lay_out(data: TimeSeries, max_lag: int) -> Prepared:
    off = data.held
    values = np.where(data.constant, 0, data.values)
    values /= np.nanmax(np.abs(values), axis=0) + data.constant  # So that no square overflows.
    values = np.where(off, np.nanmin(values, axis=0), values)
    mean, spread = np.nanmean(values, axis=0), np.nanstd(values, axis=0) + 1e-300
    zero = np.where(np.nanmin(values, axis=0) >= 0, -mean / spread, -np.inf)
    values -= mean
    values /= spread
    seen = ~np.isnan(values) & ~off
    elapsed = np.zeros(len(values))
    elapsed[data.pairs(1)[1]] = np.round(data.steps / data.step, 9).clip(1e-9)
    since_start = data.times - data.times[np.arange(len(values)) - data.position_of_row]
    return Prepared(
        fill_gaps(values.astype(np.float32), data),
        seen,
        off,
        zero,
        elapsed,
        list_forms(max_lag),
        _clock(data, since_start / since_start.max()),
        *_steps(data, since_start / data.step),
    )


def fill_gaps(values: Singles, data: TimeSeries) -> Singles:
    """Interpolate in place within each series. One that is wholly missing is put at the mean."""
    gappy = np.flatnonzero(np.isnan(values).any(axis=0))
    if len(gappy):
        table = pd.DataFrame(values[:, gappy])
        times = pd.DataFrame(np.where(table.isna(), np.nan, data.times[:, None]))
        by_series = table.groupby(data.series_of_row), times.groupby(data.series_of_row)
        before, then = (groups.ffill() for groups in by_series)
        after, until = (groups.bfill() for groups in by_series)
        between = before + (after - before) * (data.times[:, None] - then) / (until - then)
        values[:, gappy] = between.fillna(before).fillna(after).fillna(0)
    return values


def _clock(data: TimeSeries, progress: Floats) -> Singles:
    share = progress.astype(np.float32)[:, None]
    rises = [np.tanh((share - np.linspace(0, 1, count, dtype="f")) * count / 2) for count in CLOCK]
    lengths = np.array(data.lengths)
    sloping = np.flatnonzero((lengths > 2) & (1 < len(lengths) <= MOST_SLOPES))
    slopes = share * (data.series_of_row[:, None] == sloping)
    curves = np.hstack([share**CLOCK_POWERS, *rises, slopes], dtype=np.float32)
    curves *= CLOCK_HEIGHT / (curves.std(axis=0) + 1e-6)
    return curves


def _steps(data: TimeSeries, since_start: Floats) -> tuple[Ints, Ints]:
    offsets = np.round(since_start, 6)
    moments = np.unique(offsets)[1:]
    places = np.linspace(len(moments) - 1, 0, min(len(moments), MOST_STEP_ENDS)).astype(np.int64)
    starts = np.flatnonzero(data.position_of_row == 0)
    reach = [
        np.searchsorted(part, moments[places], "right") for part in np.split(offsets, starts[1:])
    ]
    stops = starts[:, None] + np.array(reach)
    return np.broadcast_to(starts[:, None] + 1, stops.shape).copy(), stops
