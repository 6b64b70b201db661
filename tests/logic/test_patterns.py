import numpy as np
import pytest

from lagwire.logic.patterns import observed_patterns, pair_information, tally
from lagwire.numerics.entropy import count_terms
from tests.logic import plain_boolean as plain


@pytest.mark.parametrize("pairs", plain.WORD_EDGES)
@pytest.mark.parametrize("gaps", [0, 0.3])
def test_counts_and_information_match_the_plain_ones(pairs, gaps):
    inputs, target = plain.problem(pairs, 37, gaps, seed=0)
    ons, offs = np.full((2, 74), 99)
    tally(*plain.packed(inputs, target), ons, offs)
    literals = np.concatenate([inputs == 0, inputs == 1])
    assert ons.tolist() == (literals & (target == 1)).sum(axis=1).tolist()
    assert offs.tolist() == (literals & (target == 0)).sum(axis=1).tolist()
    bits = pair_information(ons, offs, count_terms(pairs), pairs, 0.0)
    expected = [plain.total_information(row[None], target) / pairs for row in inputs]
    assert bits == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("size", [1, 8, 9, 70])
def test_each_observed_pattern_is_counted_once(size):
    random = np.random.default_rng(size)
    inputs, outcome = random.random((size, 150)) < 1 / size / 2, random.random(150) < 0.5
    patterns, ons, offs = observed_patterns(inputs, outcome)
    assert (ons + offs).sum() == 150
    for pattern, on, off in zip(patterns, ons, offs, strict=True):
        seen = outcome[(pattern == inputs.T).all(axis=1)]
        assert (on, off) == (seen.sum(), (~seen).sum())
