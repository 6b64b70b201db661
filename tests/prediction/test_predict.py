import io

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import InputError, simulation

COLUMNS = ["perturbation", "variable", "baseline", "predicted", "low", "high"]


def cascade(seed, series=4):
    """A raises B by 0.8 a unit in the long run, B lowers C by 1, and D stands apart."""
    values = np.random.default_rng(seed).normal(size=(series, 60, 4)) * [1, 0.2, 0.2, 1]
    for now in range(1, 60):
        a, b, c, _ = values[:, now - 1].T
        values[:, now, :3] += np.array([0.6 * a, 0.5 * b + 0.4 * a, 0.5 * c - 0.5 * b]).T
    return lagwire.TimeSeries(values.reshape(-1, 4) + 20, "ABCD", lengths=[60] * series)


@pytest.fixture(scope="module")
def chain():
    return lagwire.infer(cascade(0))


@pytest.fixture(scope="module")
def genes():
    return lagwire.infer(simulation.kinetics(variables=12, seed=7).data)


def exact_mutants():
    exact = {"noise": 0, "intrinsic_noise": 0, "perturbed": 0, "series": 1}
    names = [f"G{number}" for number in range(1, 13)]
    data = simulation.kinetics(variables=12, seed=7, knockouts=names, **exact).data
    return pd.DataFrame(data.values[data.position_of_row == 20][1:], names, names)


def scored(network):
    table = lagwire.predict(network, screen=True).query("verdict != 'held'")
    true = exact_mutants().stack()[list(zip(table.perturbation, table.variable, strict=True))].array
    skill = 1 - np.square(true - table.predicted).sum() / np.square(true - table.baseline).sum()
    return skill, np.mean((table.low <= true) & (true <= table.high))


def test_a_set_value_passes_down_the_chain(chain):
    table = lagwire.predict(chain, set={"A": 22}).set_index("variable", drop=False)
    assert list(table.columns[:6]) == COLUMNS
    assert table.predicted.tolist() == pytest.approx([22, 21.6, 18.4, 20], abs=0.25)
    assert table.verdict.tolist() == ["held", "rises", "falls", "unknown"]
    assert (table.low["B"] < 21.6 < table.high["B"], table.perturbation["A"]) == (True, "A=22")
    record = table.attrs["record"]
    assert record["model"] < record["nothing changes"]
    assert not any("outside the range" in note for note in table.attrs["notes"])
    assert "outside the range" in lagwire.predict(chain, set=["A=40"]).attrs["notes"][1]


def test_predictions_follow_the_edge_table(chain):
    cut = chain.with_changes(edges=chain.edges.query("source != 'B'"))
    table = lagwire.predict(cut, set={"A": 22})
    assert table.verdict.tolist() == ["held", "rises", "unknown", "unknown"]


def test_without_a_true_zero_a_knock_out_is_the_lowest_reading(chain, genes):
    assert lagwire.predict(chain, knock_out="A").predicted[0] == chain.data.values[:, 0].min()
    table = lagwire.predict(genes, knock_out="G1", knock_down="G2", overexpress="G3")
    assert table.predicted[:2].tolist() == pytest.approx([0, table.baseline[1] / 2])
    assert table.predicted[2] >= genes.data.values[:, 2].max()
    assert table.perturbation[0] == "G1,G2 down,G3 up"


def test_a_screen_is_ranked_by_its_effect_on_the_outputs(chain):
    table = lagwire.predict(chain, screen=True, outputs=["B"])
    assert table.variable.tolist() == ["B"] * 4
    assert table.perturbation[0] == "A"
    assert table.iloc[0].equals(lagwire.predict(chain, knock_out="A").iloc[1])


def test_knock_outs_of_simulated_genes(genes):
    skill, covered = scored(genes)
    assert skill > 0.3
    assert 0.8 < covered < 0.99
    noisy = exact_mutants() + np.random.default_rng(0).normal(0, 0.03, (12, 12))
    steady = noisy.clip(lower=0).rename_axis("knockout").reset_index()
    assert scored(genes.with_changes(data=lagwire.read(genes.data, steady=steady)))[0] > 0.85


def test_an_oscillator_stops_without_one_of_its_repressors():
    table = lagwire.predict(lagwire.infer("example:repressilator"), knock_out="lacI")
    assert table.verdict.tolist() == ["held", "rises", "falls"]
    assert table.predicted.tolist() == pytest.approx([0, 1, 0], abs=0.2)


def test_an_empty_result_says_unknown_with_wide_intervals():
    network = lagwire.infer(np.random.default_rng(0).normal(size=(100, 4)))
    table = lagwire.predict(network, screen=True).query("verdict != 'held'")
    assert set(table.verdict) == {"unknown"}
    assert (table.high - table.low).min() > 1
    assert "most effects are unknown" in table.attrs["notes"][-1]


def test_a_new_course_is_forecast_from_its_start_and_its_input():
    network, new = lagwire.infer(cascade(0), inputs=["A"]), cascade(1, series=1)
    table = lagwire.predict(network, course=new, outputs="B")
    assert table.time.tolist() == new.times.tolist()
    assert np.std(table.predicted - new.values[:, 1]) < 0.5 * new.values[:, 1].std()
    assert 0.8 < np.mean((table.low <= new.values[:, 1]) & (new.values[:, 1] <= table.high)) < 1
    hidden = np.where((np.arange(60) > 0)[:, None] & [False, True, True, True], np.nan, new.values)
    assert table.equals(lagwire.predict(network, course=new.replace(values=hidden), outputs="B"))


