"""Try every set of candidates of one size, with any truth table. `patterns` describes the arrays.

A pattern costs the errors of its commoner value or, given `terms`, the bits that it leaves open.
A set's gain is the cost of the pairs at which it is known, less the costs of its patterns.
"""

import numpy as np

from lagwire.arrays import Floats, Ints, Words
from lagwire.logic.patterns import tally
from lagwire.numerics.jit import kernel

# Gains closer than this differ only by rounding.
TOLERANCE = 1e-6
# The patterns of so many sets are laid side by side, counted together, and used for all targets.
BATCH = 128
# Keeps the count of tied rules finite.
_MOST_FREE = 900


@kernel
def best_sets(
    literals: Words,
    size: int,
    on: Words,
    off: Words,
    terms: Floats,
    floors: Floats,
    relevance: Floats,
    marks: Floats,
) -> tuple[Floats, Floats, Ints]:
    """For each target, the highest gain above its floor, the rules that tie for it, and sets.

    A target's first set is the tied one whose members have the most `relevance`. Then come the
    sets of the tied rules whose numbers are in its row of `marks`, which must rise.
    """
    targets, cells = len(on), 1 << size
    best, tied, favour = floors.copy(), np.zeros(targets), np.zeros(targets)
    found = np.zeros((targets, 1 + marks.shape[1], size), np.int64)
    passed = np.zeros(targets, np.int64)
    sets = np.zeros((BATCH, size), np.int64)
    patterns = np.empty((len(literals), (cells + 1) * BATCH), np.uint64)
    ons, offs = np.empty(patterns.shape[1], np.int64), np.empty(patterns.shape[1], np.int64)
    gains = np.empty(BATCH)
    following = np.empty(size, np.int64)
    for place in range(size):
        following[place] = place
    count = BATCH
    while count == BATCH:
        count = _next_sets(following, literals.shape[1] // 2, sets)
        _lay_out(literals, sets, patterns)
        for target in range(targets):
            tally(patterns, on[target], off[target], ons, offs)
            _score(ons, offs, terms, gains)
            for row in range(count):
                if gains[row] < best[target] - TOLERANCE:
                    continue
                if gains[row] > best[target] + TOLERANCE:
                    best[target], tied[target], favour[target] = gains[row], 0.0, -1.0
                    passed[target] = 0
                elif tied[target] == 0:
                    continue
                free, summed = 0, 0.0
                for cell in range(cells):
                    free += ons[cell * BATCH + row] == offs[cell * BATCH + row]
                tied[target] += 2.0 ** min(free, _MOST_FREE)
                for place in range(size):
                    summed += relevance[target, sets[row, place]]
                if summed > favour[target]:
                    favour[target] = summed
                    for place in range(size):
                        found[target, 0, place] = sets[row, place]
                while (
                    passed[target] < marks.shape[1] and marks[target, passed[target]] < tied[target]
                ):
                    passed[target] += 1
                    for place in range(size):
                        found[target, passed[target], place] = sets[row, place]
    return best, tied, found


@kernel
def _next_sets(following: Ints, candidates: int, sets: Ints) -> int:
    """Fill `sets` in dictionary order from `following` on. Return how many there were."""
    size, count = len(following), 0
    while count < BATCH and following[0] <= candidates - size:
        for place in range(size):
            sets[count, place] = following[place]
        count += 1
        moved = size - 1
        while moved > 0 and following[moved] == candidates - size + moved:
            moved -= 1
        following[moved] += 1
        for place in range(moved + 1, size):
            following[place] = following[place - 1] + 1
    return count


@kernel
def _lay_out(literals: Words, sets: Ints, patterns: Words) -> None:
    """Write a block of columns per pattern, and a last one for the pairs where a set is known."""
    size, candidates = sets.shape[1], literals.shape[1] // 2
    is_off, is_on = np.empty(BATCH, np.uint64), np.empty(BATCH, np.uint64)
    for word in range(len(literals)):
        first, known = patterns[word], patterns[word, BATCH << size :]
        for row in range(BATCH):
            first[row], known[row] = ~np.uint64(0), ~np.uint64(0)
        for place in range(size):
            for row in range(BATCH):
                is_off[row] = literals[word, sets[row, place]]
                is_on[row] = literals[word, candidates + sets[row, place]]
                known[row] &= is_off[row] | is_on[row]
            for start in range(0, BATCH << place, BATCH):
                low, high = patterns[word, start:], patterns[word, start + (BATCH << place) :]
                for row in range(BATCH):
                    high[row] = low[row] & is_on[row]
                    low[row] &= is_off[row]


@kernel
def _score(ons: Ints, offs: Ints, terms: Floats, gains: Floats) -> None:
    for row in range(BATCH):
        gains[row] = 0.0
    for start in range(0, len(ons), BATCH):
        weight = 1.0 if start + BATCH == len(ons) else -1.0
        on, off = ons[start:], offs[start:]
        if len(terms):
            for row in range(BATCH):
                a, b = np.uint64(on[row]), np.uint64(off[row])
                gains[row] += weight * (terms[a + b] - terms[a] - terms[b])
        else:
            for row in range(BATCH):
                gains[row] += weight * min(on[row], off[row])
