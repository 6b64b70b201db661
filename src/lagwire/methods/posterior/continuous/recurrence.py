"""Whether the delayed effects found in one half of the data hold in the other."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Singles
from lagwire.methods.posterior.continuous.families import FIXED
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.methods.posterior.continuous.regression import regression, search_regression
from lagwire.methods.posterior.gibbs import Prior, new_tally
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.scratch import Scratch

# An edge recurs if the other half gives it this Bayes factor.
_SUPPORT = 5


class Recurrence(NamedTuple):
    """Edges selected from one half alone, and how many recur in the other. Both halves count."""

    found: float
    recur: float
    by_chance: float

    @property
    def rate(self) -> float:
        """The share that recur. Where nothing was found, nothing speaks against the model."""
        return (self.recur + 1) / (self.found + 1)

    def trust(self, hyper: Hyperparameters) -> float:
        """The probability that, beyond chance, as many recur as under a model that holds.

        Half the data may be too few to show an edge again, so a few failures prove little.
        """
        rate = np.linspace(0.0025, 0.9975, 200)
        # An edge that both halves find is counted twice.
        share = rate + (1 - rate) * self.by_chance / (self.found + 1)
        logs = (self.recur * np.log(share) + (self.found - self.recur) * np.log1p(-share)) / 2
        holds = rate > hyper.least_recurrence
        prior = np.where(holds, hyper.model_odds / holds.sum(), 1 / (~holds).sum())
        weights = prior * np.exp(logs - logs.max())
        return float(weights[holds].sum() / weights.sum())


def compare_halves(
    white: Singles,
    count: float,
    prior: Prior,
    slots: int,
    sources: int,
    prepared: Prepared,
    generator: np.random.Generator,
    scratch: Scratch,
) -> Recurrence:
    """Search each half of one target's whitened columns, which have `count` independent rows."""
    hyper, budget = prepared.settings.hyper, prepared.settings.budget
    # The hub prior has seen both halves, so it gives way to a flat one.
    odds, allowed = 1 / (sources + 1), np.isfinite(prior.first_use[:-1])
    flat = prior._replace(first_use=np.append(np.where(allowed, np.log(odds), -np.inf), 0))
    is_read, found = white[:, 1] != 0, []
    for half in (prepared.first_half, ~prepared.first_half):
        rows = np.flatnonzero(half & is_read)[: budget.half_rows]
        share = len(rows) / max(is_read.sum(), 1)
        model = regression(white[rows], len(FIXED), count * share, slots, hyper, scratch)
        tally = new_tally(flat, budget.half_sweeps, slots)
        uniforms = generator.random((1, budget.half_sweeps, slots))
        search_regression(model, flat, uniforms, budget.burn_in, tally, scratch)
        found.append(tally.owner[:-1])
    selected = np.array(found) > 0.5
    supported = np.array(found[::-1]) > _SUPPORT * odds / (1 + _SUPPORT * odds)
    by_chance = selected.sum(axis=1) @ supported.sum(axis=1) / max(sources - 1, 1)
    return Recurrence(int(selected.sum()), int((selected & supported).sum()), float(by_chance))
