"""Slow and obvious versions of the estimators of information."""

import itertools
import math
from collections import Counter

import numpy as np
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, rankdata
from scipy.stats.contingency import crosstab

LENGTHS = (1, 2, 7, 19, 21, 63, 64, 65, 127, 128, 129, 250)


@st.composite
def tables(draw, variables, lengths=LENGTHS):
    """Related columns, with or without ties and gaps."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    values = random.normal(size=(draw(st.sampled_from(lengths)), variables)).cumsum(axis=1)
    values = values.round(draw(st.sampled_from([0, 1, 12])))
    values[:, 1::2][random.random(values[:, 1::2].shape) < draw(st.sampled_from([0, 0.1]))] = np.nan
    return values


def partition(columns, rows, deciding=(0, 1)):
    """The bins of each column over the complete samples."""
    columns = np.array(columns)[:, np.isfinite(columns).all(axis=0)]
    n = columns.shape[1]
    for per_cell in itertools.count(5):
        bins = max(2, n // max(1, math.ceil(math.sqrt(per_cell * n))))
        codes = np.minimum(np.ceil(rankdata(-columns, axis=1) / max(1, n // bins)), bins)
        if bins == 2:
            return codes
        filled = np.mean(counts(*codes[list(deciding)]) >= 5)
        if filled >= max(0.01, 0.1 * (math.log10(rows) - 1)):
            return codes
    raise AssertionError


def counts(*codes):
    return np.array(list(Counter(zip(*codes, strict=True)).values()))


def entropy(*codes, q=1):
    if len(codes[0]) == 0:
        return 0.0
    p = counts(*codes) / len(codes[0])
    return -(p * np.log2(p)).sum() if q == 1 else (1 - (p**q).sum()) / (q - 1)


def information(x, y, q=1):
    if q == 1 or len(x) == 0:
        return entropy(x) + entropy(y) - entropy(x, y)
    p = crosstab(x, y).count / len(x)
    independent = np.outer(p.sum(axis=1), p.sum(axis=0))
    return ((p**q * independent ** (1 - q)).sum() - 1) / (q - 1)


def chi_square(x, y):
    return chi2_contingency(crosstab(x, y).count, correction=False)


def drop(source, target, given, rows, q=1):
    """H(target | given) - H(target | given, source)."""
    deciding = (0, 2) if len(given) == 1 else (2, 3)
    x, y, *z = partition([source, target, *given], rows, deciding)
    return entropy(y, *z, q=q) - entropy(*z, q=q) - entropy(y, x, *z, q=q) + entropy(x, *z, q=q)
