import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import simulation
from lagwire.methods.posterior.continuous.contrasts import Stabilised
from lagwire.methods.posterior.continuous.steady import partial_t


def samples(values, names):
    labels = pd.Index([f"s{number}" for number in range(len(values))], name="sample")
    return pd.DataFrame(values, labels, list(names))


@pytest.mark.parametrize("seed", range(5))
def test_slopes_match_a_plain_generalised_regression(seed):
    rng = np.random.default_rng(seed)
    drives, responses = rng.normal(size=(20, 6)), 3 * rng.normal(size=(2, 20))
    is_read, variances = rng.random((2, 20)) < 0.8, rng.random((2, 6))
    found = partial_t(drives, responses, is_read.astype(float), variances)
    for target, source in np.ndindex(2, 6):
        x, y = drives[is_read[target]], responses[target, is_read[target]]
        everyone = np.eye(len(y)) + x * variances[target] @ x.T
        own = x[:, source]
        others = np.linalg.inv(everyone - variances[target, source] * np.outer(own, own))
        noise = y @ np.linalg.solve(everyone, y) / len(y)
        plain = own @ others @ y / np.sqrt(own @ others @ own * noise)
        assert found[target, source] == pytest.approx(plain)


def test_steady_samples_without_labels_improve_the_ranking():
    gains = []
    for seed in range(300, 303):
        data, truth = simulation.kinetics(series=4, seed=seed)
        more = simulation.kinetics(series=40, release=1, seed=seed).data
        steady = samples(more.values[more.position_of_row == 20], data.variables)
        alone, both = (lagwire.infer(data, steady=each) for each in (None, steady))
        gains.append(lagwire.evaluate(both, truth)["aupr"] - lagwire.evaluate(alone, truth)["aupr"])
    assert np.mean(gains) > 0.04


def test_a_batch_effect_in_the_steady_samples_raises_no_scores():
    expected = np.zeros(2)
    for seed in range(4):
        rng = np.random.default_rng(seed)
        data = lagwire.TimeSeries(rng.normal(20, 1, (30, 10)), lengths=[10] * 3)
        values = rng.normal(20, 1, (30, 10)) + rng.normal(0, 2, (30, 1)) * rng.normal(size=10)
        for place, steady in enumerate((None, samples(values, data.variables))):
            expected[place] += lagwire.infer(data, steady=steady).edges["score"].sum()
    assert expected[1] < 1.2 * expected[0]


def test_noise_that_grows_with_the_level_is_evened_out():
    levels = np.repeat([1.0, 9.0], 2000)[:, None]
    values = levels + 0.1 * np.sqrt(levels + 1.5) * np.random.default_rng(0).normal(size=(4000, 1))
    low, high = np.split(Stabilised.of(lagwire.TimeSeries(values), 0.3).values, 2)
    assert high.std() / low.std() == pytest.approx(1, abs=0.1)


def test_a_knock_out_counts_the_same_whether_or_not_its_transcript_is_still_read():
    data = simulation.kinetics(variables=10, series=4, seed=300).data
    lost = simulation.kinetics(variables=10, series=1, knockouts=data.variables, seed=300).data
    ends = lost.values[lost.position_of_row == 20][1:]
    scores = []
    for own in (data.values.min(axis=0), data.values.mean(axis=0)):
        steady = samples(np.where(np.eye(10), own, ends), data.variables)
        found = lagwire.infer(data, steady=steady.assign(knockout=data.variables))
        scores.append(found.adjacency())
    np.testing.assert_allclose(*scores, atol=0.02)


def test_variables_that_are_zero_constant_or_empty_do_no_harm():
    data = simulation.kinetics(variables=12, series=4, seed=2).data
    values = data.values.copy()
    values[:, :3] = 0, 3, np.nan
    steady = samples(values[::5], data.variables).assign(knockout="G9")
    scores = lagwire.infer(data.replace(values=values), steady=steady).edges["score"]
    assert scores.between(0, 1).all()


@pytest.mark.parametrize("column", ["knockdown", "overexpression"])
def test_a_perturbed_variable_that_was_not_read_costs_no_edge(column):
    data = simulation.kinetics(variables=10, seed=300).data
    steady = samples(data.values[:1].repeat(2, axis=0), data.variables).drop(columns="G1")
    found = lagwire.infer(data, steady=steady.assign(**{column: ["", "G1"]}))
    np.testing.assert_allclose(found.adjacency(), lagwire.infer(data).adjacency(), atol=0.05)
