"""The data as the equations see them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.methods.posterior.continuous.families.unrecorded import HiddenInputs
from lagwire.methods.posterior.continuous.prepared import courses, fill_gaps, prepare, trusted
from lagwire.methods.posterior.settings import Settings

# A perturbation: each held variable's column and level, in the order of the columns.
type Holds = tuple[tuple[int, float], ...]

# Levels are amounts, with a true zero, if the lowest hundredth lies under this share of the median.
_NEAR_ZERO = 0.35
# A series shows long-run levels after this share of its points.
_LATE = 0.6
# The starts, and the rows between, agree with those under these median squared z-scores.
_AT_REST = 3, 0.7
# Deviations are cut at so many times their mean, which costs a normal sample this much variance.
_ROUNDS, _REACH, _UNWINSORISE = 3, 2, 1.25


@dataclass(frozen=True)
class Scale:
    """Puts each variable's knocked-out level at 0, and its highest reading at 1."""

    floor: Floats
    span: Floats
    is_amount: Flags

    @classmethod
    def of(cls, data: TimeSeries) -> Scale:
        low, high = (np.nan_to_num(end.reduce(data.values)) for end in (np.fmin, np.fmax))
        is_amount = (low >= 0) & (not data.layout.is_logged)
        if len(readings := data.values[is_amount & ~np.isnan(data.values)]):
            lowest, median = np.quantile(readings, (0.01, 0.5))
            is_amount &= lowest <= _NEAR_ZERO * median
        floor = np.where(is_amount, 0, low)
        return cls(floor, np.where(high > floor, high - floor, 1), is_amount)

    def levels(self, data: TimeSeries) -> Floats:
        """Rows x variables, with held variables where they were held."""
        levels = (data.values - self.floor) / self.span
        for each in (each for each in data.design.perturbations if not each.as_measured):
            [column] = data.columns([each.variable])
            level = self.floor[column] if each.level is None else each.level
            levels[data.rows_of(each.series), column] = self.unit(level, column)
        return levels

    def unit(self, value: float, column: int) -> float:
        return float((value - self.floor[column]) / self.span[column])


@dataclass(frozen=True)
class Observed:
    """Arrays are rows x variables, or per variable, on the `scale`.

    Attributes
    ----------
    levels
        The readings, with gaps interpolated.
    given
        Where a level follows no equation: at a start, as an input, held, or pushed from outside.
    scored
        Where a level follows its equation, and was read.
    late
        The rows that show long-run levels: the end of each series, and the steady samples.
    baseline, baseline_error, scatter
        The unperturbed long-run level, its standard error, and that of one reading of it.
    """

    data: TimeSeries
    scale: Scale
    levels: Floats
    given: Flags
    scored: Flags
    late: Flags
    baseline: Floats
    baseline_error: Floats
    scatter: Floats

    @classmethod
    def of(cls, network: Network) -> Observed:
        data = trusted(network.data)
        scale = Scale.of(data)
        levels, given = scale.levels(data), known_beforehand(data)
        given[~data.is_steady] |= _pushed(network, courses(data))
        scored = ~np.isnan(levels) & ~given
        levels = filled(levels, data, _mean(levels, ~np.isnan(levels)))
        late = data.position_of_row >= _LATE * (np.repeat(data.lengths, data.lengths) - 1)
        return cls(data, scale, levels, given, scored, late, *_baseline(data, levels, scored, late))

    @cached_property
    def resting(self) -> Flags:
        """The late rows of the unperturbed series."""
        return self.late & _unperturbed(self.data, self.late)

    @cached_property
    def is_read(self) -> Flags:
        """For each variable, whether it was measured at all."""
        return np.asarray(~np.isnan(self.data.values).all(axis=0))

    @cached_property
    def extremes(self) -> Floats:
        """The lowest and the highest level of each variable."""
        return np.array([self.levels.min(axis=0), self.levels.max(axis=0)])

    @cached_property
    def experiments(self) -> dict[Holds, Ints]:
        """The rows in which the outcome of each perturbation was read."""
        data = self.data
        found: dict[Holds, list[int]] = defaultdict(list)
        for row in np.flatnonzero(self.late & data.held.any(axis=1)).tolist():
            held = np.flatnonzero(data.held[row])
            found[tuple(zip(held.tolist(), self.levels[row, held].tolist(), strict=True))] += [row]
        return {holds: np.array(rows) for holds, rows in found.items()}


