import itertools

import numpy as np
import pytest

from lagwire.methods.posterior.binary.canalising import LANES, MIXED, new_sums
from lagwire.methods.posterior.binary.regulators import Scene, Wiring, redraw_regulators
from lagwire.methods.posterior.gibbs import EMPTY
from tests.methods.posterior.binary.plain_logic import evidence

ROWS = 24


def scene_of(variables):
    random = np.random.default_rng(1)
    states = (random.random((ROWS, variables)) < 0.5).astype(np.uint8)
    beliefs = np.full((variables, ROWS), 0.5)
    follows = states[:-1, 1] & ~states[:-1, 2]
    beliefs[0, 1:] = np.abs(follows - random.uniform(0.05, 0.55, ROWS - 1))
    ruled = np.tile(np.arange(ROWS) % 12 > 1, (variables, 1))
    chances = np.tile([0.05, 0.4, 0.95], (variables, 1))
    return Scene(states, beliefs, ruled, chances, np.full(variables, 0.2), 0.3, 1.0)


def plain_evidence(scene, terms):
    gains = np.zeros((3, 2 ** len(terms)))
    for row in np.flatnonzero(scene.ruled[0]):
        cell = sum(
            int(scene.states[row - lag, source]) << i for i, (source, lag) in enumerate(terms)
        )
        on = scene.holds[0] * scene.states[row - 1, 0] + (1 - scene.holds[0]) * scene.chances[0]
        belief = scene.beliefs[0, row]
        gains[:, cell] += np.log(on * belief + (1 - on) * (1 - belief))
    return evidence(gains - gains[MIXED], scene.free_tables)


@pytest.mark.parametrize(
    ("variables", "lags", "slots", "sweeps"), [(4, 2, 3, 4000), (LANES + 3, 1, 1, 1)]
)
def test_probabilities_match_exact_enumeration(variables, lags, slots, sweeps):
    scene, random = scene_of(variables), np.random.default_rng(0)
    terms = list(itertools.product(range(variables), range(1, lags + 1)))
    odds, by_size = random.normal(-1, 0.5, len(terms)), random.normal(0, 0.5, slots + 1)
    exact, total = np.zeros(len(terms)), 0
    for size in range(slots + 1):
        for chosen in map(list, itertools.combinations(range(len(terms)), size)):
            if len({terms[term][0] for term in chosen}) == size:
                log_prior = by_size[size] + odds[chosen].sum()
                weight = np.exp(log_prior + plain_evidence(scene, [terms[t] for t in chosen]))
                exact[chosen] += weight
                total += weight

    sources, term_lags = np.array(terms).T.copy()
    wiring = Wiring(np.array([0]), sources[None], term_lags[None], np.full((1, slots), EMPTY))
    found, uniforms = np.zeros((1, len(terms))), random.random((1, sweeps, slots))
    redraw_regulators(scene, wiring, odds[None], by_size[None], uniforms, new_sums(slots), found)
    # With one slot, a single conditional is the posterior itself.
    assert found[0] == pytest.approx(exact / total, abs=0.02 if slots > 1 else 1e-6)
