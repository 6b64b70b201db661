"""How far each variable moves when another is perturbed, against how far it moves by chance."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.core.series import TimeSeries
from lagwire.methods.posterior.continuous.prepared import imposed
from lagwire.numerics.interpolation import between_rows

# A normal's standard deviation over its median absolute deviation.
_MAD = 1.4826
# With fewer of these, their scatter says too little about chance.
_FEWEST_CONTROLS, _FEWEST_VARIABLES = 3, 10
# A knock-down or an over-expression counts as this much of a knock-out.
_PARTIAL = 0.4
# The noise of the courses counts as this many steady samples.
_NOISE_WEIGHT = 100


class Contrasts(NamedTuple):
    """A row for each perturbed variable, and a column for each variable.

    `effect` is how far a variable falls without the source, in its standard deviations. `z` is
    that over its error. `share` is under 1 for a source that was never perturbed alone.
    `is_steady` is 0 for one that was perturbed in a course.
    """

    sources: Ints
    effect: Floats
    z: Floats
    share: Floats
    is_steady: Floats


class Stabilised(NamedTuple):
    """The data on a scale where a variable's noise is the same at all levels.

    `values` are in units of `spread`, with the held ones as they were imposed.
    """

    values: Floats
    spread: Floats
    noise: Floats

    @classmethod
    def of(cls, data: TimeSeries, offset: float | None) -> Stabilised:
        """With an `offset`, the variance of the noise grows as the level plus so many means."""
        values, size = imposed(data)
        slope = 1 / size
        if offset is not None:
            is_amount = ~(values < 0).any(axis=0)
            roots = np.sqrt(np.abs(values + offset * pd.DataFrame(values).mean().to_numpy()))
            values = np.where(is_amount, roots, values)
            slope = np.where(is_amount, slope / (2 * roots + 1e-6), slope)
        free = pd.DataFrame(np.where(data.held, np.nan, values))
        spread = free.std(ddof=0).fillna(0).to_numpy()
        spread = np.where(spread > 1e-12, spread, 1)
        values = (values - free.mean().to_numpy()) / spread
        noise = _noise(np.where(data.held, np.nan, values), data, slope / spread)
        return cls(values, spread * size, noise)

    def deviations(self, data: TimeSeries) -> tuple[Floats, Floats]:
        """Each steady sample less the usual one, and each variable's error in that.

        Few perturbations reach any one variable, so the usual sample is the median of them all.
        """
        usual = data.is_steady | (data.position_of_row == 0)
        is_control = usual & ~data.held.any(axis=1)
        if len(np.unique(data.held[data.is_steady].argmax(axis=1))) < 2 * _FEWEST_CONTROLS:
            usual = (
                is_control & data.is_steady if (is_control & data.is_steady).any() else is_control
            )
        others, noise = pd.DataFrame(np.where(data.held, np.nan, self.values)[usual]), self.noise
        centre, count = others.median(), others.count()
        scatter = (_MAD * (others - centre).abs().median()) ** 2
        variance = (count * scatter + _NOISE_WEIGHT * noise**2) / (count + _NOISE_WEIGHT)
        # Samples that differ by more than the courses' noise are taken at their word.
        trusted = np.where(count >= _FEWEST_CONTROLS, np.fmax(variance, scatter / 2), 4 * noise**2)
        error = np.sqrt(trusted * (1 + 1 / count.clip(lower=1).to_numpy()))
        return self.values[data.is_steady] - centre.to_numpy(), error


def find_contrasts(data: TimeSeries, stable: Stabilised, own_baselines: bool) -> Contrasts:
    values, spread, noise = np.where(data.held, np.nan, stable.values), stable.spread, stable.noise
    change, error = np.full((2, len(data.series), len(data.variables)), np.nan)
    is_steady = np.equal(data.lengths, 1)
    change[is_steady], error[is_steady] = stable.deviations(data)
    change[is_steady] = np.where(data.held[data.is_steady], np.nan, change[is_steady])
    change[~is_steady], error[~is_steady] = _of_courses(values, data, noise, own_baselines)

    perturbed = defaultdict(list)
    for each in data.design.perturbations:
        perturbed[each.series].append(each)
    trials = defaultdict(list)
    for series, own in perturbed.items():
        for each in own:
            [column], number = data.columns([each.variable]), data.series.index(series)
            weight = 1.0
            if each.as_measured or each.level is not None:
                levels = pd.Series(data.values[:, column])
                level = (
                    levels.iloc[data.rows_of(series)].mean() if each.level is None else each.level
                )
                weight = _PARTIAL * np.sign(levels.median() - level)
            if not np.isnan(weight):  # Without a reading, nothing shows which way it was moved.
                trials[column].append((len(own), number, weight))

    sources, rows = np.array(sorted(trials), dtype=np.int64), []
    for source in sources:
        fewest = min(trials[source])[0]
        numbers, weights = map(
            np.array, zip(*(t[1:] for t in trials[source] if t[0] == fewest), strict=True)
        )
        precision = np.nan_to_num(1 / error[numbers] ** 2 * np.isfinite(change[numbers]))
        total = weights**2 @ precision + 1e-300
        effect = -weights @ (np.nan_to_num(change[numbers]) * precision) / total
        z = effect * np.sqrt(total)
        if not is_steady[numbers].all():
            is_read = total > 1e-300
            if data.layout.is_logged and is_read.sum() >= _FEWEST_VARIABLES:
                # On one log scale, a fold change that most genes have is no response.
                usual = _MAD * np.median(np.abs(effect * spread)[is_read])
                z /= np.sqrt(1 + total * (usual / spread) ** 2)
            z /= _inflation(z[is_read])
        rows.append(
            (effect, z, np.full(len(z), 1 / fewest), np.full(len(z), is_steady[numbers].all()))
        )
    return Contrasts(sources, *np.reshape(rows, (-1, 4, len(data.variables))).swapaxes(0, 1))


def _inflation(z: Floats) -> float:
    """Genomic control: two cultures differ by more than their noise, as most variables show."""
    return max(1, _MAD * float(np.median(np.abs(z)))) if len(z) >= _FEWEST_VARIABLES else 2


def _noise(values: Floats, data: TimeSeries, slope: Floats) -> Floats:
    """Each variable's reading noise, from the roughness of its courses or from its replicates."""
    earlier, later = data.pairs(2)
    bends = pd.DataFrame(np.abs(values[earlier] - 2 * values[earlier + 1] + values[later]))
    noise = (_MAD * bends.median() / np.sqrt(6)).to_numpy()
    if data.design.spread is not None and data.design.replicates is not None:
        of_means = (data.design.spread * slope) ** 2 / data.design.replicates.clip(1)
        noise = np.fmin(noise, pd.DataFrame(of_means).mean() ** 0.5)
    return np.asarray(np.nan_to_num(noise, nan=1).clip(0.02))


