"""How likely each variable is to regulate a target, learnt from the evidence of all targets.

Each regulator has its own rate of regulating. The rates are log-normal, with a centre and a
spread that are learnt too: that finds hubs, an even network, or that there is no network.
"""

from dataclasses import dataclass

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.methods.posterior.settings import Hyperparameters

_RATES = 16


@dataclass(frozen=True)
class Hubs:
    """Each candidate's posterior over a grid of rates."""

    hyper: Hyperparameters
    grid: Floats
    log_weights: Floats  # candidates x rates

    @classmethod
    def learn(
        cls, sources: Ints, factors: Floats, rest: Floats, candidates: int, hyper: Hyperparameters
    ) -> Hubs:
        """`sources` and `factors` have a row per target: some candidates, and their Bayes factors.

        `rest` has, per target, the Bayes factor of every candidate that its row leaves out.
        """
        grid = np.geomspace(hyper.fewest_targets / candidates, hyper.highest_rate, _RATES)
        evidence = np.empty((candidates, _RATES))
        for number, rate in enumerate(grid):
            default = _evidence(rate, rest, hyper)
            excess = _evidence(rate, factors, hyper) - default[:, None]
            listed = np.bincount(sources.ravel(), excess.ravel(), candidates)
            evidence[:, number] = default.sum() + listed
        logs = np.log(grid)
        gaps = logs - np.linspace(logs[0] - 2, logs[-1], 24)[:, None]
        shapes = np.vstack([_softmax(-((gaps / spread) ** 2) / 2) for spread in hyper.hub_spreads])
        fit = np.log(_softmax(evidence) @ shapes.T + 1e-300).sum(axis=0)
        # Beforehand, a target is expected to have about one regulator that the data can show.
        belief = -(np.log(shapes @ grid * candidates) ** 2) / 2
        return cls(hyper, grid, evidence + np.log(_softmax(fit + belief) @ shapes + 1e-300))

    def odds(self, candidates: Ints | slice = slice(None), own: Floats | None = None) -> Floats:
        """The prior odds of some candidates for a target, less its `own` Bayes factors for them."""
        log_weights = self.log_weights[candidates]
        if own is not None:
            log_weights = log_weights - _evidence(self.grid, own[..., None], self.hyper)
        rate = _softmax(log_weights) @ self.grid
        return rate / (1 - rate)


def _evidence(rate: Floats | float, factor: Floats, hyper: Hyperparameters) -> Floats:
    return hyper.hub_evidence_weight * np.log1p(rate * (hyper.hub_discount * factor - 1))


def _softmax(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
