import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import mutual_info_score

import lagwire
from tests.methods.boolean_data import coins, transitions, wiring


@pytest.fixture
def pairs():
    now = coins("ABC", 90)
    return now, now["A"] & ~now["B"]


def test_relnet_scores_bits_and_applies_a_threshold(pairs):
    now, target = pairs
    data = transitions(now, {"T": target})
    network = lagwire.relnet(data)
    bits = {name: mutual_info_score(now[name], target) / np.log(2) for name in now}
    assert network.adjacency()["T"][list(now)].to_dict() == pytest.approx(bits, abs=1e-9)
    assert wiring(network.selected) == {("A", "T", 1), ("B", "T", -1)}
    assert len(lagwire.relnet(data, threshold=(bits["A"] + bits["B"]) / 2).selected) == 1


def test_cst_is_scipys_test(pairs):
    now, target = pairs
    network = lagwire.cst(transitions(now, {"T": target}))
    for name in now:
        test = chi2_contingency(pd.crosstab(now[name], target))
        assert network.adjacency().loc[name, "T"] == pytest.approx(test.statistic)
        assert network.adjacency("p_value").loc[name, "T"] == pytest.approx(test.pvalue)
    assert wiring(network.selected) == {("A", "T", 1), ("B", "T", -1)}


def test_unrelated_variables_are_seldom_linked_unless_asked_for():
    noise = [np.random.default_rng(seed).integers(2, size=(100, 15)) for seed in range(10)]
    for method in (lagwire.relnet, lagwire.cst):
        assert sum(len(method(data).selected) for data in noise) <= 2
    uncorrected = lagwire.cst(noise[0], alpha=0.1, bonferroni=False).edges
    assert uncorrected["selected"].any()
    assert uncorrected["selected"].equals(uncorrected["p_value"] < 0.1)
