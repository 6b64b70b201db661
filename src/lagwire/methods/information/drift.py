"""The chance that two unrelated variables which drift also change together.

Series that wander or follow a trend look dependent far more often than Bartlett's factor allows,
since they hold too few independent stretches to estimate it. Their changes hold many.
"""

import math

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.special import betainc

from lagwire.arrays import Flags, Floats, Ints
from lagwire.methods.information.lagged import FEWEST_SAMPLES
from lagwire.numerics.jit import kernel

# A pair drifts if it takes more rows than this to make one independent sample.
_ROWS_PER_SAMPLE = 3
# Bounds on the work: long series are thinned, and a p-value this low is not lowered further.
_MOST_CHANGES = 5000
_CERTAIN = 1e-9


def p_of_changes(values: Floats, pairs: Ints, series: Ints, least: Floats) -> Floats:
    """Test the changes of each pair of columns, and give that p-value or `least`, if it is higher.

    A pair that does not drift needs no such test. Long spans see through noise and delays. The
    changes' sizes show a link that is not monotone.
    """
    used, places = np.unique_inverse(pairs.ravel())
    courses, pairs = values.T[used], places.reshape(pairs.shape)
    # Far lags count here, since a time course may repeat from one series to the next.
    chance = np.where(_spearman(courses, pairs, len(series))[1] > _ROWS_PER_SAMPLE, 1.0, 0.0)
    longest = max(9, np.bincount(series).max() // 20)
    spans = [3**power for power in range(12) if 3**power <= longest]
    stride = math.ceil(len(series) / _MOST_CHANGES)
    for span in spans:
        earlier = np.flatnonzero(series[span:] == series[:-span])[::stride]
        changes = courses.take(earlier + span, axis=1) - courses.take(earlier, axis=1)
        for samples in (changes, abs(changes)):
            unsettled = (chance >= _CERTAIN) & (chance > least)
            if not unsettled.any():
                break
            tested = 2 * len(spans) * _p_values(samples, pairs[unsettled], span)
            chance[unsettled] = np.minimum(chance[unsettled], tested)
    return np.maximum(chance, least)


def _p_values(courses: Floats, pairs: Ints, span: int) -> Floats:
    """Student's test of the rank correlation, on the effective number of samples."""
    correlation, widening, count = _spearman(courses, pairs, span)
    freedom = count / widening - 2
    return np.where(freedom > 0, betainc(freedom / 2, 0.5, np.maximum(0, 1 - correlation**2)), 1.0)


def _spearman(courses: Floats, pairs: Ints, reach: int) -> tuple[Floats, Floats, Ints]:
    """For each pair of rows: the rank correlation, Bartlett's factor, and the complete samples.

    The factor sums the lags up to `reach`, and on while both rows resemble their own past, but
    never past a quarter of the samples.
    """
    gaps, samples = np.isnan(courses), courses.shape[1]
    # A row is ranked once for all its partners without gaps, and anew for each of the others.
    partners = np.where(gaps.sum(axis=1)[pairs[:, ::-1]] > 0, pairs[:, ::-1], pairs)
    needed, places = np.unique_inverse((pairs * len(courses) + partners).ravel())
    (own, other), (first, second) = np.divmod(needed, len(courses)), places.reshape(-1, 2).T
    missing = gaps[own] | gaps[other]
    values, counts = np.where(missing, np.inf, courses[own]), samples - missing.sum(axis=1)
    lags = np.arange(samples // 4 + 1)
    ranks = np.zeros((len(own), next_fast_len(samples + len(lags), real=True)))
    _rank(values, values.argsort(axis=1), missing, ranks)
    spectrum = rfft(ranks)
    memory = irfft(spectrum.real**2 + spectrum.imag**2, ranks.shape[1])[:, : len(lags)]
    alike = np.logical_and.accumulate(memory > 0, axis=1)
    counted = (alike[first] & alike[second] | (lags <= reach)) & (lags <= counts[first, None] // 4)
    widening = 2 * np.vecdot(memory[first] * counted, memory[second]) - 1
    return np.vecdot(ranks[first], ranks[second]), np.maximum(1, widening), counts[first]


@kernel
def _rank(values: Floats, order: Ints, missing: Flags, ranks: Floats) -> None:
    """Close each row's gaps and write its mean ranks, centred and of length 1. Gaps sort last.

    A row that is constant or too short keeps its zeros.
    """
    places = np.empty(values.shape[1], dtype=np.int64)
    for row in range(len(values)):
        count = 0
        for sample in range(len(places)):
            places[sample] = count
            count += not missing[row, sample]
        if count < FEWEST_SAMPLES:
            continue
        start, squares = 0, 0.0
        for end in range(1, count + 1):
            if end == count or values[row, order[row, end]] != values[row, order[row, start]]:
                rank = (start + end - count) / 2
                for place in range(start, end):
                    ranks[row, places[order[row, place]]] = rank
                squares += (end - start) * rank**2
                start = end
        scale = 1 / math.sqrt(squares) if squares else 0.0
        for place in range(count):
            ranks[row, place] *= scale
