import itertools

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import InputError, TimeSeries

PAIRWISE = ["clr", "aracne", "haracne", "mrnet"]
ESTIMATORS = ["gaussian", "bins", "neighbours"]


def selected(network):
    return set(network.selected["source"] + network.selected["target"])


def both_ways(*pairs):
    return {*pairs, *(pair[::-1] for pair in pairs)}


def table(**columns):
    return TimeSeries(np.column_stack(list(columns.values())), columns)


def noise(count, rows=300):
    return np.random.default_rng(0).normal(size=(count, rows))


def matrix_of(**strengths):
    """A symmetric frame from keywords such as `ab=0.5`."""
    names = sorted(set("".join(strengths)), reverse=True)
    frame = pd.DataFrame(0.0, index=names, columns=names)
    for (one, other), strength in strengths.items():
        frame.loc[one, other] = frame.loc[other, one] = strength
    return frame


@pytest.fixture(scope="module")
def chain():
    """a - b - c at equal times, with a negative second step, and three bystanders."""
    a, second, third, *others = noise(6)
    b = a + 0.5 * second
    return table(c=0.5 * third - b, a=a, b=b, **dict(zip("xyz", others, strict=True)))


@pytest.fixture(scope="module")
def delayed():
    """a drives b one step later, and b represses c two steps later."""
    a, second, third, x = noise(4)
    b = np.roll(a, 1) + 0.6 * second
    return table(c=0.6 * third - np.roll(b, 2), a=a, b=b, x=x)


@pytest.mark.parametrize(
    ("call", "method", "options"),
    [
        ("aracne.a(m, 0.05)", "aracne", {"margin": 0.05}),
        ("aracne.m(m, 0.15)", "aracne", {"tolerance": 0.15}),
        ("mrnet(m)", "mrnet", {}),
        ("clr(m)", "clr", {"variant": "parmigene"}),
    ],
)
def test_scores_equal_parmigenes_from_the_same_matrix(rscript, tmp_path, call, method, options):
    # Like parmigene's own estimates, some of these are negative.
    matrix = np.corrcoef(noise(70, 12).cumsum(axis=1)) ** 2 - 0.02
    matrix = np.triu(matrix, 1) + np.triu(matrix, 1).T
    np.savetxt(tmp_path / "m", matrix)
    code = f"m <- as.matrix(read.table('{tmp_path / 'm'}')); cat(sprintf('%.15g', {call}))"
    theirs = np.array(rscript("parmigene", code).split(), dtype=float).reshape(70, 70)
    ours = lagwire.infer(TimeSeries(matrix), method, precomputed=True, **options)
    assert ours.adjacency().to_numpy() == pytest.approx(theirs, abs=1e-9)


def test_clr_combines_z_scores_as_published():
    frame = matrix_of(ab=0.9, ac=0.2, ad=0.1, bc=0.4, bd=0.3, cd=0.5)
    z = ((frame - frame.mean()) / frame.std(ddof=0)).clip(lower=0).to_numpy()
    assert lagwire.clr(frame, precomputed=True).adjacency().to_numpy() == pytest.approx(
        np.hypot(z, z.T)
    )


def test_a_ready_matrix_works_from_the_command_line(cli, tmp_path):
    matrix_of(ab=0.9, bc=0.8, ac=0.3).to_csv(tmp_path / "mi.csv")
    out = tmp_path / "edges.tsv"
    done = cli("infer", tmp_path / "mi.csv", "--method", "aracne", "--precomputed", "-o", out)
    assert done.returncode == 0, done.stderr
    edges = pd.read_csv(out, sep="\t").query("selected")
    assert set(edges["source"] + edges["target"]) == both_ways("ab", "bc")


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (np.eye(4, 3), {"precomputed": True}, "4 rows and 3 variables"),
        (np.tri(3), {"precomputed": True}, "the other way round"),
        (np.where(np.eye(3), 1, np.nan), {"precomputed": True}, "no gaps"),
        (np.eye(3), {"precomputed": True, "lag": 1}, "no time in it"),
        (np.eye(3), {}, "3 samples at lag 0"),
        (np.eye(9), {"lag": 7}, "a shorter lag"),
    ],
)
def test_unusable_input_is_refused(values, options, message):
    with pytest.raises(InputError, match=message):
        lagwire.aracne(TimeSeries(values), **options)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("method", PAIRWISE)
