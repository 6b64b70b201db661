"""Continuous data, laid out once for all targets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.core.fit import Basis
from lagwire.core.series import TimeSeries
from lagwire.methods.posterior.continuous.baselines import Baselines, find_baselines
from lagwire.methods.posterior.continuous.basis import list_bases, smoothed
from lagwire.methods.posterior.continuous.kalman import Readings
from lagwire.methods.posterior.continuous.replication import copy_groups, first_half
from lagwire.methods.posterior.settings import Settings


@dataclass(frozen=True)
class Prepared:
    """The data on the model's scale.

    Attributes
    ----------
    standard
        Rows x variables: the values less `mean`, over `spread` and less the series' `baselines`,
        with gaps interpolated.
    seen
        Rows x variables: where a variable was read and follows its own dynamics.
    zero
        Per variable, where 0 lies on the standard scale; -inf if it takes negative values.
    elapsed
        Median steps since the row before; 0 where a series starts.
    sampling
        Rows x variables: the relative variance of each mean of replicates. None without any.
    copies
        Per series, a number that its near copies share.
    """

    timeline: TimeSeries
    standard: Singles
    seen: Flags
    mean: Floats
    spread: Floats
    zero: Floats
    elapsed: Floats
    sampling: Singles | None
    inputs: Ints
    baselines: Baselines
    copies: Ints
    first_half: Flags
    bases: tuple[Basis, ...]
    settings: Settings

    @property
    def levels(self) -> Singles:
        """`standard` with the series' baselines left in."""
        if not self.baselines.parameters:
            return self.standard
        return (self.standard + self.baselines.at(self.timeline)).astype(np.float32)

    @cached_property
    def by_variable(self) -> Singles:
        """`standard` with a row for each variable, from which a few are quick to fetch."""
        return np.ascontiguousarray(self.standard.T)

    @cached_property
    def _moments(self) -> tuple[Ints, Ints]:
        """A number for each row's time, and one for its time among its series' copies."""
        moment = np.unique(self.timeline.times.round(9), return_inverse=True)[1]
        own = moment * len(self.copies) + self.copies[self.timeline.series_of_row]
        return moment, np.unique(own, return_inverse=True)[1]

    def in_other_series(self, values: Floats) -> tuple[Floats, Floats]:
        """Each row's mean over the other series at that time, copies aside, and their number."""
        table = np.column_stack([values, np.ones(len(values))])
        everyone, own = (_group_sums(table, groups) for groups in self._moments)
        others = everyone - own
        return others[:, :-1] / others[:, -1:].clip(1), others[:, -1:]

    @cached_property
    def shares_times(self) -> bool:
        """Whether most times recur in another series."""
        others = self.in_other_series(np.empty((len(self.elapsed), 0)))[1]
        return bool(np.mean(others > 0) > self.settings.hyper.shared_times)

    @cached_property
    def clockwork(self) -> Floats:
        """Per variable, how much of its change every series repeats. For an input, none."""
        share = np.zeros(len(self.mean))
        if self.shares_times:
            steps = self.elapsed[:, None] > 0
            changes = np.diff(self.standard, axis=0, prepend=0).astype(np.float64) * steps
            error = (changes - self.in_other_series(changes)[0]) * steps
            share = 1 - np.square(error).sum(axis=0) / (np.square(changes).sum(axis=0) + 1e-12)
            share[self.inputs] = 0
        return share.clip(0, 0.99)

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
        offset = self.settings.hyper.noise_level_offset
        level = 1 + offset - recent / self.zero[variables]
        level = level.clip(offset)
        level /= np.exp(np.log(level).mean(axis=0))
        sampling = 1 if self.sampling is None else self.sampling[:, variables]
        parts = np.broadcast_arrays(values, seen, self.elapsed[:, None], level, sampling, 1)
        return Readings(*(np.array(part.T, dtype=np.float64, order="C") for part in parts))


def _group_sums(table: Floats, groups: Ints) -> Floats:
    """For each row, the sum over the rows of its group."""
    cells = groups[:, None] * table.shape[1] + np.arange(table.shape[1])
    return np.asarray(np.bincount(cells.ravel(), table.ravel())[cells], np.float64)


def trusted(data: TimeSeries) -> TimeSeries:
    """The data without wild values and without rows that were only filled in."""
    if data.wild.any():
        data = data.replace(values=np.where(data.wild, np.nan, data.values), design=data.design)
    filled = data.design.interpolated
    return data if filled is None or filled.mean() in (0, 1) else data.subset(~filled)


def courses(data: TimeSeries) -> TimeSeries:
    """The rows that the dynamic regression is fitted to."""
    return data.subset(~data.is_steady) if data.is_steady.any() else data


def imposed(data: TimeSeries) -> tuple[Floats, Floats]:
    """The values over a size for each variable, so that no square overflows, and those sizes.

    Whatever was read, a knocked-out variable is put at its lowest value, and a set one at its own.
    """
    size = np.where(data.constant, 1, np.fmax.reduce(np.abs(data.values)))
    values = np.where(data.constant, 0, data.values)
    values /= size
    lowest = np.nanmin(values, axis=0)
    for each in (each for each in data.design.perturbations if not each.as_measured):
        [column] = data.columns([each.variable])
        level = lowest[column] if each.level is None else each.level / size[column]
        values[data.rows_of(each.series), column] = level
    return values, size


def prepare(data: TimeSeries, max_lag: int, settings: Settings) -> Prepared:
    values, size = imposed(data)
    mean, spread = np.nanmean(values, axis=0), np.nanstd(values, axis=0) + 1e-300
    zero = np.where((np.nanmin(values, axis=0) >= 0) & ~data.constant, -mean / spread, -np.inf)
    values -= mean
    values /= spread
    elapsed = np.zeros(len(values))
    elapsed[data.pairs(1)[1]] = np.round(data.steps / data.step, 9).clip(1e-9)
    seen = ~np.isnan(values) & ~data.held
    standard = fill_gaps(values.astype(np.float32), data)
    copies = copy_groups(standard, data)
    half = first_half(standard, data, copies)
    baselines = find_baselines(
        standard, data, seen & ~data.is_input, settings.hyper.baseline_concordance
    )
    if baselines.parameters:
        standard -= baselines.at(data)
    return Prepared(
        timeline=data.timeline(),
        standard=standard,
        seen=seen,
        mean=np.where(data.constant, np.fmax.reduce(data.values), mean * size),
        spread=np.where(data.constant, 1, spread * size),
        zero=zero,
        elapsed=elapsed,
        sampling=_sampling(data, settings.hyper.spread_pseudocount),
        inputs=np.flatnonzero(data.is_input),
        baselines=baselines,
        copies=copies,
        first_half=half,
        bases=list_bases(max_lag, settings.hyper),
        settings=settings,
    )


def _sampling(data: TimeSeries, pseudocount: float) -> Singles | None:
    """A few replicates give a poor spread, so it is shrunk towards the variable's usual one."""
    if data.design.replicates is None:
        return None
    count = data.design.replicates.clip(1).astype(np.float32)
    variance = 1 / count
    if data.design.spread is not None:
        size = np.fmax(np.fmax.reduce(data.design.spread), 1e-300)
        squares = np.nan_to_num(data.design.spread / size) ** 2 * (count - 1)
        usual = squares.sum(axis=0) / np.maximum((count - 1).sum(axis=0), 1) + 1e-12
        variance *= (squares / usual + pseudocount) / (count - 1 + pseudocount)
    return np.asarray(variance / np.exp(np.log(variance).mean(axis=0)), dtype=np.float32)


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
