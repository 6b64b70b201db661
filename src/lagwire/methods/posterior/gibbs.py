"""Average over one target's sets of regulators by Gibbs sampling, for any estimator.

A set is a few slots, each empty or holding a *term*: a function of a variable, such as its value
two steps back, or of two variables, such as their product. Those variables *own* the term.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.numerics.jit import inlined, vector_kernel
from lagwire.numerics.vectormath import exp

EMPTY = -1
_REMEMBERED = 16
_BLOCK = 64


class Prior(NamedTuple):
    """Log prior odds. A set's are the sum over its terms and over their owners.

    The last owner is "nobody", for terms with fewer than two owners; give it odds of 0 in both.
    """

    owners: Ints  # 2 x terms
    term: Floats
    first_use: Floats  # per owner
    further_use: Floats  # per owner; -inf allows one term per owner
    most_owners: int = 2**31


class Tally(NamedTuple):
    """Posterior means over the sweeps that count."""

    owner: Floats  # the probability that the owner has a term in the set
    term: Floats  # the probability that the term is in the set
    effect: Floats  # moments x terms, flat: those of its effect, counted as 0 when it is out
    draws: Ints  # sweeps x slots: the set after every sweep


def new_tally(prior: Prior, sweeps: int, slots: int, moments: int = 1) -> Tally:
    terms = len(prior.term)
    draws = np.empty((sweeps, slots), dtype=np.int64)
    return Tally(np.zeros(len(prior.first_use)), np.zeros(terms), np.zeros(moments * terms), draws)


class _Conditionals(NamedTuple):
    """A free slot's distribution beside each of the latest sets. Chains keep coming back to few."""

    key: Ints  # stands for the set
    last_use: Ints
    chances: Floats  # sets x terms
    stays_empty: Floats
    effects: Floats
    uses: Floats  # sets x owners
    owed: Floats  # the weight that each has earned, not yet in the tally


@inlined
def search(
    weigh: Callable[[Any, Ints, Floats, Floats], None],
    estimator: Any,
    prior: Prior,
    slots: Ints,
    uniforms: Floats,
    burn_in: int,
    tally: Tally,
) -> None:
    """Redraw each of `slots` in place, once per sweep of `uniforms` (chains x sweeps x slots).

    `weigh(estimator, slots, evidence, effects)` gives, for each term, the log Bayes factor for
    adding it to the terms now in `slots`, and its effect (a coefficient or a sign) if added.
    The tally averages each slot's exact conditional, which is far steadier than the draws.
    Chains after the first start from the empty set. Call this from the estimator's own kernel.
    """
    chains, sweeps, _ = uniforms.shape
    terms, owners = len(prior.term), len(prior.first_use)
    known = _Conditionals(
        np.zeros(_REMEMBERED, dtype=np.int64),
        np.zeros(_REMEMBERED, dtype=np.int64),
        np.empty((_REMEMBERED, terms)),
        np.empty(_REMEMBERED),
        np.empty((_REMEMBERED, len(tally.effect))),
        np.empty((_REMEMBERED, owners)),
        np.zeros(_REMEMBERED),
    )
    odds, credit = np.empty(owners), np.zeros(terms)
    for sweep in range(chains * sweeps):
        chain, own_sweep = divmod(sweep, sweeps)
        if chain and not own_sweep:
            for slot in range(len(slots)):
                slots[slot] = EMPTY
        for slot in range(len(slots)):
            slots[slot] = EMPTY
            key = _key(slots)
            place = _place(known, key)
            chances = known.chances[place]
            if known.key[place] != key:
                _add(tally, credit, prior.owners, known, place)
                weigh(estimator, slots, chances, known.effects[place])
                uses, known.key[place] = known.uses[place], key
                known.stays_empty[place] = _to_chances(prior, slots, uses, odds, chances)
            known.last_use[place] = sweep + 1
            known.owed[place] += (own_sweep >= burn_in) / (chains * (sweeps - burn_in))
            slots[slot] = _draw(
                chances, uniforms[chain, own_sweep, slot] - known.stays_empty[place]
            )
            tally.draws[sweep, slot] = slots[slot]
    for place in range(_REMEMBERED):
        _add(tally, credit, prior.owners, known, place)
    for side in range(2):
        for term in range(terms):
            tally.owner[prior.owners[side, term]] += credit[term]
    tally.owner[-1] = 0