def test_samples_need_no_time_order(chain, method, estimator):
    samples = TimeSeries(chain.values[::-1], chain.variables, lengths=[1] * 300)
    network = lagwire.infer(samples, method, estimator=estimator)
    assert both_ways("ab", "bc") <= selected(network) <= both_ways("ab", "bc", "ac")
    assert "ac" not in selected(network) or method == "clr"
    assert network.adjacency("sign").loc["b", ["a", "c"]].tolist() == [1, -1]
    scores = network.adjacency().to_numpy()
    assert np.array_equal(scores, scores.T)
    assert not network.directed
    in_order = lagwire.infer(chain, method, estimator=estimator)
    assert scores == pytest.approx(in_order.adjacency().to_numpy())


@pytest.mark.parametrize("method", PAIRWISE)
def test_a_lag_gives_direction(delayed, method):
    network = lagwire.infer(delayed, method, lag=2)
    assert selected(network) == {"bc"}
    assert network.directed
    assert network.edges.loc[0, ["sign", "lag"]].tolist() == [-1, 2]


@pytest.mark.parametrize("estimator", ["bins", "neighbours"])
def test_a_parabola_is_seen_without_correlation(estimator):
    a, error, x = noise(3)
    network = lagwire.aracne(table(a=a, b=a**2 + 0.2 * error, x=x), estimator=estimator)
    assert selected(network) == both_ways("ab")


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_coinciding_spikes_and_tiny_overlaps_are_not_selected(estimator):
    spike, (c, d) = np.eye(40)[7], noise(2, 40)
    c[21:], d[:19] = np.nan, np.nan
    network = lagwire.aracne(table(a=spike, b=spike, c=c, d=d), estimator=estimator)
    assert not selected(network)
    assert network.adjacency("information").loc["c", "d"] == 0


def test_tiles_and_chunks_assemble_the_whole_matrix():
    values = noise(30, 530)
    found = lagwire.aracne(TimeSeries(values)).adjacency("information").to_numpy()
    squares = np.corrcoef(values.T) ** 2 * (1 - np.eye(530))
    assert np.allclose(found, -np.log2(1 - squares) / 2)


@pytest.mark.parametrize("method", ["aracne", "haracne", "mrnet"])
def test_only_a_regulator_explains_a_pair_away(method):
    frame = matrix_of(ab=0.9, bc=0.8, ac=0.6)
    assert "ac" not in selected(lagwire.infer(frame, method, precomputed=True))
    assert selected(lagwire.infer(frame, method, precomputed=True, regulators=["a"])) == {
        "ab",
        "ac",
    }


@pytest.mark.parametrize(("order", "chords"), [(1, ["ad", "ae"]), (2, ["ae"]), (3, [])])
def test_haracne_follows_paths_up_to_its_order(order, chords):
    path = {"ab": 0.9, "bc": 0.9, "cd": 0.9, "de": 0.9}
    network = lagwire.haracne(matrix_of(**path, ad=0.5, ae=0.5), precomputed=True, order=order)
    assert selected(network) == both_ways(*path, *chords)


@pytest.mark.parametrize("method", ["tdaracne", "cmc"])
def test_lagged_methods_find_each_edge_at_its_own_lag(delayed, method):
    network = lagwire.infer(delayed, method)
    found = network.selected.sort_values("source")[["source", "target", "sign", "lag"]]
    assert found.to_numpy().tolist() == [["a", "b", 1, 1], ["b", "c", -1, 2]]


def test_tdaracne_can_require_the_source_to_change_first():
    a, error = 0.01 * noise(2)
    b = np.roll(a, 1) + 0.3 * error
    data = table(a=a + 1 + (np.arange(300) == 299), b=b + 0.01)
    assert selected(lagwire.tdaracne(data)) == {"ab"}
    rule = {"fold_change": 1.2, "scale": "linear"}
    assert not selected(lagwire.tdaracne(data, **rule))
    assert selected(lagwire.tdaracne(table(a=a + 0.01, b=b + 1), **rule)) == {"ab"}


