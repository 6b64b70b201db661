import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat
from scipy.signal import lfilter

import lagwire
from tests.methods.information import plain_information as plain


def pairs(edges):
    return {frozenset(pair) for pair in zip(edges["source"], edges["target"], strict=True)}


def benchmark(public_data, number):
    """One of the paper's data sets, as one series, and what the toolbox made of it."""
    (path,) = (public_data / "mider" / "inputs").glob(f"b{number}_*.mat")
    saved = public_data / "mider" / "toolbox_outputs" / f"results_mider_b{number}.mat"
    return lagwire.read(path), loadmat(saved, simplify_cells=True)["Output"]


def toolbox_links(data, output):
    return {frozenset(data.variables[i] for i in pair) for pair in np.argwhere(output["con_array"])}


@pytest.fixture(scope="module")
def chain():
    """`drive` represses `relay` two steps later; `echo` follows `relay`, and `lone` nothing."""
    noise = np.random.default_rng(0).normal(size=(4, 602))
    drive = lfilter([1], [1, -0.9], noise[0])
    relay = -drive[:-2] + 0.2 * noise[1, 2:]
    columns = [relay, noise[3, 2:], drive[2:], relay + 0.4 * noise[2, 2:]]
    times = np.tile(np.arange(300) * 5, 2)
    names = ["relay", "lone", "drive", "echo"]
    return lagwire.TimeSeries(np.column_stack(columns), names, times=times, lengths=[300, 300])


@pytest.mark.parametrize("number", [1, 2, 3, 4, 6])
def test_alpha_1_gives_the_toolboxs_links_and_entropies(public_data, number):
    data, theirs = benchmark(public_data, number)
    network = lagwire.mider(data, alpha=1)
    # The toolbox pairs G10, which has no significant partner, by way of the first column.
    assert pairs(network.selected) == toolbox_links(data, theirs) - {frozenset({"G2", "G10"})}
    ours = network.derive("toolbox")
    untied = np.array([len(set(column)) == len(column) for column in data.values.T])
    both = np.ix_(untied, untied)
    assert ours["H1"][untied] == pytest.approx(theirs["H1"][untied], abs=1e-9)
    assert ours["H2"][both] == pytest.approx(theirs["H2"][both], abs=1e-9)
    for name in ("MI", "con_array"):
        kept = (ours[name][both] > 0) & (theirs[name][both] > 0)
        assert kept.any() or not untied.any()
        assert ours[name][both][kept] == pytest.approx(theirs[name][both][kept], abs=1e-9)


def test_the_mat_file_is_laid_out_as_the_toolboxs(public_data, tmp_path):
    data, _ = benchmark(public_data, 2)
    lagwire.mider(data).save(tmp_path / "b2.mat")
    paths = tmp_path / "b2.mat", public_data / "mider/toolbox_outputs/results_mider_b2.mat"
    ours, theirs = map(loadmat, paths)
    for name in ("x", "variables", "options"):
        assert ours[name].shape == theirs[name].shape
    for name in ("MI", "MIl", "MIm", "MIs", "H1", "H2", "T", "con_array", "dist", "taumin"):
        assert ours["Output"][name][0, 0].shape == theirs["Output"][name][0, 0].shape
    ours, theirs = (loadmat(path, simplify_cells=True) for path in paths)
    assert ours["options"] == pytest.approx(theirs["options"])
    assert ours["Output"]["MIl"] == pytest.approx(np.sqrt(1 - 4 ** -ours["Output"]["MI"]))


@pytest.mark.parametrize("number", [2, 3])
def test_the_default_keeps_the_links_of_the_reaction_chains(public_data, number):
    data, theirs = benchmark(public_data, number)
    assert pairs(lagwire.mider(data).selected) == toolbox_links(data, theirs)


