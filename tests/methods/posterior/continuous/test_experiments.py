"""The usual experiment: replicates, batches, mutants, counts and a bad sample."""

import numpy as np
import pandas as pd
import pytest

import lagwire
from lagwire import Design, InputError, TimeSeries

NAMES = [f"G{number}" for number in range(10)]
TRUE = {(f"G{number}", f"G{number + 1}") for number in range(0, 10, 2)}


def cultures(rng, series=4, points=20, weight=0.0):
    """Series x points x genes. With a weight, each even gene drives the next."""
    values = rng.normal(size=(series, points, 10))
    for point in range(1, points):
        values[:, point] += 0.6 * values[:, point - 1]
        values[:, point, 1::2] += weight * values[:, point - 1, ::2]
    return 20 + values


def stacked(values, names=NAMES, **more):
    lengths = [values.shape[1]] * len(values)
    return TimeSeries(values.reshape(-1, values.shape[2]), names, lengths=lengths, **more)


def edges(network):
    return set(zip(network.findings["source"], network.findings["target"], strict=True))


def noted(network, words):
    return any(words in note for note in (*network.notes, *network.data.notes))


@pytest.mark.parametrize("series", [1, 4])
def test_wells_of_one_culture_count_once(series):
    rng = np.random.default_rng(0)
    wells = cultures(rng, series, 80 // series).repeat(3, axis=0)
    network = lagwire.infer(stacked(wells + rng.normal(0, 0.1, wells.shape)))
    assert not edges(network)
    assert noted(network, "repeat one another")
    assert network.details["validation"]["design_effect"] == pytest.approx(3, abs=0.3)


def test_wells_of_one_culture_keep_its_edges():
    rng = np.random.default_rng(0)
    wells = cultures(rng, 1, 80, weight=1).repeat(3, axis=0)
    assert edges(lagwire.infer(stacked(wells + rng.normal(0, 0.3, wells.shape)))) == TRUE


def test_each_subject_may_have_its_own_baselines():
    rng = np.random.default_rng(1)
    values = cultures(rng, weight=1) + rng.normal(0, 6, (4, 1, 10))
    network = lagwire.infer(stacked(values))
    assert edges(network) == TRUE
    assert noted(network, "own baselines")


def test_trends_that_differ_among_series_are_no_edges():
    rng = np.random.default_rng(1)
    slopes = np.linspace(0, 5, 20)[:, None] * rng.normal(size=(5, 1, 60))
    assert not edges(lagwire.infer(stacked(slopes + rng.normal(0, 0.5, slopes.shape), None)))


@pytest.mark.parametrize(
    ("cells", "factor", "named"),
    [
        ((1, 10), 0, "the whole sample at time 10 of series 2"),
        ((2, 0), 0, "the whole sample at time 0 of series 3"),
        (([0, 1, 2], [5, 7, 9], [0, 2, 4]), 10, "G2 at time 7 of series 2"),
    ],
)
def test_a_wild_sample_or_cell_is_named_and_loses_its_influence(
    cli, tmp_path, cells, factor, named
):
    values = cultures(np.random.default_rng(2), weight=1) + 40
    values[cells] *= factor
    network = lagwire.infer(stacked(values))
    assert edges(network) == TRUE
    assert noted(network, named)
    network.data.to_frame().to_csv(tmp_path / "data.csv")
    assert named in cli("inspect", tmp_path / "data.csv").stdout


def test_two_coinciding_events_are_no_edge():
    values = np.zeros((150, 10))
    values[np.random.default_rng(0).integers(150, size=(3, 10)), range(10)] = [[3], [4], [5]]
    values[:, :2] = 0
    values[[20, 70, 110], 0], values[[21, 71, 130], 1] = [5, 4, 1], [5, 4, 1]
    assert lagwire.infer(TimeSeries(values)).edges["score"].max() < 0.5


def test_a_passenger_does_not_stand_in_for_what_every_series_does():
    rng = np.random.default_rng(0)
    values, pulse = rng.normal(0, 0.4, (4, 40, 16)), np.append([5, 8, 3], np.zeros(37))
    drive = pulse[:, None] * rng.uniform(0.2, 0.5, 16) * rng.choice([-1, 1], 16)
    for point in range(1, 40):
        values[:, point] += 0.7 * values[:, point - 1] + drive[point - 1]
    values[..., 0] = pulse * rng.uniform(0.9, 1.1, (4, 1))
    assert not edges(lagwire.infer(stacked(values, None)))
    # Named as an input, it keeps what it explains.
    assert len(edges(lagwire.infer(stacked(values, None), inputs=["X1"]))) >= 14


def test_replicates_of_a_smooth_response_are_no_copies():
    rng, time = np.random.default_rng(1), np.arange(12)[:, None]
    pulses = 2 * np.exp(-((time - rng.uniform(2, 9, 60)) ** 2) / (2 * rng.uniform(1, 2.5, 60) ** 2))
    data = stacked(8 + pulses + rng.normal(0, 0.15, (3, 12, 60)), None)
    assert lagwire.infer(data).selected.empty


def test_interpolated_points_add_no_evidence():
    times = np.tile([0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 12, 24, 48], 4)
    for seed in range(3):
        data = stacked(cultures(np.random.default_rng(seed), points=12), times=times)
        network = lagwire.infer(data, resample="auto")
        assert not edges(network)
        assert noted(network, "independent time steps")


def test_tight_replicates_count_for_more_than_scattered_ones():
    rng = np.random.default_rng(3)
    clean = cultures(rng, points=15, weight=0.8).reshape(60, 10)
    spread = np.where(rng.random(clean.shape) < 0.25, 6.0, 0.2)
    values = clean + spread * rng.normal(size=clean.shape) / np.sqrt(6)
    design = Design(replicates=np.full(clean.shape, 6), spread=spread)
    with_spread, without = (
        lagwire.infer(TimeSeries(values, NAMES, lengths=[15] * 4, design=each)).adjacency()
        for each in (design, None)
    )
    assert sum(with_spread.loc[pair] - without.loc[pair] for pair in TRUE) > 0.2


def deletion(own_baselines=False, own_noise=0.1):
    """Five genes rise 30-fold, in the wild type only. The regulator's own mRNA is flat."""
    rng, times = np.random.default_rng(0), np.array([0, 20, 30, 45, 60, 90, 120, 150, 180, 240])
    values = 8 + rng.normal(0, 0.1, (6, 10, 30)) * np.append(own_noise / 0.1, np.ones(29))
    values[:3, :, 1:6] += 5 * (1 - np.exp(-times / 40))[:, None]
    values[..., 1:] += own_baselines * rng.normal(0, 4, (6, 1, 29))
    frame = stacked(values, ["TF", *(f"T{n}" for n in range(1, 30))], times=np.tile(times, 6))
    frame = frame.to_frame().reset_index().drop(columns="series")
    return frame.assign(
        strain=np.repeat(["wt", "ko"], 30), replicate=np.tile(np.repeat([1, 2, 3], 10), 2)
    )


@pytest.mark.parametrize(
    ("faults", "options"),
    [
        ({}, {}),
        ({"own_noise": 0}, {}),
        ({}, {"replicates": "separate"}),
        ({"own_baselines": True}, {"replicates": "separate"}),
    ],
)
def test_what_differs_in_a_mutant_speaks_for_the_deleted_gene(faults, options):
    network = lagwire.infer(deletion(**faults), knockouts={"ko": "TF"}, **options)
    found = network.selected
    assert set(found["source"] + found["target"]) == {f"TFT{number}" for number in range(1, 6)}
    assert (found["sign"] == 1).all()
    assert noted(network, "cannot tell such a target")


def test_a_column_may_name_the_knock_outs():
    frame = deletion()
    data = lagwire.read(frame.assign(knockout=frame.pop("strain").map({"ko": "TF", "wt": ""})))
    assert data.series == ("wild type", "TF")
    assert data.design.perturbations == (lagwire.Perturbation("TF", "TF"),)


def test_the_verdict_gives_a_next_step_that_was_not_taken_yet():
    data = stacked(cultures(np.random.default_rng(0), 1, 10))
    assert "`regulators=`" in lagwire.infer(data).notes[-1]
    notes = " ".join(lagwire.infer(data, regulators=NAMES[:3]).notes)
    assert "Add time points" in notes
    assert "`regulators=`" not in notes


def steady_samples():
    """A drives B, which drives C. Each gene is knocked out in turn."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(20, 1, (11, 10)), columns=NAMES)
    table.loc[1, ["G1", "G2"]] -= 15
    table.loc[2, "G2"] -= 15
    for gene, name in enumerate(NAMES):
        table.loc[gene + 1, name] = 0
    return (
        table.assign(knockout=["", *NAMES])
        .set_axis([f"s{n}" for n in range(11)])
        .rename_axis("sample")
    )


def test_paths_explain_the_indirect_effects_of_steady_knock_outs():
    network = lagwire.infer(stacked(cultures(np.random.default_rng(0))), steady=steady_samples())
    assert edges(network) == {("G0", "G1"), ("G1", "G2")}


@pytest.mark.parametrize("layout", ["rows", "columns", "long", "sheet"])
def test_steady_samples_are_read_in_any_layout(tmp_path, layout):
    table, data, more = steady_samples(), stacked(cultures(np.random.default_rng(0))), {}
    expected = lagwire.read(data, steady=table)
    if layout == "sheet":
        more["samples"] = table[["knockout"]].reset_index()
        table = table.drop(columns="knockout")
    if layout == "long":
        table = table.reset_index().melt(["sample", "knockout"]).set_index("sample")
    (table.T if layout in ("columns", "sheet") else table).to_csv(tmp_path / "steady.csv")
    found = lagwire.read(data, steady=tmp_path / "steady.csv", **more)
    np.testing.assert_allclose(found.values, expected.values)
    assert found.lengths == (20,) * 4 + (1,) * 11
    assert found.design.perturbations == expected.design.perturbations
    assert found.design.perturbations[1] == lagwire.Perturbation("s2", "G1")


def test_rows_of_units_and_totals_are_no_steady_samples(tmp_path):
    (path := tmp_path / "steady.csv").write_text(
        "sample,X1,X2\n,,\nblank,NA,NA\na,1,2\nb,2,5\nc,4,1\nTotal,7,8\n"
    )
    assert lagwire.read(np.eye(3), steady=path).series == ("1", "a", "b", "c")


def test_steady_samples_of_other_variables_are_refused():
    with pytest.raises(InputError, match="names none of the variables"):
        lagwire.read(np.eye(3), steady=steady_samples())