@pytest.mark.parametrize(("moves", "edges"), [(0.3, {"ab"}), (0.01, set())])
def test_a_fold_change_is_the_same_on_logarithms(moves, edges):
    a, error = noise(2)
    a[:2] = 0, 3
    a, b = moves * a, 0.3 * (np.roll(a, 1) + 0.3 * error)
    # As ratios, the logarithms of `a` would never change near 12, and always near 0.
    for data, scale in [
        (table(a=2 ** (a + 12), b=2 ** (b + 12)), "auto"),
        (lagwire.prepare(table(a=2 ** (a + 12), b=2 ** (b + 12)), log=True), "auto"),
        (table(a=a + 12, b=b + 12), "log2"),
        (table(a=a, b=b + 12), "auto"),
    ]:
        assert selected(lagwire.tdaracne(data, fold_change=1.2, scale=scale)) == edges


def test_cmc_maps_the_strongest_lagged_correlation(delayed):
    c, _, b, _ = delayed.values.T
    expected = np.sqrt(2 * (1 - abs(np.corrcoef(b[:-2], c[2:])[0, 1])))
    network = lagwire.cmc(delayed)
    assert network.derive("distance").loc["c", "b"] == pytest.approx(expected)
    assert network.derive("map").shape == (4, 2)


def test_emc_joins_by_miders_distance(delayed):
    network = lagwire.emc(delayed)
    assert selected(network) == both_ways("ab", "bc")
    distances = lagwire.mider(delayed).derive("distance")
    assert network.adjacency("distance").to_numpy() == pytest.approx(distances.to_numpy())
    pd.testing.assert_frame_equal(network.derive("distance"), distances)
    assert network.adjacency("lag").loc["c", "b"] == network.adjacency("lag").loc["b", "c"] == 2


@pytest.mark.parametrize("max_order", [0, 1, 2, 3])
def test_pcacmi_equals_the_plain_algorithm(max_order):
    values = noise(80, 8).cumsum(axis=1) + noise(8, 80).T
    covariance = np.cov(values.T)

    def bits(one, other, given):
        members = [one, other, *given]
        precision = np.linalg.inv(covariance[np.ix_(members, members)])
        return -np.log2(1 - precision[0, 1] ** 2 / precision[0, 0] / precision[1, 1]) / 2

    expected = np.where(np.eye(8), 0, np.inf)
    for order in range(max_order + 1):
        linked = expected > 0.043
        for one, other in np.argwhere(linked):
            subsets = itertools.combinations(np.flatnonzero(linked[one] & linked[other]), order)
            most = max((bits(one, other, given) for given in subsets), default=np.inf)
            expected[one, other] = min(expected[one, other], most)
    network = lagwire.pcacmi(TimeSeries(values), max_order=max_order, alpha=1)
    assert network.adjacency().to_numpy() == pytest.approx(expected)
    assert np.array_equal(network.adjacency("selected"), expected > 0.043)


def test_mi3_finds_two_regulators_that_only_act_together():
    a, b, error, x, y = noise(5)
    network = lagwire.mi3(table(a=a, b=b, t=np.roll(a * b, 1) + 0.1 * error, x=x, y=y), lag=1)
    assert selected(network) == {"at", "bt"}
    best = network.edges[:2]
    assert best["mi3"].tolist() == pytest.approx([best["score"].sum()] * 2)


@pytest.mark.parametrize(
    ("method", "shape", "options"),
    [("mi3", (200, 4000), {}), ("pcacmi", (20, 400), {"threshold": 0})],
)
def test_a_search_of_hours_is_refused(method, shape, options):
    options = {"max_order": 6, **options} if method == "pcacmi" else options
    with pytest.raises(InputError, match="`force=True`"):
        lagwire.infer(TimeSeries(noise(*shape)), method, jobs=1, **options)


def test_a_copy_of_a_variable_does_not_cost_it_its_links_in_pcacmi():
    a, error = noise(2)
    assert selected(lagwire.pcacmi(table(a=a, b=a, c=a + error))) == both_ways("ab", "ac", "bc")