@pytest.mark.parametrize("kind", ["noise", "constant", "mostly zero", "autocorrelated"])
def test_ten_unrelated_variables_get_one_link_at_most(kind):
    for seed in range(10):
        noise = np.random.default_rng(seed).normal(size=(100, 10))
        values = {
            "noise": noise,
            "constant": np.where(np.arange(10) < 5, 1.0, noise),
            "mostly zero": (noise - 1.6).clip(min=0),
            "autocorrelated": lfilter([1], [1, -0.8], noise, axis=0),
        }[kind]
        assert len(pairs(lagwire.mider(lagwire.TimeSeries(values), max_lag=1).selected)) <= 1


@pytest.mark.parametrize("lengths", [[600], [60] * 5])
@pytest.mark.parametrize("kind", ["walks", "walks with trends", "trends"])
def test_ten_unrelated_variables_that_drift_get_one_link_at_most(kind, lengths):
    for seed in range(5):
        random = np.random.default_rng(seed)
        noise = random.normal(size=(sum(lengths), 10))
        time = np.concatenate([np.linspace(0, 6, length) for length in lengths])
        lines = np.outer(time, random.normal(size=10))
        values = {
            "walks": noise.cumsum(axis=0),
            "walks with trends": noise.cumsum(axis=0) + 20 * lines,
            "trends": noise + lines,
        }[kind]
        data = lagwire.TimeSeries(values, lengths=lengths)
        assert len(pairs(lagwire.mider(data, max_lag=0).selected)) <= 1


@pytest.mark.parametrize(("response", "error"), [(np.negative, 0.4), (np.square, 0.1)])
def test_a_link_between_variables_that_drift_is_kept(response, error):
    random = np.random.default_rng(0)
    values = random.normal(size=(600, 4)).cumsum(axis=0)
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    values[:, 1] = response(values[:, 0])
    values += error * random.normal(size=values.shape)
    values[::17, 1] = np.nan
    network = lagwire.mider(lagwire.TimeSeries(values), max_lag=0)
    assert pairs(network.selected) == {frozenset({"X1", "X2"})}


def test_an_oscillator_keeps_its_links():
    assert len(pairs(lagwire.mider("example:repressilator").selected)) == 3


def test_an_edge_has_its_direction_sign_and_lag(chain):
    network = lagwire.mider(chain)
    edges = network.edges.set_index(["source", "target"])
    assert len(edges) == 12
    assert edges.loc[("drive", "relay"), ["selected", "sign", "lag"]].tolist() == [True, -1, 10]
    assert not edges.loc[("relay", "drive"), "selected"]
    assert frozenset({"relay", "echo"}) in pairs(network.selected)
    assert not any("lone" in pair for pair in pairs(network.selected))
    assert (network.selected["p_value"] <= 0.05).all()


def test_only_regulators_are_sources_even_against_the_transfer_entropy(chain):
    network = lagwire.mider(chain, regulators=["relay"])
    assert set(network.edges["source"]) == {"relay"}
    assert set(network.selected["target"]) == {"drive", "echo"}


def test_equal_transfer_entropies_point_both_ways(chain):
    twins = lagwire.TimeSeries(chain.values[:, [0, 0]])
    assert len(lagwire.mider(twins).selected) == 2


@pytest.mark.parametrize("rounds", [0, 1, 2, 3])
@pytest.mark.parametrize("q", [1, 1.5])
def test_each_round_adds_the_partner_that_lowers_the_entropy_most(chain, rounds, q):
    network = lagwire.mider(chain, rounds=rounds, q=q, max_lag=0)
    picks = network.details["picks"].query("target == 'relay'")
    assert picks["round"].tolist() == list(range(1, rounds + 1))[: len(picks)]
    assert len(picks) == rounds or q != 1
    others = dict(zip(chain.variables, chain.values.T, strict=True))
    target, given = others.pop("relay"), []
    entropy = plain.entropy(*plain.partition([target, target], 600), q=q)
    for pick in picks.itertuples():
        drops = {
            name: plain.drop(column, target, given, 600, q)
            if given
            else plain.information(*plain.partition([column, target], 600), q)
            for name, column in others.items()
        }
        assert pick.partner == max(drops, key=drops.get)
        assert pick.strength == pytest.approx(drops[pick.partner] / entropy)
        given.append(others.pop(pick.partner))


