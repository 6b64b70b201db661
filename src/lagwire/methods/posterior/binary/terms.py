"""What may regulate each 0/1 variable, and how likely each set of regulators is beforehand."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.methods.posterior.binary.canalising import new_sums
from lagwire.methods.posterior.binary.regulators import Wiring, redraw_regulators
from lagwire.methods.posterior.binary.states import ChainState, Readings
from lagwire.methods.posterior.collinear import CollinearGroups
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.knowledge import REQUIRED, Knowledge
from lagwire.methods.posterior.problem import Problem

_SCREEN_SLOTS, _SCREEN_SWEEPS = 4, 10
# The prior chance of no regulator while every variable is made to search.
SEARCHING = 1e-4


@dataclass(frozen=True)
class Terms:
    """A row per variable, and a column for each of its terms: a source at a lag."""

    sources: Ints
    lags: Ints
    # A collinear group uses its representative's states, so it shares the probability exactly.
    representatives: Ints
    mirrored: Flags  # whether the source is the opposite of its representative
    is_self: Flags
    odds: Floats
    sizes: Floats  # per size of set: the log prior of one such set, before its terms' odds

    @classmethod
    def of(cls, problem: Problem, readings: Readings, lags: int, slots: int) -> Terms:
        job, variables = problem.job, len(readings.on)
        every = _Everything(problem.knowledge, readings, problem.collinear, lags, slots)
        if problem.knowledge.candidates.sum() * lags <= problem.settings.budget.most_terms:
            return every.terms(np.arange(variables))
        start = ChainState.first(readings, np.random.default_rng(job.seeds(0)[0]))
        # With little noise allowed for, a regulator that seldom matters stands out.
        start.slips[:] = readings.hyper.slip_rates[0]
        shared = _Screening(every, start, job.seeds(1), problem.settings.budget.shortlist)
        parts = job.map(_screen, shared, chunk=16, over=np.arange(variables), label="screening")
        return cls(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def wiring(self, targets: Ints, slots: Ints) -> Wiring:
        return Wiring(targets, self.representatives, self.lags, slots)

    def odds_given(self, slots: Ints) -> Floats:
        """The terms' log prior odds, given how many other targets each source now has."""
        sources = held(self.representatives, slots)
        is_edge = (sources != EMPTY) & ~np.take_along_axis(self.is_self, slots, axis=1)
        out_degrees = np.bincount(sources[is_edge], minlength=len(slots))
        is_own = np.zeros(self.odds.shape, dtype=np.bool_)
        for source in np.where(is_edge, sources, EMPTY).T:
            is_own |= self.representatives == source[:, None]
        possible = int(np.count_nonzero(np.bincount(self.representatives[self.odds > -np.inf])))
        hubs = _hub_odds(out_degrees, possible)[out_degrees[self.representatives] - is_own]
        return self.odds + np.where(self.is_self, 0, hubs)

    def log_prior_odds(self, slots: Ints, usual: Floats) -> Floats:
        """Of each variable's present set against none, if having some set is an even bet."""
        sizes, filled = self.size_priors(usual, 0.5), slots != EMPTY
        odds = np.where(filled, np.take_along_axis(self.odds, slots, axis=1), 0).sum(axis=1)
        total: Floats = odds + sizes[np.arange(len(slots)), filled.sum(axis=1)] - sizes[:, 0]
        return total

    def size_priors(self, usual: Floats, unruled: float | Floats) -> Floats:
        """`unruled` is the prior chance of no regulator at all."""
        sizes: Floats = self.sizes + np.log1p(-np.reshape(unruled, (-1, 1)))
        # A variable that is nearly always on, or off, more likely has a rule that makes it so.
        sizes[:, 0] = np.log(unruled) + 1.5 * np.log(4 * usual * (1 - usual))
        return sizes


def held(column: Ints, slots: Ints) -> Ints:
    """A column of `Terms` for the term in each slot, or `EMPTY`."""
    return np.where(slots == EMPTY, EMPTY, np.take_along_axis(column, slots, axis=1))


