"""The chance that an unrelated source and target look this dependent, given other variables.

The statistic is Pearson's chi-square, summed over the strata of the given variables. Its null
distribution takes the exact mean and variance under shuffling within strata (Haldane 1940; Dawson
1954), so it holds for sparse tables. Where both variables resemble their own past, each of its
components is then widened by Bartlett's factor.
"""

import math
import operator

import numpy as np
from scipy.special import gammaincc

from lagwire.arrays import Floats, Ints
from lagwire.methods.information.conditional import SOURCE, TARGET, Conditioner, Strata
from lagwire.methods.information.partition import Levels
from lagwire.numerics.jit import kernel

# A smaller stratum has no variance to speak of, and is left out.
_SMALLEST_STRATUM = 4
# What each sample holds of each variable: 1 / its bin's share of the stratum, its standardised
# bin, and the number of curved components, those beyond the straight line.
_RARITY, _SCORE, _CURVES = range(3)


def p_value(conditioner: Conditioner, variables: Levels, series: Ints) -> float:
    """Test a source and a target, the first two `variables`, given the rest.

    `series` numbers each sample's series. Within one, the samples are in time order.
    """
    count, bins, _ = conditioner.partition(variables)
    codes, kept = conditioner.space.codes, conditioner.space.kept[:count]
    samples, components = np.zeros((2, 3, count)), np.zeros((2, 2))
    statistic, mean, variance, log_chance = _shuffled(
        codes, conditioner.strata, bins, samples, components
    )
    if variance < 1e-9:
        return 1.0
    widening = _widening(codes, conditioner.strata.of_sample, series.take(kept), samples)
    # Plain floats, since NumPy's calls on four numbers would outlast the kernels.
    counts, factors = components.ravel().tolist(), widening.ravel().tolist()
    weighted = [count * factor / sum(counts) for count, factor in zip(counts, factors, strict=True)]
    widest = max(factors)
    # A shifted gamma with that mean and variance, whose tail falls like the widest component's.
    scale = widest * variance / mean
    shape = variance * sum(map(operator.mul, weighted, factors, strict=True)) / scale**2
    excess = statistic - mean * sum(weighted)
    tail = gammaincc(shape, max(0.0, shape + excess / scale))
    # No outcome is rarer than the observed table itself, which decides for mostly equal values.
    return float(max(tail, math.exp(min(0.0, log_chance) / widest)))


@kernel
def _shuffled(
    codes: Levels, strata: Strata, bins: int, samples: Floats, components: Floats
) -> tuple[float, float, float, float]:
    """The statistic, its mean and variance, and the log chance of the tables. Fills the last two.

    `components` counts the degrees of freedom: straight or curved in the source, and in the target.
    """
    _, order, ends, cells, margins = strata
    statistic = mean = variance = log_chance = 0.0
    start = 0
    for end in ends:
        members, size = order[start:end], int(np.int64(end)) - start
        start += size
        if size < _SMALLEST_STRATUM:
            continue
        columns, even_x, uneven_x, ways_x = _margin(codes, SOURCE, members, margins, bins, samples)
        rows, even_y, uneven_y, ways_y = _margin(codes, TARGET, members, margins, bins, samples)
        for place in members:
            cells[codes[TARGET, place], codes[SOURCE, place]] += 1
        squares = ways = 0.0
        for place in members:
            row, column = codes[TARGET, place], codes[SOURCE, place]
            count = float(cells[row, column])
            cells[row, column] = 0
            squares += count**2 / margins[TARGET, row] / margins[SOURCE, column]
            ways += math.lgamma(count + 1)
        for code in range(bins):
            margins[SOURCE, code] = margins[TARGET, code] = 0
        if rows < 2 or columns < 2:
            continue
        statistic += size * (squares - 1)
        mean += (rows - 1) * (columns - 1) * size / (size - 1)
        variance += 2 * size / (size - 3) * even_x * even_y
        variance += size**2 / (size - 1) * uneven_x * uneven_y
        log_chance += ways_x + ways_y - ways - math.lgamma(size + 1.0)
        components[0, 0] += 1
        components[0, 1] += rows - 2
        components[1, 0] += columns - 2
        components[1, 1] += (rows - 2) * (columns - 2)
    return statistic, mean, variance, log_chance


@kernel
def _margin(
    codes: Levels, side: int, members: Levels, margins: Levels, bins: int, samples: Floats
) -> tuple[int, float, float, float]:
    """One variable in one stratum: its bins in use, Dawson's two factors and its log factorials."""
    size, used = len(members), 0
    for place in members:
        margins[side, codes[side, place]] += 1
    inverses = ways = centre = squares = 0.0
    for code in range(bins):
        count = float(margins[side, code])
        if count > 0:
            used += 1
            inverses += 1 / count
            ways += math.lgamma(count + 1)
            centre += code * count / size
            squares += code**2 * count / size
    if used > 1:
        for place in members:
            samples[side, _RARITY, place] = size / margins[side, codes[side, place]]
            samples[side, _SCORE, place] = (codes[side, place] - centre) / math.sqrt(
                squares - centre**2
            )
            samples[side, _CURVES, place] = used - 2
    uneven = (size * inverses - used**2) / (size - 2)
    return used, (used - 1) * (size - used) / (size - 1) - uneven, uneven, ways


@kernel
def _widening(codes: Levels, stratum: Levels, series: Ints, samples: Floats) -> Floats:
    """Bartlett's factor, 1 + 2 sum of products of autocorrelations, for each kind of component.

    The sum runs while both straight components correlate positively, in ever longer strides.
    """
    count, active = len(series), 0
    for place in range(count):
        active += samples[SOURCE, _RARITY, place] * samples[TARGET, _RARITY, place] > 0
    widening, memory = np.ones((2, 2)), np.zeros((2, 2))
    lag = 1
    while lag < count // 2:
        stride, pairs = 1 + lag // 4, 0
        for side in range(2):
            straight = whole = curves = 0.0
            pairs = 0
            for late in range(lag, count):
                early = late - lag
                rarity = samples[side, _RARITY, late]
                varies = rarity * samples[1 - side, _RARITY, late] > 0
                if varies and series[early] == series[late] and stratum[early] == stratum[late]:
                    pairs += 1
                    straight += samples[side, _SCORE, early] * samples[side, _SCORE, late]
                    whole += rarity * (codes[side, early] == codes[side, late]) - 1
                    curves += samples[side, _CURVES, late]
            if straight <= 0:
                return widening
            memory[side, 0] = min(1.0, straight / pairs)
            memory[side, 1] = min(1.0, max(0.0, whole - straight) / max(1.0, curves))
        for of_source in range(2):
            for of_target in range(2):
                product = memory[SOURCE, of_source] * memory[TARGET, of_target]
                widening[of_source, of_target] += 2 * stride * pairs / active * product
        lag += stride
    return widening
