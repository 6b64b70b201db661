"""The priors that all continuous targets share, learnt anew after each round."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats, Ints
from lagwire.methods.posterior.continuous import hubs
from lagwire.methods.posterior.continuous.design import OWN_LAGS, Design
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.methods.posterior.gibbs import Prior

# What a round found out: arrays with a row for each target.
Findings: TypeAlias = dict[str, NDArray[Any]]

# Terms that a target is expected to have before the first round.
START_STEPS = 2.0
START_TRENDS = 0.5
START_OWN_PAST = 0.2
# How many targets those expectations count as, and how many edges each form starts with.
START_WEIGHT = 2.0
FORM_WEIGHT = 0.5
# On top of its owners' odds: a product, a same-time value, a second term of one regulator.
PRODUCT_ODDS = 0.05
LOCKSTEP_ODDS = 0.1
FURTHER_TERM_ODDS = 0.05


@dataclass(frozen=True)
class Beliefs:
    regulators: Floats  # each candidate's odds
    rates: Floats | None  # candidates x rates, from `hubs.learn_rates`
    forms: Floats  # widths x forms, summing to 1
    step_ends: Floats  # the odds of one series' step, at each end
    clock: Floats  # per curve, so that a common trend outweighs any variable that follows it
    own_past: float

    def regulator_odds(self, candidates: Ints, earlier: Findings) -> Floats:
        """The odds of each target's candidates. A target must not count its own evidence twice."""
        if self.rates is None:
            return self.regulators[candidates]
        own = np.repeat(earlier["rest"][:, None], len(self.rates), axis=1)
        np.put_along_axis(own, earlier["candidates"], earlier["factor"], axis=1)
        own = np.take_along_axis(own, candidates, axis=1)
        return hubs.prior_odds(self.rates[candidates], len(self.rates), own)

    def priors(self, design: Design, log_odds: Floats, steps: Ints, most: int) -> list[Prior]:
        """The search's prior for each target, which may have `most` regulators."""
        blocks, (targets, candidates) = design.blocks, log_odds.shape
        odds = np.zeros((targets, 2, design.offered.shape[1]))
        odds[..., blocks["regulators"]] = np.tile(self.forms, candidates)
        odds[..., blocks["products"]] = PRODUCT_ODDS
        odds[:, 0, blocks["lockstep"]] = LOCKSTEP_ODDS
        odds[..., blocks["own_past"]] = self.own_past
        odds[..., blocks["clock"]] = self.clock
        odds[:, 0, blocks["steps"]] = self.step_ends[steps % len(self.step_ends)]
        with np.errstate(divide="ignore"):
            terms = np.log(odds * design.offered[:, None]).reshape(targets, -1)
        owners = np.tile(design.owners % (candidates + 1), 2)
        first_use = np.column_stack([log_odds, np.zeros(targets)])
        further_use = np.append(np.full(candidates, np.log(FURTHER_TERM_ODDS)), 0)
        return [
            Prior(*own, further_use, most) for own in zip(owners, terms, first_use, strict=True)
        ]


def learn(prepared: Prepared, found: Findings, candidates: int) -> Beliefs:
    """The beliefs after a round's findings, or with none those before the first round."""

    def total(name: str) -> Any:
        return found[name].sum(axis=0) if found else 0

    def per_target(name: str, start: float) -> Any:
        return (total(name) + START_WEIGHT * start) / (len(found.get(name, ())) + START_WEIGHT)

    rates, odds = None, np.full(candidates, 1 / (candidates + 1))
    if found:
        rates = hubs.learn_rates(found["candidates"], found["factor"], found["rest"], candidates)
        odds = hubs.prior_odds(rates, candidates)
    series, ends = prepared.step_stops.shape
    curves = prepared.clock.shape[1]
    trends = np.full(curves, per_target("clock", START_TRENDS / curves)).clip(max=0.9)
    forms = total("forms") + np.full((2, len(prepared.forms)), FORM_WEIGHT)
    return Beliefs(
        odds,
        rates,
        forms / forms.sum(),
        np.full(ends, per_target("step_ends", START_STEPS / ends) / series),
        trends / (1 - trends) / 2,
        per_target("own_past", START_OWN_PAST) / (2 * len(OWN_LAGS)),
    )
