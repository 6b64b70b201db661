"""Split each variable into off and on."""

import numpy as np

from lagwire.arrays import Floats


def kmeans_thresholds(values: Floats) -> Floats:
    """For each column, the boundary of the best two clusters. Values above it are on.

    In one dimension the exact optimum is a cut in the sorted values. Missing values are skipped.
    A constant column is on if it is above zero, and a 0/1 column always gets 0.5.
    """
    ordered = np.sort(np.asarray(values, dtype=np.float64).T, axis=1)
    return np.array([_threshold(column[~np.isnan(column)]) for column in ordered])


def _threshold(ordered: Floats) -> float:
    if not ordered.any():
        return 0.5
    cuts = np.flatnonzero(ordered[1:] > ordered[:-1])
    if not len(cuts):
        return float(ordered[0] / 2)
    low, span = ordered[0], ordered[-1] - ordered[0]
    # On a scale of 0 to 1, neither an offset nor the unit costs any precision.
    sums = np.cumsum((ordered - low) / span)
    below = cuts + 1
    above = len(ordered) - below
    off, on = sums[cuts] / below, (sums[-1] - sums[cuts]) / above
    best = np.argmax(below * above * (on - off) ** 2)
    boundary = low + span * (off[best] + on[best]) / 2
    last_off, first_on = ordered[cuts[best] : cuts[best] + 2]
    # Between neighbouring floats, the boundary may round to the wrong side.
    return float(boundary if last_off <= boundary < first_on else last_off)


def binarise(values: Floats, thresholds: Floats) -> Floats:
    """1 above a column's threshold, 0 at or below it, and NaN where the value is missing."""
    return np.where(np.isnan(values), np.nan, values > thresholds)
