from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import Design, TimeSeries
from tests.figures.networks import planted, with_prior


def star(scores, **columns):
    """G1, with an edge of each score."""
    network = planted(len(scores) + 1, lengths=[3], rules=False)
    edges = pd.DataFrame({"source": "G1", "target": network.variables[1:], "score": scores})
    edges = edges.assign(**{"selected": edges["score"] > 0.5, "sign": 1, "lag": 10.0, **columns})
    return lagwire.regulators(replace(network, edges=edges)).iloc[0]


def test_many_unsure_edges_add_up_but_tiny_or_merely_listed_ones_do_not():
    unsure = star([0.4] * 30)
    assert (unsure["expected_targets"], unsure["selected_targets"]) == (pytest.approx(12), 0)
    assert 0.8 < unsure["probability"] < 0.95
    assert star([0.002] * 2000)["probability"] < 0.05
    assert star([0.4] * 300, basis="known")["probability"] == pytest.approx(0.4)
    assert star([0.4] * 300, lag=0.0)["probability"] == pytest.approx(0.4)
    assumed = star([1.0] * 3, basis="assumed")
    assert (assumed["expected_targets"], assumed["probability"]) == (0, 0)


def test_no_regulator_of_noise_looks_sure():
    noise = TimeSeries(np.random.default_rng(0).normal(size=(24, 60)))
    assert lagwire.regulators(lagwire.infer(noise))["probability"].max() < 0.5


def test_activity_is_the_weighted_mean_of_the_targets_or_else_the_own_level():
    network = with_prior()
    values = network.data.values.copy()
    values[:21, 2] += 3
    values[0, 3] = np.nan
    design = Design(conditions={"1": "hot", "2": "cold"})
    network = replace(network, data=network.data.replace(values=values, design=design))
    levels = network.data.to_frame()
    levels = (levels - levels.mean()) / levels.std(ddof=0)
    expected = ((0.9 * levels["A"] - 0.8 * levels["B"]) / 1.7).fillna(levels["A"])
    activity = lagwire.activities(network)
    pd.testing.assert_series_equal(activity["TF"], expected, check_names=False)
    pd.testing.assert_series_equal(activity["drug"], levels["drug"])
    first = lagwire.regulators(network).iloc[0]
    assert list(first[["regulator", "highest_in", "lowest_in"]]) == ["TF", "hot", "cold"]
    assert first["difference"] == pytest.approx(expected["1"].mean() - expected["2"].mean())


def test_other_scores_rank_by_selected_targets_and_claim_no_probability():
    network = planted(20, method="clr", lengths=[9], rules=False)
    table = lagwire.regulators(network)
    assert table["selected_targets"][0] == network.selected["source"].value_counts().max()
    assert table[["expected_targets", "probability", "difference"]].isna().all(axis=None)
    assert lagwire.regulators(replace(network, edges=network.edges[:0])).empty


def test_the_command_prints_or_saves_either_table(cli, tmp_path):
    result, table = tmp_path / "result.json", tmp_path / "activities.csv"
    planted(["time", "=A", "B"], rules=False).save(result)
    assert cli("regulators", result).stdout.startswith("regulator\texpected_targets\t")
    assert cli("regulators", result, "--activities", "-o", table).returncode == 0
    lines = table.read_text().splitlines()
    assert sorted(lines[0].split(",")) == ["'=A", "B", "series", "time", "time"]
    assert len(lines) == 43
    refused = cli("regulators", result, "-o", tmp_path / "table.png")
    assert (refused.returncode, ".tsv" in refused.stderr) == (2, True)
