"""The priors that all continuous targets share, learnt anew after each round."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats, Ints
from lagwire.estimators import hubs
from lagwire.estimators.search import Prior
from lagwire.methods.posterior.design import OWN_LAGS, Design
from lagwire.methods.posterior.material import Material

# What a round found out about one target, or with one more axis about several.
Findings: TypeAlias = dict[str, NDArray[Any]]

# Terms that a target is expected to have before the first round.
START_STEPS = 2.0
START_OTHERS = 0.5
# How many targets those expectations count as, and how many edges each form starts with.
START_WEIGHT = 2.0
FORM_WEIGHT = 0.5
# On top of its owners' odds: a product, a same-time value, a second term of one regulator.
PRODUCT_ODDS = 0.05
LOCKSTEP_ODDS = 0.1
FURTHER_TERM_ODDS = 0.1


@dataclass(frozen=True)
class Beliefs:
    regulators: Floats  # each candidate's odds
    rates: Floats | None  # candidates x rates, from `hubs.learn_rates`
    forms: Floats  # widths x forms, summing to 1
    step_ends: Floats  # the odds of one series' step, at each end
    clock: float
    own_past: float

    def regulator_odds(self, candidates: Ints, earlier: Findings) -> Floats:
        """Some candidates' odds for one target, which must not count its own evidence twice."""
        if self.rates is None:
            return self.regulators[candidates]
        own = np.full(len(self.rates), earlier["rest"])
        own[earlier["candidates"]] = earlier["factor"]
        return hubs.prior_odds(self.rates[candidates], len(self.rates), own[candidates])

    def prior(
        self, design: Design, log_odds: Floats, offered: Flags, steps: Ints, max_regulators: int
    ) -> Prior:
        """The search's prior for one target. `offered` is candidates x forms."""
        blocks, candidates = design.blocks, len(log_odds)
        odds = np.zeros((2, design.columns.shape[1]))
        odds[:, blocks["regulators"]] = (self.forms[:, None] * offered).reshape(2, -1)
        odds[:, blocks["products"]] = PRODUCT_ODDS
        odds[0, blocks["lockstep"]] = LOCKSTEP_ODDS
        odds[:, blocks["own_past"]] = self.own_past
        odds[:, blocks["clock"]] = self.clock
        odds[0, blocks["steps"]] = self.step_ends[steps % len(self.step_ends)]
        with np.errstate(divide="ignore"):
            return Prior(
                np.tile(design.owners % (candidates + 1), 2),
                np.log(odds.ravel()),
                np.append(log_odds, 0),
                np.append(np.full(candidates, np.log(FURTHER_TERM_ODDS)), 0),
                max_regulators,
            )


def learn(material: Material, found: Findings, candidates: int) -> Beliefs:
    """The beliefs after a round's findings, or with none those before the first round."""

    def total(name: str) -> Any:
        return found[name].sum(axis=0) if found else 0

    def per_target(name: str, start: float) -> Any:
        return (total(name) + START_WEIGHT * start) / (len(found.get(name, ())) + START_WEIGHT)

    rates, odds = None, np.full(candidates, 1 / (candidates + 1))
    if found:
        rates = hubs.learn_rates(found["candidates"], found["factor"], found["rest"], candidates)
        odds = hubs.prior_odds(rates, candidates)
    series, ends = material.step_stops.shape
    forms = total("forms") + np.full((2, len(material.forms)), FORM_WEIGHT)
    return Beliefs(
        odds,
        rates,
        forms / forms.sum(),
        np.full(ends, per_target("step_ends", START_STEPS / ends) / series),
        per_target("clock", START_OTHERS) / (2 * material.clock.shape[1]),
        per_target("own_past", START_OTHERS) / (2 * len(OWN_LAGS)),
    )
