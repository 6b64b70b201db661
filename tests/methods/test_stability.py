from dataclasses import replace

import numpy as np
import pytest

import lagwire
from lagwire import InputError, TimeSeries, simulation
from lagwire.engine import budget
from lagwire.methods.stability import some_blocks, some_series


def numbered(*lengths):
    return TimeSeries(np.arange(sum(lengths), dtype=float)[:, None], lengths=lengths)


def test_drawn_series_are_whole():
    data = numbered(*[4] * 6)
    part = some_series(data, 0.5, np.random.default_rng(0))
    assert part.lengths == (4, 4, 4)
    assert part.values[::4, 0].tolist() == [4 * (int(name) - 1) for name in part.series]
    seen = part.values[~np.isnan(part.values)]
    assert len(set(seen)) == len(seen) == 12


def test_blocks_give_each_row_the_same_chance():
    data, generator = numbered(10, 20), np.random.default_rng(0)
    seen = np.array([~np.isnan(some_blocks(data, 0.5, generator).values[:, 0]) for _ in range(500)])
    assert set(seen.sum(axis=1)) == {15}
    np.testing.assert_allclose(seen.mean(axis=0), 0.5, atol=0.08)


@pytest.mark.parametrize(("by", "drawn"), [(None, "series"), ("blocks", "blocks")])
def test_true_edges_are_stable_and_those_fitted_to_noise_are_not(by, drawn):
    data, truth = simulation.and_or(variables=12, series=60, noise=0.02)
    noise = np.random.default_rng(0).integers(2, size=(len(data.values), 4))
    data = data.replace(values=np.c_[data.values, noise], variables=[*data.variables, *"wxyz"])
    network = lagwire.bestfit(data, max_regulators=2)
    stable = lagwire.stability(network, resamples=12, by=by)
    assert stable.details["stability"]["by"] == drawn
    assert stable.edges.drop(columns="stability").equals(network.edges)
    assert stable.edges.merge(truth[["source", "target"]])["stability"].mean() > 0.85
    assert stable.selected.query("target in ['w', 'x', 'y', 'z']")["stability"].mean() < 0.5


def test_the_result_is_repeatable_and_survives_saving(tmp_path):
    network = lagwire.clr(simulation.linear(variables=5, points=60).data)
    network.save(tmp_path / "net.json")
    first = lagwire.stability(network, resamples=4, jobs=1)
    assert first.details["stability"]["by"] == "blocks"
    assert lagwire.stability(lagwire.load(tmp_path / "net.json"), resamples=4).edges.equals(
        first.edges
    )
    with pytest.raises(InputError, match="only one series"):
        lagwire.stability(network, by="series")
    with pytest.raises(InputError, match="from 1 to 100000"):
        lagwire.stability(network, resamples=0)


def test_options_that_name_series_still_work():
    result = simulation.kinetics(variables=4, series=5, knockouts=["G1", "G2"])
    network = lagwire.infer(result.data, knockouts=result.knockouts)
    assert lagwire.stability(network, resamples=3).edges["stability"].between(0, 1).all()


def test_a_ready_matrix_is_not_resampled():
    matrix = TimeSeries([[0, 1, 2], [1, 0, 3], [2, 3, 0]])
    with pytest.raises(InputError, match="cannot be resampled"):
        lagwire.stability(lagwire.aracne(matrix, precomputed=True))


def test_the_reruns_are_estimated_together_and_once(monkeypatch, caplog):
    network = lagwire.clr(simulation.linear(variables=5, points=60).data)
    monkeypatch.setattr(budget, "_SECONDS_PER_RUN", 1000)
    with pytest.raises(InputError, match=r"^This would take about 67 minutes.*fewer resamples"):
        lagwire.stability(network, resamples=4)
    caplog.set_level("INFO", "lagwire")
    caplog.clear()
    lagwire.stability(network, resamples=4, force=True)
    assert [line for line in caplog.messages if "take" in line] == [
        "This will take about 67 minutes and 0.1 GiB of memory."
    ]


@pytest.mark.parametrize(("resamples", "advice"), [(2000, "fewer resamples"), (10**12, "1 to ")])
def test_thousands_of_reruns_of_a_large_job_are_refused(resamples, advice):
    small = lagwire.mider(simulation.linear(variables=5, points=60).data)
    large = TimeSeries(np.random.default_rng(0).random((200, 5000)))
    with pytest.raises(InputError, match=advice):
        lagwire.stability(replace(small, data=large), resamples=resamples, jobs=2)


@pytest.mark.parametrize(("courses", "drawn", "left"), [(1, "blocks", 1), (6, "series", 3)])
def test_steady_samples_are_drawn_apart_from_the_courses(courses, drawn, left):
    data = simulation.linear(variables=4, points=60, series=courses).data
    steady = data.to_frame()[:400].sample(400, replace=True, random_state=0).reset_index(drop=True)
    network = lagwire.infer(data, steady=steady)
    assert lagwire.stability(network, resamples=3).details.stability["by"] == drawn
    for seed in range(10):
        some = some_series if drawn == "series" else some_blocks
        part = some(network.data, 0.5, np.random.default_rng(seed))
        assert sorted(part.lengths) == [1] * 200 + [60] * left