def _of_courses(
    values: Floats, data: TimeSeries, noise: Floats, own_baselines: bool
) -> tuple[Floats, Floats]:
    """Each course's mean difference from the unperturbed ones at the same times, and its error."""
    rows = [data.rows_of(name) for name, n in zip(data.series, data.lengths, strict=True) if n > 1]
    is_control = np.array([not data.held[own.start].any() for own in rows])
    controls = [own for own, flag in zip(rows, is_control, strict=True) if flag]
    change, error = np.full((2, len(rows), values.shape[1]), np.nan)
    if is_control.all() or not controls:
        return change, error
    for number, own in enumerate(rows):
        if others := [_at(data.times[own], data.times[c], values[c]) for c in controls if c != own]:
            gaps = values[own] - pd.concat(others).groupby(level=0).mean().to_numpy()
            difference = pd.DataFrame(gaps[1:] - gaps[0] if own_baselines else gaps)
            change[number] = difference.mean()
            points = 1 / difference.count().clip(lower=1) + own_baselines
            # Slow fluctuations do not average out. The quietest course bounds them.
            courses = (values[own], values[own] - gaps, gaps / np.sqrt(2))
            wander = np.fmin.reduce([_variance_of_mean(each) for each in courses])
            error[number] = np.sqrt(np.fmax(noise**2 * points, wander) * (1 + 1 / len(others)))
    if len(controls) >= _FEWEST_CONTROLS:
        error = np.fmax(error, np.sqrt(pd.DataFrame(change[is_control] ** 2).mean().to_numpy()))
    return change, error


def _variance_of_mean(course: Floats) -> Floats:
    """That of a first-order autoregression, with the bias of a short course taken out."""
    table = pd.DataFrame(course)
    count = table.count().clip(lower=1).to_numpy()
    variance = table.var().to_numpy()
    memory = 1 - (table.diff() ** 2).mean().to_numpy() / (2 * variance + 1e-12)
    memory = (memory + (1 + 3 * memory) / count).clip(0, 0.95)
    return np.asarray(variance * np.minimum((1 + memory) / (1 - memory) / count, 1))


def _at(wanted: Floats, times: Floats, values: Floats) -> pd.DataFrame:
    found = between_rows(values, np.interp(wanted, times, np.arange(len(times))))
    found[(wanted < times[0]) | (times[-1] < wanted)] = np.nan
    return pd.DataFrame(found)
