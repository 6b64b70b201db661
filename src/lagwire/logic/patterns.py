"""How often a target is on and off under each input pattern, counted on packed bits.

A bit stands for one pair of time points. `literals` has a row per word, and two columns per
candidate: first those that flag where each is off, then where each is on. A target is a pair of
rows, `on` and `off`. A missing value sets neither bit, so it drops out of every count.
"""

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Words
from lagwire.numerics.bits import popcount
from lagwire.numerics.entropy import information
from lagwire.numerics.jit import kernel

# Information is rounded to this grid, so that equal tables tie whatever the order of their cells.
_GRID = 2.0**36


@kernel
def tally(patterns: Words, on: Words, off: Words, ons: Ints, offs: Ints) -> None:
    """Count the target's ons and offs under each column of `patterns`, many columns at a time."""
    # Memory traffic sets the pace, so each pass takes two words and the first only writes.
    for first in range(0, len(on), 2):
        second = min(first + 1, len(on) - 1)
        fresh = ~np.uint64(0) if second > first else np.uint64(0)
        on_1, off_1, on_2, off_2 = on[first], off[first], on[second] & fresh, off[second] & fresh
        if first == 0:
            for column in range(len(ons)):
                one, two = patterns[first, column], patterns[second, column]
                ons[column] = popcount(one & on_1) + popcount(two & on_2)
                offs[column] = popcount(one & off_1) + popcount(two & off_2)
        elif on_1 | off_1 | on_2 | off_2:
            for column in range(len(ons)):
                one, two = patterns[first, column], patterns[second, column]
                ons[column] += popcount(one & on_1) + popcount(two & on_2)
                offs[column] += popcount(one & off_1) + popcount(two & off_2)


@kernel
def total(words: Words) -> int:
    """The set bits of a row."""
    bits = 0
    for word in range(len(words)):
        bits += int(popcount(words[word]))
    return bits


@kernel
def pair_information(ons: Ints, offs: Ints, terms: Floats, pairs: int, unseen: float) -> Floats:
    """The bits that each candidate shares with a target, from the tally of their literals.

    Those of the target's `pairs` at which a candidate is missing count as `unseen` bits.
    """
    candidates = len(ons) // 2
    shared = np.empty(candidates)
    for low in range(candidates):
        high = low + candidates
        a, b, c, d = ons[low], offs[low], ons[high], offs[high]
        seen = a + b + c + d
        cells = terms[a] + terms[b] + terms[c] + terms[d]
        rows, columns = terms[a + b] + terms[c + d], terms[a + c] + terms[b + d]
        bits = information(cells, rows, columns, terms[seen], seen)
        shared[low] = np.rint(_GRID * (bits * seen + unseen * (pairs - seen)) / max(pairs, 1))
        shared[low] /= _GRID
    return shared


def observed_patterns(inputs: Flags, outcome: Flags) -> tuple[Flags, Ints, Ints]:
    """The patterns that a few inputs (a row each, not packed) show, and their ons and offs."""
    rows = np.ascontiguousarray(np.packbits(inputs, axis=0).T)
    keys = rows.view(f"V{rows.shape[1]}").ravel()
    _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
    offs, ons = np.bincount(2 * pattern + outcome, minlength=2 * len(first)).reshape(-1, 2).T
    return inputs[:, first].T, ons, offs
