"""The chance that two unrelated variables which drift also change together.

Series that wander or follow a trend look dependent far more often than Bartlett's factor allows,
since they hold too few independent stretches to estimate it. Their changes hold many.
"""

import math

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.special import betainc

from lagwire.arrays import Floats, Ints
from lagwire.methods.information.lagged import FEWEST_SAMPLES

# A pair drifts if it takes more rows than this to make one independent sample.
_ROWS_PER_SAMPLE = 3
# Bounds on the work: long series are thinned, and a p-value this low is not lowered further.
_MOST_CHANGES = 5000
_CERTAIN = 1e-9


def p_of_changes(pair: Floats, series: Ints) -> float:
    """Test the changes of two columns, or give 0 if they do not drift and so need no such test.

    Long spans see through noise and delays. The changes' sizes show a link that is not monotone.
    """
    # Far lags count here, since a time course may repeat from one series to the next.
    if _spearman(pair, len(pair))[1] <= _ROWS_PER_SAMPLE:
        return 0.0
    longest = max(9, np.bincount(series).max() // 20)
    spans = [3**power for power in range(12) if 3**power <= longest]
    chance, stride = 1.0, math.ceil(len(pair) / _MOST_CHANGES)
    for span in spans:
        earlier = np.flatnonzero(series[span:] == series[:-span])[::stride]
        changes = pair[earlier + span] - pair[earlier]
        for samples in (changes, abs(changes)):
            chance = min(chance, 2 * len(spans) * _p_value(samples, span))
            if chance < _CERTAIN:
                return chance
    return chance


def _p_value(pair: Floats, span: int) -> float:
    """Student's test of the rank correlation, on the effective number of samples."""
    correlation, widening, count = _spearman(pair, span)
    freedom = count / widening - 2
    return float(betainc(freedom / 2, 0.5, max(0, 1 - correlation**2))) if freedom > 0 else 1.0


def _spearman(pair: Floats, reach: int) -> tuple[float, float, int]:
    """The rank correlation of the complete rows, Bartlett's factor for it, and their number.

    The factor sums the lags up to `reach`, and on while both columns resemble their own past, but
    never past a quarter of the rows.
    """
    pair = pair[~np.isnan(pair).any(axis=1)]
    count = len(pair)
    ranks = np.array([_centred_ranks(column) for column in pair.T])
    if count < FEWEST_SAMPLES or not ranks.any(axis=1).all():
        return 0.0, 1.0, count
    ranks /= np.linalg.norm(ranks, axis=1, keepdims=True)
    lags = count // 4 + 1
    padded = next_fast_len(count + lags, real=True)
    memory = irfft(abs(rfft(ranks, padded)) ** 2, padded)[:, :lags]
    counted = np.logical_and.accumulate((memory > 0).all(axis=0)) | (np.arange(lags) <= reach)
    first, second = memory[:, counted]
    return float(ranks[0] @ ranks[1]), max(1.0, float(2 * first @ second - 1)), count


def _centred_ranks(values: Floats) -> Floats:
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(counts.cumsum() - (counts + len(values)) / 2)[level]
