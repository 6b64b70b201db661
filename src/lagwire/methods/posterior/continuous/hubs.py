"""How likely each variable is to regulate a target, learnt from the evidence of all targets.

Each regulator has its own rate of regulating. The rates are log-normal, with a centre and a
spread that are learnt too: that finds hubs, an even network, or that there is no network.
"""

import numpy as np

from lagwire.arrays import Floats, Ints

_RATES = 16
_LEAST_TARGETS = 0.05
_HIGHEST_RATE = 0.4
_SPREADS = (0.4, 1.0, 2.0)
# Targets are not independent witnesses, and a candidate has several chances in its several terms.
# Uncorrected, a dense network of weak edges would feed on itself.
EVIDENCE_WEIGHT = 0.7
DISCOUNT = 0.5


def learn_rates(sources: Ints, factors: Floats, rest: Floats, candidates: int) -> Floats:
    """Candidates x rates: log posterior weights.

    `sources` and `factors` have a row per target: some candidates, and their Bayes factors.
    `rest` has, per target, the Bayes factor of every candidate that its row leaves out.
    """
    grid = _rates(candidates)
    evidence = np.empty((candidates, _RATES))
    for number, rate in enumerate(grid):
        default = _evidence(rate, rest)
        excess = _evidence(rate, factors) - default[:, None]
        listed = np.bincount(sources.ravel(), excess.ravel(), candidates)
        evidence[:, number] = default.sum() + listed
    logs = np.log(grid)
    centres = np.linspace(logs[0] - 2, logs[-1], 24)[:, None]
    shapes = np.vstack([_softmax(-(((logs - centres) / spread) ** 2) / 2) for spread in _SPREADS])
    fit = np.log(_softmax(evidence) @ shapes.T + 1e-300).sum(axis=0)
    # Beforehand, a target is expected to have about one regulator that the data can show.
    belief = -(np.log(shapes @ grid * candidates) ** 2) / 2
    return evidence + np.log(_softmax(fit + belief) @ shapes + 1e-300)


def prior_odds(log_weights: Floats, candidates: int, own_factors: Floats | None = None) -> Floats:
    """The odds that each of some candidates regulates a target, without its own evidence."""
    grid = _rates(candidates)
    if own_factors is not None:
        log_weights = log_weights - _evidence(grid, own_factors[..., None])
    rate = _softmax(log_weights) @ grid
    return rate / (1 - rate)


def _rates(candidates: int) -> Floats:
    return np.geomspace(_LEAST_TARGETS / candidates, _HIGHEST_RATE, _RATES)


def _evidence(rate: Floats, factor: Floats) -> Floats:
    return EVIDENCE_WEIGHT * np.log1p(rate * (DISCOUNT * factor - 1))


def _softmax(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]
