"""A short rule for a truth table."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lagwire.arrays import Flags, Ints
from lagwire.core.rules import Rule, all_of, any_of, literal

# A term gives each input the digit 0 (off), 1 (on) or this.
_EITHER = 2


def from_table(names: Sequence[str], table: ArrayLike) -> Rule:
    """A short rule that agrees with a table of 1, 0, and -1 for entries that are free.

    Bit i of an entry's index is the value of `names[i]`. The rule is an OR of ANDs or an AND of
    ORs, whichever is shorter, and no term or input in it is spare. The work grows as 3**inputs.
    """
    entries = np.asarray(table).reshape((2,) * len(names), order="F")
    on, off = entries == 1, entries == 0
    if not (on.any() and off.any()):
        return bool(on.any())
    holds, fails = _cover(on, off), _cover(off, on)

    def literals(term: Ints, digit: int) -> list[Rule]:
        digits = zip(names, term.tolist(), strict=True)
        return [literal(name, value == digit) for name, value in digits if value != _EITHER]

    if (holds != _EITHER).sum() <= (fails != _EITHER).sum():
        return any_of(all_of(literals(term, 1)) for term in holds)
    return all_of(any_of(literals(term, 0)) for term in fails)


def _cover(wanted: Flags, barred: Flags) -> Ints:
    """Few terms that together take in every wanted entry and no barred one."""
    terms = _prime_terms(wanted, barred)
    weights = 1 << np.arange(wanted.ndim)
    fixed, values = (terms != _EITHER) @ weights, (terms == 1) @ weights
    covers = wanted.ravel(order="F").nonzero()[0][:, None] & fixed == values
    # A term is needed if it alone covers some entry. In a small table that settles most.
    chosen: Flags = covers[covers.sum(axis=1) == 1].any(axis=0)
    if len(left := covers[~(covers @ chosen)]):
        chosen[_greedy_cover(left, (terms != _EITHER).sum(axis=1))] = True
    return terms[chosen]


def _greedy_cover(covers: Flags, lengths: Ints) -> list[int]:
    """Columns that cover all rows. Take the best value for its length, then drop the spare."""
    # An entry that few terms cover counts for more.
    worth = 1 / covers.sum(axis=1) ** 2
    gains = worth @ covers
    left = np.ones(len(covers), dtype=np.bool_)
    chosen = []
    while left.any():
        chosen.append(int(np.argmax(np.round(gains / (lengths + 1), 12))))
        reached = left & covers[:, chosen[-1]]
        gains -= worth[reached] @ covers[reached]
        left &= ~reached

    uses = covers[:, chosen].sum(axis=1)
    for term in sorted(chosen, key=lambda term: -lengths[term]):
        if uses[covers[:, term]].min() > 1:
            uses -= covers[:, term]
            chosen.remove(term)
    return chosen


def _prime_terms(wanted: Flags, barred: Flags) -> Ints:
    """The useful terms that avoid the barred entries, and would not without any one input."""
    allowed = ~_touched(barred)
    prime = allowed & _touched(wanted)
    for axis in range(wanted.ndim):
        before = (slice(None),) * axis
        prime[(*before, slice(_EITHER))] &= ~allowed[(*before, slice(_EITHER, None))]
    return np.argwhere(prime)


def _touched(entries: Flags) -> Flags:
    """For every possible term, whether it takes in any of the entries."""
    for axis in range(entries.ndim):
        entries = np.concatenate([entries, entries.any(axis=axis, keepdims=True)], axis=axis)
    return entries
