import numpy as np
import pytest
from scipy.integrate import solve_ivp

from lagwire import simulation


def test_regression_recovers_the_linear_weights_at_their_lags():
    data, truth = simulation.linear(variables=5, points=5000, series=3)
    later = data.pairs(3)[1]
    past = np.hstack([data.values[later - lag] for lag in (1, 2, 3)])
    fitted = np.linalg.lstsq(past, data.values[later])[0].reshape(3, 5, 5)
    expected = np.zeros_like(fitted)
    expected[truth["lag"] - 1, data.columns(truth["source"]), data.columns(truth["target"])] = (
        truth["weight"]
    )
    expected[0][np.diag_indices(5)] = fitted[0].diagonal().clip(0, 0.5)
    np.testing.assert_allclose(fitted, expected, atol=0.035)
    assert truth["weight"].abs().between(0.2, 0.35).all()
    assert (np.sign(truth["weight"]) == truth["sign"]).all()


@pytest.mark.parametrize("seed", range(3))
def test_a_dense_linear_process_stays_bounded(seed):
    data, _ = simulation.linear(regulators=25, points=3000, seed=seed)
    assert np.abs(data.values).max() < 50


def test_lorenz96_solves_its_equations():
    data, truth = simulation.lorenz96(variables=6, points=3, noise=0)

    def slope(_, x):
        return [(x[(i + 1) % 6] - x[i - 2]) * x[i - 1] - x[i] + 10 for i in range(6)]

    exact = solve_ivp(slope, (0, 0.2), data.values[0], t_eval=data.times, rtol=1e-9).y.T
    np.testing.assert_allclose(data.values, exact, atol=0.01)
    assert set(truth.loc[truth["target"] == "X1", "source"]) == {"X5", "X6", "X2"}


def test_a_chain_settles_at_its_input():
    data, truth = simulation.reactions(points=60, hold=30)
    assert len(np.unique(data.values[:, 0])) == 2
    np.testing.assert_allclose(data.values[[29, 59], 1], data.values[[29, 59], 0], rtol=0.01)
    edges = set(zip(truth["source"], truth["target"], strict=True))
    assert edges == {("input", "X1"), ("X1", "X2"), ("X2", "X1"), ("X2", "X3"), ("X3", "X2")}


def test_an_enzyme_saturates():
    values = simulation.reactions(enzyme=True, species=2, points=200, hold=10).data.values[9::10]
    supply, first = values[np.argsort(values[:, 0]), :2].T
    assert (np.diff(first) > 0).all()
    assert (np.diff(first / supply) < 0).all()
