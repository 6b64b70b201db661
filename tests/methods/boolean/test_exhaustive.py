from itertools import combinations

import numpy as np
import pytest

from lagwire.methods.boolean.exhaustive import BATCH, best_sets
from lagwire.numerics.entropy import count_terms
from tests.logic import plain_boolean as plain


@pytest.mark.parametrize("pairs", plain.WORD_EDGES)
@pytest.mark.parametrize("gaps", [0, 0.15])
@pytest.mark.parametrize("gain", [plain.table_gain, plain.total_information])
@pytest.mark.parametrize(("candidates", "size"), [(BATCH, 1), (7, 2), (11, 3), (4, 4)])
def test_best_sets_and_their_ties_match_the_plain_search(pairs, gaps, gain, candidates, size):
    inputs, target = plain.problem(pairs, candidates, gaps, seed=size)
    gains = {
        each: gain(inputs[list(each)], target) for each in combinations(range(candidates), size)
    }
    highest = max(gains.values())
    best = [each for each in gains if gains[each] > highest - 1e-6]
    free = [sum(2 * c.sum() == len(c) for c in plain.cells(inputs[list(e)], target)) for e in best]
    ends = np.cumsum(2.0 ** np.array(free))

    literals, on, off = plain.packed(inputs, target)
    terms = count_terms(pairs)[: 0 if gain is plain.table_gain else None]
    relevance = np.random.default_rng(0).random(candidates)
    # The second copy of the target has a floor that nothing beats.
    on, off, relevances, marks = (np.stack([row] * 2) for row in (on, off, relevance, ends - 0.5))
    floors = np.array([-1.0, highest])
    found, tied, sets = best_sets(literals, size, on, off, terms, floors, relevances, marks)
    assert found == pytest.approx([highest, highest], abs=1e-9)
    assert tied.tolist() == [ends[-1], 0]
    favourite = max(best, key=lambda each: relevance[list(each)].sum())
    assert list(map(tuple, sets[0])) == [favourite, *best]