def test_a_fixed_threshold_replaces_the_adaptive_one(chain):
    network = lagwire.mider(chain, threshold=0.5, alpha=1)
    assert pairs(network.selected) == {frozenset({"relay", "echo"})}
    assert network.details["threshold"] == 0.5


def test_the_bias_of_long_series_does_not_shut_out_true_links():
    values = np.random.default_rng(0).normal(size=(20_000, 4))
    values[:, 1] += 0.7 * values[:, 0]
    network = lagwire.mider(lagwire.TimeSeries(values), max_lag=0)
    assert pairs(network.selected) == pairs(network.edges[:1]) == {frozenset({"X1", "X2"})}


@pytest.mark.parametrize("normalisation", ["none", "linfoot", "michaels", "studholme"])
def test_information_at_a_lag_stays_within_series_and_skips_gaps(chain, normalisation):
    values = chain.values.copy()
    values[5::50, 0] = np.nan
    network = lagwire.mider(chain.replace(values=values), normalisation=normalisation, max_lag=3)
    earlier, later = chain.pairs(2)
    x, y = plain.partition([values[earlier, 2], values[later, 0]], 600)
    bits, entropies = plain.information(x, y), (plain.entropy(x), plain.entropy(y))
    expected = {
        "none": bits,
        "linfoot": np.sqrt(1 - np.exp(-2 * bits * np.log(2))),
        "michaels": bits / max(entropies),
        "studholme": sum(entropies) / plain.entropy(x, y),
    }[normalisation]
    curves = network.derive("information", variable="drive")
    assert list(curves) == ["relay", "lone", "echo"]
    assert curves.loc[2, "relay"] == pytest.approx(expected)
    assert network.derive("distance").loc["relay", "drive"] == pytest.approx(np.exp(-expected))


def test_transfer_entropy_is_taken_at_the_best_lag(chain):
    arrays = lagwire.mider(chain).derive("toolbox")
    relay, _, drive, _ = chain.values.T
    earlier, later = chain.pairs(2)
    assert arrays["taumin"][2, 0] == 2
    expected = plain.drop(drive[earlier], relay[later], [relay[earlier]], 600)
    assert arrays["T"][2, 0] == pytest.approx(expected)


def test_the_map_survives_saving_and_puts_the_unrelated_variable_apart(chain, tmp_path):
    network = lagwire.mider(chain)
    network.save(tmp_path / "result.json")
    layout = lagwire.load(tmp_path / "result.json").derive("map")
    pd.testing.assert_frame_equal(layout, network.derive("map"))
    assert tuple(layout.index) == chain.variables
    assert (layout - layout.loc["relay"]).pow(2).sum(axis=1).idxmax() == "lone"


def test_many_variables_with_gaps_keep_their_links_and_map_only_the_linked():
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 1010))
    values[:, 1::200] = values[:, ::200] + 0.1 * values[:, 1::200]
    values[random.random(values.shape) < 0.02] = np.nan
    network = lagwire.mider(lagwire.TimeSeries(values), max_lag=1, rounds=1)
    planted = {frozenset({f"X{i}", f"X{i + 1}"}) for i in range(1, 1010, 200)}
    assert planted <= pairs(network.selected)
    assert set(network.derive("map").index) == set().union(*pairs(network.selected))


def test_lags_too_long_are_dropped_with_a_note(chain):
    network = lagwire.mider(lagwire.TimeSeries(chain.values[:12]))
    assert any("lags over 4" in note for note in network.notes)
    assert network.edges["lag"].max() <= 4


def test_a_constant_regulator_leaves_no_edges(chain):
    data = lagwire.TimeSeries(np.column_stack([np.ones(600), chain.values]))
    assert lagwire.mider(data, regulators=["X1"]).edges.empty
