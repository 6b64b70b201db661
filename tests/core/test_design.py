import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import Design, InputError, Perturbation, TimeSeries
from lagwire.evaluation import dynamics_accuracy

TABLE = pd.DataFrame(
    [
        (condition, replicate, time, 8.0 + time + 2 * replicate, 16.0 * (1 + time))
        for condition in ("wt", "ko")
        for replicate in (0, 1, 2)
        for time in (0, 1, 2, 4)
    ],
    columns=["condition", "replicate", "time", "A", "B"],
)


def knocked_out_runs():
    """B follows A, but not in the second series."""
    values = np.random.default_rng(0).integers(2, size=(120, 3)).astype(float)
    values[1:, 1] = values[:-1, 0]
    values[60:, 1] = 0
    return TimeSeries(values, "ABC", lengths=[60, 60], series=["wt", "ko"])


def test_averaged_replicates_keep_their_number_and_spread():
    table = TABLE.copy()
    table.loc[0, "A"] = np.nan
    design = lagwire.read(table).select(["B", "A"]).design
    assert design.replicates.tolist() == [[3, 2]] + [[3, 3]] * 7
    np.testing.assert_allclose(design.spread, [[0, 2**0.5]] + [[0, 2]] * 7)


def test_the_replicates_themselves_follow_their_means():
    lone = TimeSeries([[1, 2]], "BC")
    steady = pd.DataFrame({"A": [1.0], "B": [2.0]})
    data = lagwire.read(
        {"3": TABLE, "2": TABLE.query("replicate < 2"), "lone": lone}, steady=steady
    )
    readings = data.select(["C", "A"]).design.readings
    np.testing.assert_array_equal(readings[[0, 8], 1], [[8, 10, 12], [8, 10, np.nan]])
    assert np.isnan(readings[:, 0]).all()
    assert np.isnan(readings[-2:]).all()
    prepared = lagwire.prepare(TABLE, log=True, resample=1).design.readings[:, 0]
    np.testing.assert_allclose(prepared[3:5], np.log2([[np.nan] * 3, [12, 14, 16]]), atol=1e-4)
    assert lagwire.prepare(TABLE, binarise="median").design.readings is None


def test_separate_replicates_know_their_condition_and_share_its_knock_out():
    data = lagwire.read(TABLE, replicates="separate").with_design(knockouts=["ko=B"])
    assert data.conditions == ("wt",) * 3 + ("ko",) * 3
    assert data.held.tolist() == [[False, False]] * 12 + [[False, True]] * 12


def test_the_design_follows_preparation():
    data = lagwire.prepare(lagwire.read(TABLE).with_design(inputs=["B"]), log=True, resample=1)
    assert data.design.interpolated.tolist() == [False, False, False, True, False] * 2
    assert data.design.replicates[:5, 0].tolist() == [3, 3, 3, 0, 3]
    assert data.design.spread[0, 0] == pytest.approx(np.log2([8, 10, 12]).std(ddof=1), rel=0.03)
    assert data.is_input.tolist() == [False, True]


def test_joined_tables_keep_their_designs():
    lone = TimeSeries([[1, 2]], "BC").with_design(knockouts=["1=C"])
    data = lagwire.read({"course": TABLE, "lone": lone})
    assert data.design.perturbations == (Perturbation("lone", "C"),)
    assert data.design.replicates[-2:].tolist() == [[3, 3, 0], [0, 1, 1]]
    assert data.is_steady.tolist() == [False] * 8 + [True]


def test_other_values_lose_what_no_longer_applies():
    data = lagwire.read(TABLE).with_design(knockouts=["ko=B"], inputs=["A"])
    design = data.replace(values=data.values[:4], times=None, lengths=None, series=["wt"]).design
    assert (design.perturbations, design.inputs) == ((), ("A",))
    assert design.spread is design.replicates is None


@pytest.mark.parametrize(
    "design",
    [
        Design(inputs=("Z",)),
        Design(perturbations=(Perturbation("9", "A"),)),
        Design(spread=np.ones((1, 1))),
        Design(readings=np.ones((2, 2))),
    ],
)
def test_a_design_that_does_not_fit_is_refused(design):
    with pytest.raises(InputError):
        TimeSeries(np.eye(2), "AB", design=design)


@pytest.mark.parametrize("method", ["posterior", "mibni", "bestfit"])
def test_a_knocked_out_rule_has_one_accuracy_everywhere(method):
    network = lagwire.infer(knocked_out_runs(), method, knockouts=["ko=B"])
    for result in network, lagwire.fit_rules(network):
        own = result.details["rules"].set_index("target")["accuracy"]
        assert (result.model.rules["B"], own["B"]) == ("A", 1)
        scored = dynamics_accuracy(result.model, result.data)
        assert scored["one_step"].tolist() == pytest.approx(own.tolist())


@pytest.mark.parametrize("method", ["mibni", "clr", "mider"])
def test_no_method_makes_an_input_a_target(method):
    network = lagwire.infer(knocked_out_runs(), method, inputs=["B"])
    assert set(network.edges["target"]) == {"A", "C"}


def test_a_method_that_ignores_knock_outs_says_so():
    network = lagwire.clr(knocked_out_runs(), knockouts=["ko=B"])
    assert any("no account of knock-outs" in note for note in network.notes)


def test_the_design_is_saved_and_drawn(tmp_path):
    lagwire.infer(TABLE, knockouts=["ko=B"]).save(tmp_path / "saved.json")
    network = lagwire.load(tmp_path / "saved.json")
    assert network.data.design.perturbations == (Perturbation("ko", "B"),)
    assert network.data.design.spread[0].tolist() == [2, 0]
    panels = lagwire.figures.series(network).axes
    assert [line.get_linestyle() for axes in panels for line in axes.lines[:2]] == list("---:")
    assert panels[0].collections[0].get_offsets()[:3].tolist() == [[0, 8], [0, 10], [0, 12]]
    # Where the replicates were too many to keep, bars stand for them.
    pooled = lagwire.read(pd.concat([TABLE] * 9), replicates="average")
    bar = lagwire.figures.series(network.with_changes(data=pooled)).axes[0].collections[1]
    assert bar.get_segments()[0][:, 1] == pytest.approx(10 + np.array([-1, 1]) * (72 / 26) ** 0.5)
