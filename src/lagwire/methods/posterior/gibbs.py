"""Average over one target's sets of regulators by Gibbs sampling, for any estimator.

A set is a few slots, each empty or holding a *term*: a function of a variable, such as its value
two steps back, or of two variables, such as their product. Those variables *own* the term.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.numerics.jit import inlined, lean_vector_kernel, vector_kernel
from lagwire.numerics.vectormath import exp

EMPTY = -1
REMEMBERED = 16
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
    weights: Floats  # sets x terms
    total: Floats  # of the weights, with that of staying empty
    stays_empty: Floats
    effects: Floats
    uses: Ints  # sets x owners
    owed: Floats  # the weight that each has earned, not yet in the tally


class _Ownership(NamedTuple):
    """The prior by owner, so that a set changes only the odds of its own owners' terms."""

    odds: Floats  # per term, beside the empty set
    # An owner's entries in `Prior.owners` form a linked list, which ends with EMPTY.
    first: Ints
    following: Ints


@inlined
def search(
    weigh: Callable[[Any, Ints, Floats, Floats], None],
    estimator: Any,
    prior: Prior,
    slots: Ints,
    uniforms: Floats,
    burn_in: int,
    tally: Tally,
    room: tuple[Floats, Floats],
) -> None:
    """Redraw each of `slots` in place, once per sweep of `uniforms` (chains x sweeps x slots).

    `weigh(estimator, slots, evidence, effects)` gives, for each term, the log Bayes factor for
    adding it to the terms now in `slots`, and its effect (a coefficient or a sign) if added.
    The tally averages each slot's exact conditional, which is far steadier than the draws.
    Chains after the first start from the empty set. `room` has `REMEMBERED` rows like the tally's
    `term`, and as many like its `effect`. Call this from the estimator's own kernel.
    """
    chains, sweeps, _ = uniforms.shape
    terms, owners = len(prior.term), len(prior.first_use)
    known = _Conditionals(
        np.zeros(REMEMBERED, dtype=np.int64),
        np.zeros(REMEMBERED, dtype=np.int64),
        room[0],
        np.empty(REMEMBERED),
        np.empty(REMEMBERED),
        room[1],
        np.empty((REMEMBERED, owners), dtype=np.int64),
        np.zeros(REMEMBERED),
    )
    ownership, credit, place = _ownership(prior), np.zeros(terms), 0
    for sweep in range(chains * sweeps):
        chain, own_sweep = divmod(sweep, sweeps)
        if chain and not own_sweep:
            for slot in range(len(slots)):
                slots[slot] = EMPTY
        is_current = False
        for slot in range(len(slots)):
            if slots[slot] != EMPTY or not is_current:
                slots[slot] = EMPTY
                key = _key(slots)
                place = _place(known.key, known.last_use, key)
                if known.key[place] != key:
                    _add(tally, credit, ownership, known, place)
                    weigh(estimator, slots, known.weights[place], known.effects[place])
                    _with_prior(prior, ownership, slots, known, place)
                known.key[place], known.last_use[place] = key, sweep + 1
            known.owed[place] += (own_sweep >= burn_in) / (chains * (sweeps - burn_in))
            position = uniforms[chain, own_sweep, slot] * known.total[place]
            if position >= known.stays_empty[place]:
                slots[slot] = _draw(known.weights[place], position - known.stays_empty[place])
            is_current = slots[slot] == EMPTY
            tally.draws[sweep, slot] = slots[slot]
    for place in range(REMEMBERED):
        _add(tally, credit, ownership, known, place)
    for term in range(terms):
        tally.term[term] += credit[term]
    for side in range(2):
        for term in range(terms):
            tally.owner[prior.owners[side, term]] += credit[term]
    tally.owner[-1] = 0