def known_beforehand(data: TimeSeries) -> Flags:
    starts = (data.position_of_row == 0) & ~data.is_steady
    return np.asarray(data.held | data.is_input | starts[:, None])


def filled(levels: Floats, data: TimeSeries, usual: Floats) -> Floats:
    """Gaps interpolated, and at the `usual` level where a whole series lacks a variable."""
    around = fill_gaps((levels - usual).astype(np.float32), data) + usual
    return np.where(np.isnan(levels), around, levels)


def timing(data: TimeSeries, step: float, longest: int) -> tuple[Floats, Ints]:
    """Each row's steps since the one before, and the rows 0 to `longest` steps back from it."""
    rows, elapsed = np.arange(len(data.times)), np.full(len(data.times), np.inf)
    elapsed[data.pairs(1)[1]] = data.steps / step
    clock, start = np.cumsum(np.where(np.isinf(elapsed), 1, elapsed)), rows - data.position_of_row
    back = np.interp(clock[:, None] - np.arange(longest + 1), clock, rows).round().astype(np.int64)
    back[:, 1:] = back[:, 1:].clip(start[:, None], np.maximum(rows - 1, start)[:, None])
    return elapsed, back


def _pushed(network: Network, data: TimeSeries) -> Flags:
    """Where most of the regression's draws have an unrecorded input."""
    votes = np.zeros((len(data.values) + 1, len(data.variables)))
    if network.fit is not None:
        [terms] = (terms for terms in network.fit.terms if terms.family == HiddenInputs.name)
        spans = HiddenInputs(prepare(data.timeline(), 1, Settings())).spans
        columns = data.columns(network.fit.variables)[terms.target]
        for rows, change in zip(spans, (1, -1), strict=True):
            np.add.at(votes, (rows.take(terms.shape), columns), change / network.fit.draws)
    return np.asarray(votes.cumsum(axis=0)[:-1] > 0.5)


def _mean(values: Floats, where: Flags) -> Floats:
    return np.asarray(values.sum(axis=0, where=where) / np.maximum(where.sum(axis=0), 1))


def _unperturbed(data: TimeSeries, late: Flags) -> Flags:
    """The rows in which nothing was held. Where there are next to none, all rows."""
    plain = ~data.held.any(axis=1)
    return np.asarray(plain | ((plain & late).sum() < 2))


def _baseline(
    data: TimeSeries, levels: Floats, scored: Flags, late: Flags
) -> tuple[Floats, Floats, Floats]:
    """The mean late in the unperturbed series, and earlier in them if that agrees."""
    plain = _unperturbed(data, late)
    rows = (plain & late)[:, None]
    mean, variance, scatter = _robust_mean(data, levels, rows & (scored | ~(scored & rows).any(0)))
    is_start = data.position_of_row == 0
    for part, limit in zip((is_start, ~is_start), _AT_REST, strict=True):
        if (earlier := plain & ~late & part).sum() < 3:
            continue
        first, its_variance, _ = _robust_mean(data, levels, earlier[:, None] & np.isfinite(levels))
        if np.median((first - mean) ** 2 / (variance + its_variance)) < limit:
            share = variance / (variance + its_variance)
            mean, variance = mean + share * (first - mean), share * its_variance
    return mean, np.sqrt(variance), scatter


def _robust_mean(data: TimeSeries, levels: Floats, used: Flags) -> tuple[Floats, Floats, Floats]:
    """The flagged cells' winsorised mean, its variance under autocorrelation, and their scatter."""
    mean = _mean(levels, used)
    for _ in range(_ROUNDS):
        reach = _REACH * _mean(np.abs(levels - mean), used)
        deviations = (levels - mean).clip(-reach, reach) * used
        mean = mean + _mean(deviations, used)
    earlier, later = data.pairs(1)
    squares, count = np.square(deviations).sum(axis=0) + 1e-12, used.sum(axis=0)
    alike = ((deviations[earlier] * deviations[later]).sum(axis=0) / squares).clip(0, 0.9)
    independent = np.maximum(count * (1 - alike) / (1 + alike), 1)
    variance = _UNWINSORISE * squares / np.maximum(count - 1, 1)
    return mean, variance / independent, np.sqrt(variance)
