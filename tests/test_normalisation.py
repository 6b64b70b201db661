import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import InputError, TimeSeries


def sequenced(seed=0):
    """Unrelated genes, the last three of them rare, counted at depths that vary eightfold."""
    rng = np.random.default_rng(seed)
    levels = np.append(np.geomspace(30, 3000, 37), [0.05] * 3) * rng.lognormal(0, 0.2, (48, 40))
    depth = rng.lognormal(0, 0.5, (48, 1))
    return TimeSeries(rng.poisson(levels * depth), lengths=[12] * 4), depth[:, 0]


def test_depth_makes_no_edges_however_the_method_is_called():
    counts, _ = sequenced()
    for network in (
        lagwire.infer(counts),
        lagwire.infer(counts, log=True),
        lagwire.posterior(counts),
    ):
        assert network.findings.empty
        assert len(network.variables) == 37
        assert "set aside 3 rare variables" in network.data.notes[-1]


def test_counts_and_their_shares_give_the_same_values():
    counts, _ = sequenced()
    shares = counts.replace(values=counts.values / counts.values.sum(axis=1, keepdims=True))
    one, other = (lagwire.prepare(each).values for each in (counts, shares))
    np.testing.assert_allclose(one - one.mean(), other - other.mean(), atol=1e-9)
    assert one.std(axis=0).max() < 0.5


@pytest.mark.parametrize("kind", ["few", "shallow", "alike", "refused", "measured"])
def test_other_tables_stay_as_they_are(kind):
    values = sequenced()[0].values
    values = {
        "few": values[:, ::4],
        "shallow": values // 300,
        "alike": values // values.mean(axis=0).clip(1) * 100 + 100,
        "measured": values * np.pi,
    }.get(kind, values)
    data = lagwire.prepare(TimeSeries(values), normalise="none" if kind == "refused" else None)
    np.testing.assert_array_equal(lagwire.clr(data).data.values, values)


def test_centred_log_ratios_and_total_loads(tmp_path):
    counts, _ = sequenced()
    np.testing.assert_allclose(
        lagwire.prepare(counts, normalise="clr").values.mean(axis=1), 0, atol=1e-9
    )
    loads = pd.DataFrame({"load": np.geomspace(1, 8, 48)}, counts.to_frame().index)
    loads[1:].to_csv(tmp_path / "loads.csv")
    data = lagwire.prepare(counts.select(counts.variables[:37]), normalise=tmp_path / "loads.csv")
    totals = np.exp2(data.values).sum(axis=1)
    np.testing.assert_allclose(totals[1:] / totals[-1], loads["load"][1:] / 8)
    assert np.isnan(totals[0])
    assert "1 sample with no reads or load" in data.notes[-1]
    with pytest.raises(InputError, match="must be none, size-factors"):
        lagwire.prepare(counts, normalise="tmm")


def test_a_knocked_out_gene_is_kept_however_rare():
    assert "X40" in lagwire.infer(sequenced()[0], knockouts=["1=X40"]).variables


def test_the_logarithm_of_fractions_with_a_zero_keeps_their_ratios():
    data = lagwire.prepare(TimeSeries([[0.001, 0], [0.01, 0.5], [0.1, 0.9]]), log=True)
    np.testing.assert_allclose(np.diff(data.values[:, 0]), np.log2(10))
    assert data.values[0, 1] == np.log2(0.0005)


@pytest.mark.parametrize("how", [None, "clr", "loads"])
def test_replicates_lose_their_own_depths_and_lie_around_their_mean(how):
    labels = {"time": np.arange(48) // 3, "replicate": np.arange(48) % 3}
    table = sequenced()[0].to_frame().reset_index(drop=True).assign(**labels)
    loads = pd.DataFrame(labels).assign(load=2.0 ** labels["time"] / 7)
    data = lagwire.prepare(table, normalise=loads if how == "loads" else how)
    # Genes vary by 0.29 in log2, and depths by 0.72.
    apart = (data.design.readings - data.values[..., None])[:, 20:37]
    assert 0.15 < apart.std() < 0.3
    assert abs(apart.mean()) < 0.05


def test_a_replicate_of_zero_is_still_drawn():
    table = pd.DataFrame({"time": [0, 0, 1, 1], "replicate": [1, 2] * 2, "A": [0, 8, 4, 4]})
    readings = lagwire.prepare(table.assign(B=1), log=True).design.readings
    assert readings[:, 0].tolist() == [[1, 3], [2, 2]]
