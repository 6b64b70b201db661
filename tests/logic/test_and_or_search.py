from itertools import product

import numpy as np
import pytest

from lagwire.logic.and_or_search import gain_of, search
from lagwire.numerics.entropy import count_terms
from tests.logic import plain_boolean as plain


def redundancy(inputs, picked):
    """Bits shared with the pick. Pairs that a candidate misses count at the mean over all seen."""
    pairs = (picked >= 0).sum()
    bits = np.array([plain.total_information(row[None], picked) for row in inputs])
    seen = ((inputs >= 0) & (picked >= 0)).sum(axis=1)
    return (bits + (pairs - seen) * bits.sum() / seen.sum()) / pairs


def plain_mibni(inputs, target, most, swap):
    relevance = np.array([plain.total_information(row[None], target) for row in inputs])
    merit = relevance / (target >= 0).sum()
    order = np.argsort(-relevance.round(7), kind="stable").tolist()
    picked, best, best_gain = [], [], 0
    for size in range(1, most + 1):
        picked.append(int(np.argmax(merit.round(7))))
        merit -= redundancy(inputs, np.where(target >= 0, inputs[picked[-1]], -1))
        merit[picked] = -np.inf
        members = [candidate for candidate in order if candidate in picked]
        gain = plain.and_or_gain(inputs[members], target)
        changed = swap
        while changed:
            changed = False
            for place, candidate in product(range(size), order):
                trial = [*members[:place], candidate, *members[place + 1 :]]
                if candidate not in members and plain.and_or_gain(inputs[trial], target) > gain:
                    members, gain, changed = trial, plain.and_or_gain(inputs[trial], target), True
        if gain > best_gain:
            best, best_gain = members, gain
    return best, best_gain


@pytest.mark.parametrize("pairs", plain.WORD_EDGES)
@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("swap", [True, False])
def test_search_matches_the_plain_one(pairs, gaps, swap):
    for seed in range(4):
        inputs, target = plain.problem(pairs, 11, gaps, seed)
        members, gain = search(*plain.packed(inputs, target), count_terms(pairs), 4, swap)
        assert (members.tolist(), gain) == plain_mibni(inputs, target, 4, swap)


@pytest.mark.parametrize("pairs", plain.WORD_EDGES)
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_gain_is_that_of_the_best_of_all_signed_rules(pairs, gaps):
    for size in range(1, 8):
        inputs, target = plain.problem(pairs, 8, gaps, seed=size)
        literals, on, off = plain.packed(inputs, target)
        assert gain_of(literals, np.arange(size), on, off) == plain.and_or_gain(
            inputs[:size], target
        )