def test_a_perturbed_course_starts_as_measured(chain):
    table = lagwire.predict(chain, course="2", set={"A": 23}, outputs=["A", "C"])
    a, c = (table[table.variable == name] for name in "AC")
    assert a.predicted[:3].tolist() == pytest.approx([chain.data.values[60, 0], 23, 23])
    assert (c.predicted - c.baseline).iloc[[1, -1]].tolist() == pytest.approx([0, -2.4], abs=0.5)


def test_zero_one_data_go_through_the_rules():
    generator = np.random.default_rng(0)
    runs = generator.random((30, 4, 3)) < 0.5
    for now in range(1, 4):
        runs[:, now] = np.array([runs[:, now - 1, 0], runs[:, now - 1, 0], ~runs[:, now - 1, 1]]).T
    data = lagwire.TimeSeries(runs.reshape(-1, 3), "ZBC", lengths=[4] * 30)
    network = lagwire.infer(data)
    table = lagwire.predict(network, knock_out="Z")
    assert table.predicted.tolist() == pytest.approx([0, 0, 1], abs=0.05)
    assert table.verdict.tolist() == ["held", "falls", "rises"]
    assert table.attrs["record"]["model"] == 0
    with pytest.raises(InputError, match="0 or 1 for Z"):
        lagwire.predict(network, set={"Z": 2})


def test_the_next_experiment_is_the_one_most_in_doubt(chain):
    doubt = np.where(chain.edges.source == "D", 0.4, chain.edges.score)
    network = chain.with_changes(edges=chain.edges.assign(score=doubt))
    first = lagwire.next_experiments(network).iloc[0]
    assert (first.knock_out, first.open_edges) == ("D", pytest.approx(1.2))
    done = network.with_changes(data=chain.data.with_design(knockouts=["1=D"]))
    assert "D" not in lagwire.next_experiments(done).knock_out.tolist()


def test_the_command(chain, cli, tmp_path):
    chain.save(saved := tmp_path / "result.json")
    done = cli("predict", saved, "--knock-out", "D", "--set", "A=22.5")
    expected = lagwire.predict(chain, knock_out="D", set={"A": 22.5})
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(done.stdout), sep="\t"), expected)
    assert "nothing changes" in done.stderr
    assert cli("predict", saved, "--next-experiments").stdout.startswith("knock_out\tbits")
    cli("predict", saved, "--screen", "-o", tmp_path / "report.html")
    assert '"predictions":{' in (tmp_path / "report.html").read_text("utf-8")
    for words, message in (
        ((), "--knock-out"),
        (("--knock-out", "E"), "no variable 'E'"),
        (("--set", "A"), "such as A=1"),
        (("--set", "A=1", "--knock-out", "A"), "two ways"),
        (("--course", "9"), "no series '9'"),
        (("--next-experiments", "--screen"), "no use for --screen"),
    ):
        done = cli("predict", saved, *words)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_the_figure_has_the_readings_and_both_courses(chain):
    [axes] = lagwire.figures.predicted_courses(chain, ["B"], "2", knock_out=["A"]).axes
    usual, without, readings = (line.get_ydata() for line in axes.lines)
    assert readings.tolist() == chain.data.values[60:120, 1].tolist()
    assert without[-1] < usual[-1] - 1


@pytest.mark.parametrize("measured_in", ["a course", "steady samples"])
def test_noise_in_a_measured_mutant_gives_no_verdicts(measured_in):
    is_course = measured_in == "a course"
    size = {"points": 10, "series": 2} if is_course else {"points": 20, "series": 5}
    data = simulation.linear(variables=200, regulators=0, **size).data
    steady = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 200)), columns=data.variables)
    mutants = {"steady": steady.assign(knockout=data.variables[:10])}
    network = lagwire.infer(data, **{"knockouts": ["2=X1"]} if is_course else mutants)
    assert lagwire.predict(network, knock_out=["X1"])["verdict"].isin(["rises", "falls"]).sum() < 4


def test_unrelated_zero_one_data_give_no_verdicts():
    data = simulation.linear(variables=30, points=20, series=4, regulators=0).data
    table = lagwire.predict(lagwire.infer(data.replace(values=data.values > 0)), screen=True)
    assert set(table["verdict"]) == {"held", "unknown"}
    assert table["baseline"].between(0.3, 0.7).all()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("variables", "error"), [(5, 0.01), (11, 0.01), (16, 0.05)])
def test_zero_one_levels_are_the_attractors_weighed_by_their_basins(variables, error, seed):
    simulated = simulation.and_or(variables=variables, seed=seed)
    network = lagwire.mibni(simulated.data).with_changes(model=simulated.model)
    table = lagwire.predict(network, knock_out="G1")
    for column, held in (("baseline", []), ("predicted", ["G1"])):
        found = lagwire.attractors(simulated.model, knock_out=held)
        exact = sum(attractor.basin * attractor.activity for attractor in found)
        np.testing.assert_allclose(table[column], exact, atol=error)
