"""MIBNI's search for the regulators of an AND or OR rule. `patterns` describes the arrays.

A rule's gain is how many more pairs it gets right than the better constant does, among the pairs
at which its inputs are all known. Without gaps, the highest gain is the fewest errors. With them,
a pair that a rule cannot see earns it nothing.
"""

import numpy as np

from lagwire.arrays import Floats, Ints, Words
from lagwire.logic.patterns import pair_information, tally, total
from lagwire.numerics.jit import kernel


@kernel
def search(
    literals: Words, on: Words, off: Words, terms: Floats, most: int, swap: bool
) -> tuple[Ints, int]:
    """The smallest set of candidates with the highest gain that the search meets, and that gain."""
    width = literals.shape[1]
    ons, offs = np.empty(width, np.int64), np.empty(width, np.int64)
    tally(literals, on, off, ons, offs)
    relevance = pair_information(ons, offs, terms, total(on) + total(off), 0.0)
    merit = relevance.copy()
    picked, best = np.empty(most, np.int64), np.empty(0, np.int64)
    best_gain = 0
    for size in range(1, min(most, width // 2) + 1):
        if best_gain == min(total(on), total(off)):
            break
        picked[size - 1] = _pick(literals, on, off, terms, merit)
        # SWAP takes the places in order of relevance.
        for place in range(size - 1, 0, -1):
            if _precedes(picked[place], picked[place - 1], relevance):
                picked[place], picked[place - 1] = picked[place - 1], picked[place]
        members = picked[:size].copy()
        gain = gain_of(literals, members, on, off)
        if swap:
            gain = _swap(literals, members, on, off, relevance, gain)
        if gain > best_gain:
            best, best_gain = members, gain
    return best, best_gain


@kernel
def _precedes(first: int, second: int, relevance: Floats) -> bool:
    lead = relevance[first] - relevance[second]
    return bool(lead > 0 or (lead == 0 and first < second))


@kernel
def _pick(literals: Words, on: Words, off: Words, terms: Floats, merit: Floats) -> int:
    """One step of MIFS: take the best candidate, and charge the rest for what it tells of them."""
    candidates, best = len(merit), 0
    for candidate in range(candidates):
        if merit[candidate] > merit[best]:
            best = candidate
    its_on, its_off = on.copy(), on.copy()
    for word in range(len(on)):
        its_on[word] = literals[word, candidates + best] & (on[word] | off[word])
        its_off[word] = literals[word, best] & (on[word] | off[word])
    ons, offs = np.empty(2 * candidates, np.int64), np.empty(2 * candidates, np.int64)
    tally(literals, its_on, its_off, ons, offs)
    pairs = total(its_on) + total(its_off)
    redundancy = pair_information(ons, offs, terms, pairs, 0.0)
    # Gaps must not pass for independence, so they are charged the average redundancy.
    summed, seen = 0.0, 0
    for candidate in range(candidates):
        summed += redundancy[candidate]
    for literal in range(2 * candidates):
        seen += ons[literal] + offs[literal]
    if seen < pairs * candidates:
        redundancy = pair_information(ons, offs, terms, pairs, summed * pairs / seen)
    for candidate in range(candidates):
        merit[candidate] -= redundancy[candidate]
    merit[best] = -np.inf
    return best


@kernel
def _swap(
    literals: Words, members: Ints, on: Words, off: Words, relevance: Floats, gain: int
) -> int:
    """Give each place in turn to the best candidate, until none changes hands. Return the gain."""
    others = np.empty(len(members) - 1, np.int64)
    place, settled = len(members) - 1, 0
    while settled < len(members):
        place, settled = (place + 1) % len(members), settled + 1
        for other in range(len(others)):
            others[other] = members[other + (other >= place)]
        gains = _gains(literals, others, literals, on, off, gain)
        for member in members:
            gains[member] = gain
        needed = gain + 1
        for candidate in range(len(gains)):
            if gains[candidate] >= needed and (
                gains[candidate] > gain or _precedes(candidate, members[place], relevance)
            ):
                members[place], settled = candidate, 1
                needed = gain = gains[candidate]
    return gain


@kernel
def gain_of(literals: Words, members: Ints, on: Words, off: Words) -> int:
    """The gain of the best AND or OR rule on exactly these candidates."""
    always_on = np.empty((len(on), 2), np.uint64)
    for word in range(len(on)):
        always_on[word, 0], always_on[word, 1] = np.uint64(0), ~np.uint64(0)
    # With more patterns than pairs, some pattern never shows, and a rule on it gains 0.
    pairs = total(on) + total(off)
    floor = 0 if len(members) > np.log2(pairs + 1) else -pairs
    return int(_gains(literals, members, always_on, on, off, floor)[0])


@kernel
def _gains(literals: Words, base: Ints, extra: Words, on: Words, off: Words, floor: int) -> Ints:
    """The gain of `base` with each of the `extra` candidates. Never less than `floor`.

    An AND rule is true on one pattern and an OR rule false on one, so the best rule is the most
    lopsided pattern. The patterns of `base` are walked as a tree, past branches too small to win.
    """
    words, depth, count = len(on), len(base), extra.shape[1] // 2
    candidates = literals.shape[1] // 2
    path_on = np.empty((depth + 1, words), np.uint64)
    path_off = np.empty((depth + 1, words), np.uint64)
    for word in range(words):
        known = ~np.uint64(0)
        for member in base:
            known &= literals[word, member] | literals[word, candidates + member]
        path_on[0, word], path_off[0, word] = on[word] & known, off[word] & known

    ons, offs = np.empty(2 * count, np.int64), np.empty(2 * count, np.int64)
    gains, excess = np.empty(count, np.int64), np.empty(count, np.int64)
    tally(extra, path_on[0], path_off[0], ons, offs)
    least, most = 64 * words, -64 * words
    for c in range(count):
        gains[c] = floor
        excess[c] = ons[c] + ons[count + c] - offs[c] - offs[count + c]
        least, most = min(least, excess[c]), max(most, excess[c])
    # A rule that singles out the commoner value must first make up for the constant's lead.
    on_floor, off_floor = floor + max(least, 0), floor + max(-most, 0)

    tried = np.empty(depth + 1, np.int64)
    level, tried[0] = 0, 0
    while level >= 0:
        if level == depth:
            tally(extra, path_on[level], path_off[level], ons, offs)
            for c in range(count):
                low, high = ons[c] - offs[c], ons[count + c] - offs[count + c]
                as_and = max(low, high) - max(excess[c], 0)
                as_or = min(excess[c], 0) - min(low, high)
                gains[c] = max(gains[c], as_and, as_or)
        if level == depth or tried[level] == 2:
            level -= 1
            continue
        literal = base[level] + candidates * tried[level]
        tried[level] += 1
        for word in range(words):
            path_on[level + 1, word] = path_on[level, word] & literals[word, literal]
            path_off[level + 1, word] = path_off[level, word] & literals[word, literal]
        if total(path_on[level + 1]) > on_floor or total(path_off[level + 1]) > off_floor:
            level += 1
            tried[level] = 0
    return gains
