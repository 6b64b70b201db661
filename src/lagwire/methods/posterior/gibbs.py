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
    """Redraw each of `slots` in place, once per row of `uniforms` (sweeps x slots).

    `weigh(estimator, slots, evidence, effects)` gives, for each term, the log Bayes factor for
    adding it to the terms now in `slots`, and its effect (a coefficient or a sign) if added.
    The tally averages each slot's exact conditional, which is far steadier than the draws.
    Call this from the estimator's own kernel.
    """
    chances = np.empty(len(prior.term))
    effects = np.zeros(len(tally.effect))
    uses = np.empty(len(prior.first_use))
    odds = np.empty(len(prior.first_use))
    credit = np.zeros(len(prior.term))
    share = 1 / (len(uniforms) - burn_in)
    stays_empty = 1.0
    owed = 0.0  # the weight that the present `chances` have earned, not yet in the tally
    current = False
    for sweep in range(len(uniforms)):
        for slot in range(len(slots)):
            if slots[slot] != EMPTY or not current:
                _add(tally, credit, prior.owners, uses, chances, effects, owed)
                owed = 0.0
                slots[slot] = EMPTY
                weigh(estimator, slots, chances, effects)
                stays_empty = _to_chances(prior, slots, uses, odds, chances)
            if sweep >= burn_in:
                owed += share
            slots[slot] = _draw(chances, uniforms[sweep, slot] - stays_empty)
            current = slots[slot] == EMPTY
            tally.draws[sweep, slot] = slots[slot]
    _add(tally, credit, prior.owners, uses, chances, effects, owed)
    for side in range(2):
        for term in range(len(prior.term)):
            tally.owner[prior.owners[side, term]] += credit[term]
    tally.owner[-1] = 0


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
        for term in range(len(chances)):
            position -= chances[term]
            if position < 0:
                return term
    return EMPTY


@vector_kernel
def _add(
    tally: Tally,
    credit: Floats,
    owners: Ints,
    uses: Floats,
    chances: Floats,
    effects: Floats,
    weight: float,
) -> None:
    """Add one conditional. Owners get the `credit` of their terms when the search ends."""
    if weight == 0:
        return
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
