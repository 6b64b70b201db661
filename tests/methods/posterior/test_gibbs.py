import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagwire.methods.posterior.gibbs import EMPTY, REMEMBERED, Prior, new_tally, search
from lagwire.numerics import vectormath
from lagwire.numerics.jit import kernel


@kernel
def weigh_from_table(table, slots, evidence, effects):
    members = 0
    for term in slots:
        if term != EMPTY:
            members |= 1 << term
    for term in range(len(evidence)):
        evidence[term] = table[members | 1 << term] - table[members]
        effects[term] = term


@kernel
def search_table(table, prior, slots, uniforms, tally):
    room = np.empty((REMEMBERED, len(tally.term))), np.empty((REMEMBERED, len(tally.effect)))
    search(weigh_from_table, table, prior, slots, uniforms, 100, tally, room)


def enumerate_sets(table, prior, most):
    terms, owners, total = np.zeros(len(prior.term)), np.zeros(len(prior.first_use)), 0
    for size in range(most + 1):
        for members in map(list, itertools.combinations(range(len(terms)), size)):
            uses = np.bincount(prior.owners[:, members].ravel(), minlength=len(owners))
            log_weight = table[sum(1 << term for term in members)] + prior.term[members].sum()
            log_weight += prior.first_use[uses > 0].sum()
            log_weight += (prior.further_use[uses > 1] * (uses[uses > 1] - 1)).sum()
            total += np.exp(log_weight)
            terms[members] += np.exp(log_weight)
            owners[uses > 0] += np.exp(log_weight)
    return terms / total, owners / total


@pytest.mark.parametrize("further_use", [-np.inf, -0.5])
@pytest.mark.parametrize("seed", range(3))
def test_probabilities_match_exact_enumeration(seed, further_use):
    rng = np.random.default_rng(seed)
    table = rng.normal(size=2**6)
    owners = np.array([[0, 0, 1, 2, 0, 3], [3, 3, 3, 3, 1, 3]])
    first_use = np.append(rng.normal(size=3), 0)
    prior = Prior(owners, rng.normal(size=6), first_use, np.append([further_use] * 3, 0))
    tally = new_tally(prior, 20_000, 3)
    search_table(table, prior, np.full(3, EMPTY), rng.random((4, 5000, 3)), tally)
    terms, by_owner = enumerate_sets(table, prior, 3)
    np.testing.assert_allclose(tally.term, terms, atol=0.02)
    np.testing.assert_allclose(tally.owner[:3], by_owner[:3], atol=0.02)
    np.testing.assert_allclose(tally.effect, tally.term * np.arange(6))


@given(st.floats(-699, 699))
def test_exp(x):
    assert vectormath.exp(x) == pytest.approx(np.exp(x), rel=1e-8, abs=0)


def test_exp_of_minus_infinity_is_zero():
    assert vectormath.exp(-np.inf) == 0


@given(st.floats(1e-300, 1e300))
def test_log(x):
    assert vectormath.log(x) == pytest.approx(np.log(x), rel=0, abs=1e-9)
