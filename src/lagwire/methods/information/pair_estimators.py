"""The estimators of information between two variables, each with its test against chance."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import chdtri, gammainccinv

from lagwire.arrays import Flags, Floats
from lagwire.methods.information.lagged import (
    ratio,
    table_seconds,
)
from lagwire.methods.information.neighbours import neighbour_information
from lagwire.methods.information.pair_tables import critical_values, pair_measures
from lagwire.methods.information.partition import Levels
from lagwire.numerics.correlation import gaussian_information

type EstimatorName = Literal["auto", "gaussian", "bins", "neighbours"]

# Bits times samples, in units of the chi-square distribution.
_TO_CHI_SQUARE = 2 * math.log(2)
# On unrelated variables, the neighbours' bits times the root of the samples have this standard
# deviation, and the skew of a gamma distribution of this shape. Both were found by simulation.
_NEIGHBOUR_SPREAD, _NEIGHBOUR_SHAPE = 1.16, 100


class Block(NamedTuple):
    """Some sources and some targets, with a row of paired samples each."""

    sources: Floats
    targets: Floats
    source_levels: Levels
    target_levels: Levels
    # Of each pair, with a row per target.
    correlation: Floats
    samples: Floats
    # All rows of the data.
    rows: int


def level_for_each(alpha: float, tests: float) -> float:
    """The level of each test at which any of them errs with chance `alpha` (Šidák)."""
    return 1.0 if alpha == 1 else -math.expm1(math.log1p(-alpha) / max(tests, 1))


def _gaussian(block: Block, level: float) -> tuple[Floats, Flags]:
    """With Bartlett's test, which a coincidence of two spikes must not pass."""
    bits = gaussian_information(block.correlation)
    telling = np.maximum(_telling_samples(block.targets)[:, None], _telling_samples(block.sources))
    samples = np.minimum(block.samples, telling)
    return bits, _TO_CHI_SQUARE * (samples - 2.5).clip(min=0) * bits > chdtri(1, level)


def _telling_samples(rows: Floats) -> Floats:
    """How many samples carry each row's variance: about all if it is normal, 2 for one spike."""
    squares = np.nan_to_num(rows) ** 2
    return 3 * ratio(squares.sum(axis=1) ** 2, (squares**2).sum(axis=1)) - 1


def _bins(block: Block, level: float, *, tested: bool = False) -> tuple[Floats, Flags]:
    pairs = pair_measures(block.source_levels, block.target_levels, block.rows)
    bits = pairs.information
    # Each of the two usual statistics is too bold for one kind of sparse table.
    statistic = np.minimum(pairs.chi_square, _TO_CHI_SQUARE * block.samples * bits)
    # A two-by-two table takes too few values for the tail of one degree of freedom to hold.
    critical = critical_values(block.rows, level).take(pairs.freedom.clip(min=2).astype(np.intp))
    return pairs.tested if tested else bits, statistic > critical


def _neighbours(block: Block, level: float) -> tuple[Floats, Flags]:
    bits = neighbour_information(block.sources, block.targets).clip(min=0)
    deviations = (gammainccinv(_NEIGHBOUR_SHAPE, level) - _NEIGHBOUR_SHAPE) / _NEIGHBOUR_SHAPE**0.5
    return bits, bits * np.sqrt(block.samples) > _NEIGHBOUR_SPREAD * deviations


# Each gives every pair's bits, and whether they exceed what chance reaches at the given level.
ESTIMATORS: dict[str, Callable[[Block, float], tuple[Floats, Flags]]] = {
    "gaussian": _gaussian,
    "bins": _bins,
    "neighbours": _neighbours,
    # As in MIDER: 0 unless a test rejects independence.
    "tested bins": partial(_bins, tested=True),
}


def pair_seconds(estimator: str, samples: int) -> float:
    """About how long one pair takes."""
    if estimator == "neighbours":
        return 5e-9 * math.pow(samples, 1.5)
    return 3e-8 + samples * 1e-10 if estimator == "gaussian" else 5e-8 + table_seconds(samples)