@vector_kernel
def _key(slots: Ints) -> int:
    """A hash of the set, in whatever order (splitmix64's mixer). It is odd, so never 0."""
    key = np.uint64(0)
    for term in slots:
        mixed = np.uint64(term - EMPTY) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        key += (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(key) | 1  # type: ignore[return-value]


@vector_kernel
def _place(known: _Conditionals, key: int) -> int:
    """That of the set, or else of the one that has gone unused the longest."""
    oldest = 0
    for place in range(_REMEMBERED):
        if known.key[place] == key:
            return place
        if known.last_use[place] < known.last_use[oldest]:
            oldest = place
    return oldest


@vector_kernel
def _to_chances(prior: Prior, slots: Ints, uses: Floats, odds: Floats, weights: Floats) -> float:
    """Turn evidence into each term's chance of a free slot. Returns the chance of none."""
    for owner in range(len(uses)):
        uses[owner] = 0
        odds[owner] = prior.first_use[owner]
    first, second, term_odds = prior.owners[0], prior.owners[1], prior.term
    free = len(slots)
    for term in slots:
        if term != EMPTY:
            free -= 1
            weights[term] = -np.inf
            for owner in (first[term], second[term]):
                uses[owner] += 1
                odds[owner] = prior.further_use[owner]
    room = prior.most_owners
    for owner in range(len(uses) - 1):
        room -= uses[owner] > 0
    if room < 2:
        uses[-1] = 1
        for term in range(len(weights)):
            if (uses[first[term]] == 0) + (uses[second[term]] == 0) > room:
                weights[term] = -np.inf
    # A term could take any of the free slots, so staying empty counts that many times.
    empty = np.log(free)
    top = np.int64(empty)  # An integer maximum vectorises, and any near value avoids overflow.
    for term in range(len(weights)):
        weight = weights[term] + term_odds[term]
        weight += odds[np.uint64(first[term])] + odds[np.uint64(second[term])]
        weights[term] = weight
        top = max(top, np.int64(max(weight, 0.0)))
    total = stays_empty = exp(empty - top)
    for term in range(len(weights)):
        weights[term] = exp(weights[term] - top)
        total += weights[term]
    for term in range(len(weights)):
        weights[term] /= total
    return stays_empty / total


@vector_kernel
def _draw(chances: Floats, position: float) -> int:
    if position >= 0:
        start = 0
        # Whole blocks are passed over first, as their sums vectorise.
        while start + _BLOCK < len(chances):
            block, total = chances[start : start + _BLOCK], 0.0
            for term in range(_BLOCK):
                total += block[term]
            if total > position:
                break
            start, position = start + _BLOCK, position - total
        for term in range(start, len(chances)):
            position -= chances[term]
            if position < 0:
                return term
    return EMPTY


@vector_kernel
def _add(tally: Tally, credit: Floats, owners: Ints, known: _Conditionals, place: int) -> None:
    """Add one conditional. Owners get the `credit` of their terms when the search ends."""
    weight, known.owed[place] = known.owed[place], 0
    if weight == 0:
        return
    chances, effects, uses = known.chances[place], known.effects[place], known.uses[place]
    by_term, by_effect = tally.term, tally.effect
    for term in range(len(chances)):
        by_term[term] += weight * chances[term]
        credit[term] += weight * chances[term]
        by_effect[term] += weight * chances[term] * effects[term]
    squares, by_square = effects[len(chances) :], by_effect[len(chances) :]
    for term in range(len(squares)):
        by_square[term] += weight * chances[term] * squares[term]
    # An owner's terms split its one count, so that the sum over slots is a probability.
    first, second = owners[0], owners[1]
    for owner in range(len(uses) - 1):
        if uses[owner]:
            another = 0.0
            for term in range(len(chances)):
                another += chances[term] * ((first[term] == owner) | (second[term] == owner))
            tally.owner[owner] -= weight * another * uses[owner] / (1 + uses[owner])