@lean_vector_kernel
def _key(slots: Ints) -> int:
    """A hash of the set, in whatever order (splitmix64's mixer). It is odd, so never 0."""
    key = np.uint64(0)
    for term in slots:
        mixed = np.uint64(term - EMPTY) * np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        key += (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(key) | 1  # type: ignore[return-value]


@lean_vector_kernel
def _place(keys: Ints, last_use: Ints, key: int) -> int:
    """That of the set, or else of the one that has gone unused the longest."""
    oldest = 0
    for place in range(REMEMBERED):
        if keys[place] == key:
            return place
        if last_use[place] < last_use[oldest]:
            oldest = place
    return oldest


@vector_kernel
def _ownership(prior: Prior) -> _Ownership:
    terms, nobody = len(prior.term), len(prior.first_use) - 1
    odds, first, following = np.empty(terms), np.full(nobody, EMPTY), np.empty(2 * terms, np.int64)
    for term in range(terms):
        odds[term] = prior.term[term]
        for side in range(2):
            owner = prior.owners[side, term]
            if owner != nobody:
                odds[term] += prior.first_use[owner]
                following[2 * term + side], first[owner] = first[owner], 2 * term + side
    return _Ownership(odds, first, following)


@lean_vector_kernel
def _with_prior(
    prior: Prior, ownership: _Ownership, slots: Ints, known: _Conditionals, place: int
) -> None:
    """Turn the evidence into each term's weight for a free slot."""
    weights, uses, odds = known.weights[place], known.uses[place], ownership.odds
    first, second = prior.owners[0], prior.owners[1]
    for owner in range(len(uses)):
        uses[owner] = 0
    free, room = len(slots), prior.most_owners
    for term in slots:
        if term != EMPTY:
            free -= 1
            weights[term] = -np.inf
            for owner in (first[term], second[term]):
                uses[owner] += 1
                if uses[owner] == 1 and owner < len(ownership.first):
                    room -= 1
                    entry = ownership.first[owner]
                    while entry != EMPTY:
                        weights[entry >> 1] += prior.further_use[owner] - prior.first_use[owner]
                        entry = ownership.following[entry]
    if room < 2:
        uses[-1] = 1
        for term in range(len(weights)):
            if (uses[first[term]] == 0) + (uses[second[term]] == 0) > room:
                weights[term] = -np.inf
    # A term could take any of the free slots, so staying empty counts that many times.
    empty = np.log(free)
    top = np.int64(empty)  # An integer maximum vectorises, and any near value avoids overflow.
    for term in range(len(weights)):
        weights[term] += odds[term]
        top = max(top, np.int64(max(weights[term], 0.0)))
    total = known.stays_empty[place] = exp(empty - top)
    for term in range(len(weights)):
        weights[term] = exp(weights[term] - top)
        total += weights[term]
    known.total[place] = total


@lean_vector_kernel
def _draw(weights: Floats, position: float) -> int:
    start = 0
    # Whole blocks are passed over first, as their sums vectorise.
    while start + _BLOCK < len(weights):
        total = 0.0
        for term in range(_BLOCK):
            total += weights[np.uint64(start + term)]
        if total > position:
            break
        start, position = start + _BLOCK, position - total
    for term in range(start, len(weights)):
        position -= weights[term]
        if position < 0:
            return term
    return EMPTY


@lean_vector_kernel
def _add(
    tally: Tally, credit: Floats, ownership: _Ownership, known: _Conditionals, place: int
) -> None:
    """Add one conditional. Terms and their owners get the `credit` when the search ends."""
    if known.owed[place] == 0:
        return
    share, known.owed[place] = known.owed[place] / known.total[place], 0
    weights, effects, uses = known.weights[place], known.effects[place], known.uses[place]
    by_effect = tally.effect
    for term in range(len(weights)):
        credit[term] += share * weights[term]
        by_effect[term] += share * weights[term] * effects[term]
    squares, by_square = effects[len(weights) :], by_effect[len(weights) :]
    for term in range(len(squares)):
        by_square[term] += share * weights[term] * squares[term]
    # An owner's terms split its one count, so that the sum over slots is a probability.
    for owner in range(len(ownership.first)):
        entry = ownership.first[owner] if uses[owner] else EMPTY
        while entry != EMPTY:
            tally.owner[owner] -= share * weights[entry >> 1] * uses[owner] / (1 + uses[owner])
            entry = ownership.following[entry]
