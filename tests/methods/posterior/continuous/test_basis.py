import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lagwire.methods.posterior.continuous import basis, hubs
from lagwire.methods.posterior.settings import Hyperparameters


@given(st.integers(0, 999), st.integers(2, 30))
def test_smoothing_is_a_moving_average_in_real_time(seed, rows):
    rng = np.random.default_rng(seed)
    values, elapsed = rng.normal(size=(rows, 2)), np.append(0.0, rng.integers(1, 4, rows - 1))
    plain = values.copy()
    for row in range(1, rows):
        plain[row] += 0.5 ** elapsed[row] * (plain[row - 1] - values[row])
    twice = basis.smoothed(np.tile(values, (2, 1)), np.tile(elapsed, 2), 0.5)
    np.testing.assert_allclose(twice, np.tile(plain, (2, 1)), atol=1e-9)


def test_a_delay_interpolates_in_time_and_stays_in_the_past_of_its_series():
    times = np.array([0, 1, 2, 5, 5.5, 100, 101, 102])[:, None]
    elapsed = np.array([0, 1, 1, 3, 0.5, 0, 1, 1])
    assert basis.delayed(times, elapsed, 2).ravel().tolist() == [0, 0, 0, 2, 3.5, 100, 100, 100]


def test_no_basis_is_slower_than_the_longest_lag():
    assert {each.delay for each in basis.list_bases(2, Hyperparameters())} == {1, 2}


def test_a_hub_gains_odds_but_not_from_the_target_itself():
    factors = np.full((30, 30), 0.2)
    factors[:12, 0] = factors[0, 1] = 1e3
    learnt = hubs.Hubs.learn(
        np.tile(np.arange(30), (30, 1)), factors, np.ones(30), 30, Hyperparameters()
    )
    for_first, for_last = (learnt.odds(own=factors[target]) for target in (0, -1))
    assert for_first[0] > 10 * for_first[2]
    np.testing.assert_allclose(for_first[1], for_first[2])
    assert for_last[1] > 1.5 * for_last[2]
