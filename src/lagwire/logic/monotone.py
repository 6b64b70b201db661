"""Truth tables in which every input acts, and acts one way, for variables that change slowly.

`counts[..., cell, previous, next]` is how often a target made that step from that input pattern.
"""

from functools import cache

import numpy as np
from numpy.random import Generator

from lagwire.arrays import Flags, Floats, Ints

# There are 6,894 such tables of five inputs, and 7.8 million of six.
MOST_INPUTS = 5
_SLIPS = 0.2  # how often an update is taken to go against the rule
_PER_LITERAL = 0.5  # the log prior that each literal of the written rule costs


def gains_of(counts: Ints) -> Floats:
    """For each cell, the log likelihood of on less that of off.

    A slow variable keeps its value whatever its rule says. So the slower it is, the less a step
    without a change counts, beside one with a change.
    """
    steps = counts.sum(axis=-3, keepdims=True) + 0.5
    chance_of_on = steps[..., 1] / steps.sum(axis=-1)
    hold = np.maximum(chance_of_on[..., 1] - chance_of_on[..., 0], 0)
    stay = np.log((1 - (1 - hold) * _SLIPS) / (hold + (1 - hold) * _SLIPS))
    change = np.log((1 - _SLIPS) / _SLIPS)
    gains: Floats = change * (counts[..., 0, 1] - counts[..., 1, 0])
    gains += stay * (counts[..., 1, 1] - counts[..., 0, 0])
    return gains


def choose_tables(gains: Floats, signs: Ints, generator: Generator | None = None) -> Flags:
    """The likeliest table for each row of `gains`, or with a generator a draw from the posterior.

    `signs` has a column per input; 0 leaves the sign to the data. The cells are filled one by
    one instead where the data plainly contradict every one-way table, as they do for XOR.
    """
    inputs = signs.shape[1]
    cells = np.arange(2**inputs)
    bits = cells[:, None] >> np.arange(inputs) & 1
    inhibits = np.where(signs == 0, gains @ (2 * bits - 1), signs) < 0
    mirror = cells ^ (inhibits.astype(np.int64) @ 2 ** np.arange(inputs))[:, None]
    tables, log_priors = _rising_tables(inputs)
    scores = np.take_along_axis(gains, mirror, axis=1) @ tables.T + log_priors
    one_way = scores.max(axis=1)
    free = gains.copy()
    if generator:
        scores += generator.gumbel(size=scores.shape)
        free += generator.logistic(size=free.shape)
    chosen = np.take_along_axis(tables[scores.argmax(axis=1)] > 0, mirror, axis=1)

    # Steps are far from independent, so the lead must be large beside all the evidence too.
    lead = np.maximum(gains, 0).sum(axis=1) - one_way
    contradicted = lead > 2 * len(cells) + 0.1 * np.abs(gains).sum(axis=1)
    has_both = (gains > 0).any(axis=1) & (gains < 0).any(axis=1)
    is_free = (contradicted & has_both & (inputs > 1))[:, None] & (free != 0)
    return np.where(is_free, free > 0, chosen)


@cache
def _rising_tables(inputs: int) -> tuple[Floats, Floats]:
    """All tables that each input turns on somewhere and off nowhere, and their log priors."""
    tables = np.array([[False], [True]])
    for _ in range(inputs):
        low, high = np.nonzero((tables[:, None] <= tables).all(axis=2))
        tables = np.c_[tables[low], tables[high]]
    cells = np.arange(2**inputs)
    is_set = (cells >> np.arange(inputs)[:, None] & 1).astype(np.bool_)
    matters = tables[:, cells ^ 1 << np.arange(inputs)[:, None]] != tables[:, None]
    # The least patterns that turn it on are its ANDs; the greatest that leave it off, its ORs.
    ands = (tables & (matters | ~is_set).all(axis=1)) @ is_set.sum(axis=0)
    ors = (~tables & (matters | is_set).all(axis=1)) @ (~is_set).sum(axis=0)
    kept = matters.any(axis=2).all(axis=1)
    return tables[kept].astype(np.float64), -_PER_LITERAL * np.minimum(ands, ors)[kept]
