"""Pearson's correlation with gaps, and the information that it implies for Gaussian variables."""

import numpy as np

from lagwire.arrays import Floats

# Keeps the information of two identical variables finite.
LEAST_UNEXPLAINED = 1e-12


def standardise(values: Floats) -> Floats:
    """A row for each column, with mean 0 and variance 1. A constant one is all 0."""
    present = np.maximum(np.isfinite(values).sum(axis=0), 1)
    # Scaled first, so that the squares of very large or small values stay in range.
    largest = np.fmax.reduce(np.abs(values))
    scaled = values / np.where(largest > 0, largest, 1)
    centred = scaled - np.nansum(scaled, axis=0) / present
    spread = np.sqrt(np.nansum(centred**2, axis=0) / present)
    return np.ascontiguousarray((centred / np.where(spread > 0, spread, 1)).T)


def correlations(sources: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The correlation of standardised rows, with a row per target, and each pair's samples."""
    x, y = np.nan_to_num(sources).T, np.nan_to_num(targets)
    has_x, has_y = np.isfinite(sources).T.astype(float), np.isfinite(targets).astype(float)
    # Without gaps in one side, the other side's sums are the same for all its partners.
    has_x, has_y = has_x[:, :1] if has_x.all() else has_x, has_y[:1] if has_y.all() else has_y
    samples = has_y @ has_x
    per_sample = 1 / np.maximum(samples, 1)
    sum_x, sum_y = has_y @ x, y @ has_x
    weight_x = _inverse_spread(has_y @ x**2, sum_x**2 * per_sample)
    weight_y = _inverse_spread(y**2 @ has_x, sum_y**2 * per_sample)
    correlation = (y @ x - sum_x * per_sample * sum_y) * weight_x * weight_y
    return correlation.clip(-1, 1), np.broadcast_to(samples, correlation.shape)


def _inverse_spread(squares: Floats, of_mean: Floats) -> Floats:
    """One over the root of the centred sum of squares, or 0 where that is mere rounding."""
    varies = squares - of_mean > 1e-10 * squares
    return np.asarray(varies / np.sqrt(np.where(varies, squares - of_mean, 1)))


def gaussian_information(correlation: Floats) -> Floats:
    """The bits that two Gaussian variables of this correlation, or partial correlation, share."""
    return np.asarray(0.5 * np.log2(1 / np.maximum(1 - correlation**2, LEAST_UNEXPLAINED)))


def gaussian_correlation(information: Floats) -> Floats:
    """The size of the correlation at which Gaussian variables share so many bits (Linfoot)."""
    return np.asarray(np.sqrt(1 - np.exp2(-2 * information)))