def _hub_odds(out_degrees: Ints, sources: int) -> Floats:
    """The log odds of one more target, by the number that a source has already.

    Out-degrees are geometric but for the share of zeros, which is low in most models.
    """
    if sources == 0:
        return np.zeros(1)
    used, edges = np.count_nonzero(out_degrees), out_degrees.sum()
    idle = min((sources - used + 1) / (sources + 8), 0.75)
    further = (edges - used + 2) / (edges + 4)
    odds = further * np.arange(1, out_degrees.max() + 2)
    odds[0] = (1 - idle) * (1 - further) / idle
    mean = (odds[out_degrees[out_degrees > 0]].sum() + odds[0] * (sources - used)) / sources
    # Among a few sources, being idle must not make an edge likely.
    log_odds: Floats = np.log(odds / mean) * sources / (sources + 5)
    return log_odds


@dataclass(frozen=True)
class _Everything:
    """All terms, laid out for a few targets at a time."""

    knowledge: Knowledge
    readings: Readings
    collinear: CollinearGroups
    max_lag: int
    slots: int

    def terms(self, targets: Ints) -> Terms:
        hyper, first = self.readings.hyper, self.collinear.representative_of
        candidates = np.flatnonzero(self.knowledge.candidates)
        sources = np.repeat(candidates, self.max_lag)
        lags = np.tile(np.arange(1, self.max_lag + 1), len(candidates))
        representatives = first[sources]
        by_lag = hyper.longer_lag_weight ** np.arange(self.max_lag)
        is_self = representatives == first[targets, None]
        copies = np.bincount(first[candidates])
        others = max(int(np.count_nonzero(copies)) - 1, 1)
        own_weight = max(hyper.self_weight * others, 1.0)

        odds = self.knowledge.log_weights(targets, candidates, self_edges=True)
        odds = np.repeat(odds, self.max_lag, axis=1)
        odds += np.log(by_lag[lags - 1] / by_lag.sum() / copies[representatives])
        odds += is_self * np.log(own_weight)
        odds[~self.readings.ruled[targets].any(axis=1)] = -np.inf

        each = len(targets), 1
        sizes = np.tile(_by_size(others, own_weight, self.slots, hyper.one_more_regulator), each)
        sources, lags, representatives = (
            np.tile(row, each) for row in (sources, lags, representatives)
        )
        return Terms(
            sources,
            lags,
            representatives,
            self.collinear.orientation[sources] < 0,
            is_self,
            odds,
            sizes,
        )


def _by_size(others: int, own_weight: float, slots: int, one_more: float) -> Floats:
    """A geometric log prior over sizes from 1, shared among the sets of each size by weight."""
    # With few sources, the prior alone must not make an edge likely.
    one_more = min(one_more, others / 10)
    size = np.arange(slots + 1, dtype=np.float64)
    sets = np.array([math.comb(others, chosen) for chosen in range(slots + 1)], dtype=np.float64)
    sets[1:] += own_weight * sets[:-1]
    priors: Floats = np.log((1 - one_more) * one_more ** (size - 1) / np.maximum(sets, 1))
    return priors


class _Screening(NamedTuple):
    every: _Everything
    start: ChainState
    seeds: Ints
    shortlist: int


def _screen(shared: _Screening, targets: Ints) -> dict[str, Any]:
    """The columns of `Terms` for each target's shortlist."""
    every, start, seeds, shortlist = shared
    terms = every.terms(targets)
    most = min(max(_SCREEN_SLOTS, every.knowledge.most_required + 1), every.slots)
    draws = [np.random.default_rng(seed).random((_SCREEN_SWEEPS, most)) for seed in seeds[targets]]
    probabilities = np.zeros(terms.odds.shape)
    redraw_regulators(
        start.scene(every.readings),
        terms.wiring(targets, np.full((len(targets), most), EMPTY)),
        terms.odds,
        terms.size_priors(every.readings.usual[targets], SEARCHING),
        np.array(draws),
        new_sums(most),
        probabilities,
    )
    is_previous = (terms.sources == targets[:, None]) & (terms.lags == 1)
    rank = probabilities + is_previous + (terms.odds > REQUIRED / 2)
    kept = np.sort(np.argsort(-rank, axis=1, kind="stable")[:, :shortlist], axis=1)
    return {
        name: column if name == "sizes" else np.take_along_axis(column, kept, axis=1)
        for name, column in vars(terms).items()
    }
