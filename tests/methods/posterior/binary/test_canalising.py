from collections import Counter

import numpy as np
import pytest

from lagwire.methods.posterior.binary.canalising import (
    LANES,
    LIKELIEST,
    MIXED,
    OFF,
    ON,
    draw_rule,
    new_sums,
    sum_rules,
)
from tests.methods.posterior.binary.plain_logic import evidence, nested_rules, rule_prior


def summed(gains, free_tables):
    """`gains` is outputs x cells x lanes."""
    _, cells, lanes = gains.shape
    sums = new_sums(4)
    sums.cells[:, :cells, :lanes] = gains
    sum_rules(sums, cells.bit_length() - 1, lanes, free_tables)
    return sums


def random_gains(inputs, lanes, scale):
    gains = np.random.default_rng(inputs).normal(0, scale, (3, 2**inputs, lanes))
    gains[MIXED] = 0
    return gains


def test_the_reference_has_the_published_numbers_of_nested_canalising_functions():
    assert [len(nested_rules(inputs)) for inputs in (1, 2, 3, 4)] == [2, 8, 64, 736]


@pytest.mark.parametrize("inputs", range(5))
@pytest.mark.parametrize("lanes", [1, 7, LANES])
def test_evidence_is_the_sum_over_all_rules(inputs, lanes):
    gains = random_gains(inputs, lanes, 3)
    expected = [evidence(gains[..., lane], 0.01) for lane in range(lanes)]
    assert summed(gains, 0.01).evidence[:lanes] == pytest.approx(expected, abs=1e-5)


def test_overwhelming_evidence_stays_finite():
    assert np.isfinite(summed(random_gains(4, LANES, 1e6), 0.2).evidence).all()


@pytest.mark.parametrize(("inputs", "free_tables"), [(1, 0.5), (2, 0.5), (3, 1e-9)])
def test_rules_are_drawn_as_often_as_their_posterior_says(inputs, free_tables):
    gains = random_gains(inputs, 1, 1)
    sums, rule, cells = summed(gains, free_tables), np.zeros(16, np.uint8), 2**inputs
    drawn = Counter()
    for uniforms in np.random.default_rng(0).random((10_000, 17)):
        draw_rule(sums, inputs, free_tables, uniforms, rule)
        drawn[tuple(rule[:cells].tolist())] += 1e-4
    assert (rule.reshape(-1, cells) == rule[:cells]).all()
    for table, prior in rule_prior(inputs, free_tables).items():
        chance = prior * np.exp(gains[table, range(cells), 0].sum() - sums.evidence[0])
        assert drawn[table] == pytest.approx(chance, abs=0.015)


@pytest.mark.parametrize(
    ("shown", "expected", "is_free"),
    [([0, 1, 1, 0], [OFF, ON, ON, OFF], True), ([0, 1, 1, np.nan], [OFF, ON, ON, ON], False)],
)
def test_the_likeliest_rule_follows_the_data_and_then_the_prior(shown, expected, is_free):
    lean = np.nan_to_num(20 * np.array(shown) - 10)
    sums, rule = summed(np.array([-lean, 0 * lean, lean])[..., None], 0.2), np.zeros(4, np.uint8)
    assert draw_rule(sums, 2, 0.2, np.full(5, LIKELIEST), rule) == is_free
    assert rule.tolist() == expected
