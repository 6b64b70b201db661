"""Seeded floors on the default method's accuracy, calibration and false edges."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import TimeSeries, datasets, simulation

KINETICS = {
    "hubs": {"variables": 40, "release": 0.7},
    "random starts": {"start": "random", "perturbed": 0, "points": 12},
    "noisy readings": {
        "variables": 15,
        "noise": 3,
        "step": 15,
        "points": 40,
        "start": "random",
        "perturbed": 0,
    },
}


@cache
def results(kind):
    draws = (simulation.kinetics(seed=seed, **KINETICS[kind]) for seed in range(4))
    return [(lagwire.infer(data), truth) for data, truth in draws]


def mean(measure, pairs):
    return np.mean([lagwire.evaluate(*pair)[measure] for pair in pairs])


@pytest.mark.parametrize(
    ("kind", "aupr", "mcc"),
    [("hubs", 0.73, 0.67), ("random starts", 0.82, 0.7), ("noisy readings", 0.74, 0.61)],
)
def test_accuracy_on_gene_kinetics(kind, aupr, mcc):
    assert mean("aupr", results(kind)) > aupr
    assert mean("mcc", results(kind)) > mcc


@pytest.mark.parametrize(("prefix", "aupr"), [("dream4_10_", 0.77), ("dream4_100_1", 0.57)])
def test_accuracy_on_dream4(public_data, prefix, aupr):
    sets = map(datasets.load, datasets.names(prefix))
    assert mean("aupr", [(lagwire.infer(each.data), each.truth) for each in sets]) > aupr


def test_probabilities_are_calibrated():
    edges = pd.concat(
        network.edges.merge(truth[["source", "target"]], "left", indicator=True)
        for kind in KINETICS
        for network, truth in results(kind)
    )
    edges["true"] = edges["_merge"] == "both"
    bins = edges.groupby(np.digitize(edges["score"], [0.1, 0.5, 0.9]))[["score", "true"]].mean()
    np.testing.assert_allclose(bins["score"], bins["true"], atol=0.1)
    selected = edges[edges["selected"]]
    assert (~selected["true"]).sum() < 1.25 * (1 - selected["score"]).sum()


@pytest.mark.parametrize(
    "shape",
    [
        lambda noise: noise,
        lambda noise: noise.cumsum(axis=0),
        lambda noise: noise / 2 + np.linspace(0, 5, len(noise))[:, None] * noise[0],
        lambda noise: noise + 1.5 * noise[::-1, :10].repeat(5, axis=1),
        lambda noise: (noise > 1.3) + 1.0 * (noise > 2.5),
    ],
    ids=["white noise", "random walks", "trends", "shared noise", "rare counts"],
)
def test_unrelated_variables_get_one_edge_a_run_at_most(shape):
    draws = (np.random.default_rng(seed).normal(size=(80, 50)) for seed in range(3))
    assert sum(len(lagwire.infer(TimeSeries(shape(each))).selected) for each in draws) <= 3
