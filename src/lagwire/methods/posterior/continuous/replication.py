"""Series that repeat one another, and so are no independent evidence."""

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.core.series import TimeSeries

# Series are compared on no more than these.
_MOST_SERIES, _MOST_POSITIONS, _MOST_VARIABLES = 500, 60, 200
_COPY_CORRELATION = 0.4
_MOST_IMBALANCE = 0.2
_NEGLIGIBLE = 0.05


def _alike(values: Singles, data: TimeSeries) -> tuple[Floats, Floats]:
    """Series x series: the correlation of rows at the same position, and its variance by chance."""
    values = values[:, :: -(-values.shape[1] // _MOST_VARIABLES)]
    series, position = data.series_of_row, data.position_of_row
    kept = (series < _MOST_SERIES) & (position < _MOST_POSITIONS)
    table = np.zeros((series[kept].max() + 1, position[kept].max() + 1, values.shape[1]))
    table[series[kept], position[kept]] = values[kept]
    table = table.reshape(len(table), -1)
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-300
    return table @ table.T, table**2 @ table.T**2


def design_effect(residuals: Singles, data: TimeSeries) -> float:
    """How many series count as one, as they repeat each other's residuals (rows x variables)."""
    correlation, by_chance = _alike(residuals, data)
    excess = correlation**2 - by_chance
    np.fill_diagonal(excess, 0)
    repeats = float(np.average(excess.sum(axis=1), weights=data.lengths[:_MOST_SERIES]))
    return 1 + repeats if repeats > _NEGLIGIBLE else 1.0


def copy_groups(standard: Singles, data: TimeSeries) -> Ints:
    """A number for each series, shared by those that repeat one another's fluctuations.

    The signs of second differences are compared, to which a shared smooth course adds little.
    """
    bends = np.diff(
        standard[:, :: -(-standard.shape[1] // _MOST_VARIABLES)], 2, axis=0, prepend=0, append=0
    )
    is_inner = np.append(data.position_of_row[1:] > 1, False)
    correlation, by_chance = _alike(np.sign(bends) * is_inner[:, None], data)
    copies = np.triu(correlation > np.maximum(_COPY_CORRELATION, 5 * np.sqrt(by_chance)), 1)
    return _joined(np.arange(len(data.series)), copies)


def _joined(group: Ints, pairs: Flags) -> Ints:
    for one in np.flatnonzero(pairs.any(axis=1)):
        group[np.isin(group, group[np.flatnonzero(pairs[one])])] = group[one]
    return np.unique(group, return_inverse=True)[1]


def first_half(standard: Singles, data: TimeSeries, copies: Ints) -> Flags:
    """For each row, its side when the data are cut in two, to test one half on the other.

    Replicates stay together. So do series with like levels, which may be unlabelled replicates.
    Where that leaves one side small, the cut is at the median time.
    """
    conditions, few = np.unique(data.conditions, return_inverse=True)[1], copies[:_MOST_SERIES]
    group = _joined(conditions, np.triu(few[:, None] == few, 1))[data.series_of_row]
    means = pd.DataFrame(standard, copy=False).groupby(group).mean().to_numpy(np.float64)
    axis = np.linalg.svd(means - means.mean(axis=0), full_matrices=False)[0][:, 0]
    axis *= np.sign(axis[np.abs(axis).round(6).argmax()])
    rank = np.argsort(np.argsort(axis.round(6), kind="stable"))[group]
    before = np.bincount(rank).cumsum() / len(rank)
    cut = np.abs(before - 0.5).argmin()
    if abs(before[cut] - 0.5) <= _MOST_IMBALANCE:
        return np.asarray(rank <= cut)
    return np.asarray(data.since_start <= np.median(data.since_start))
