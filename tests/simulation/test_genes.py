import numpy as np
import pandas as pd
import pytest

from lagwire import InputError, simulation

CALM = {"perturbed": 0, "intrinsic_noise": 0, "noise": 0}
FORK = pd.DataFrame({"source": "a", "target": ["up", "down"], "sign": [1, -1]})


def test_a_knockout_moves_its_targets_by_their_signs():
    result = simulation.kinetics(FORK, series=1, knockouts=["a"], threshold=0.2, **CALM)
    ends = result.data.to_frame().groupby("series").last()
    change = ends.loc["a_off"] - ends.loc["1"]
    assert ends.loc["a_off", "a"] < 0.001
    assert change["up"] < -0.5 < 0.5 < change["down"]


@pytest.mark.parametrize("seed", range(5))
def test_signs_hold_where_regulators_share_a_gene(seed):
    wiring = pd.DataFrame({"source": list("abcd"), "target": "t", "sign": [1, -1, 1, -1]})
    data, _ = simulation.kinetics(wiring, series=1, knockouts=list("abcd"), seed=seed, **CALM)
    ends = data.to_frame().groupby("series", sort=False).last()["t"].to_numpy()
    assert list(np.sign(ends[0] - ends[1:])) == list(wiring["sign"])


def test_a_perturbation_ends_where_asked():
    options = {**CALM, "perturbed": 1, "series": 1}
    half, held = (simulation.kinetics(FORK, release=r, **options).data.values for r in (0.5, 1))
    assert np.abs(half[10] - half[0]).max() > 0.2
    np.testing.assert_allclose(half[-1], half[0], atol=0.02)
    np.testing.assert_allclose(held[-1], half[10], atol=0.02)


@pytest.mark.parametrize("kind", ["intrinsic_noise", "noise"])
def test_each_noise_stirs_a_steady_state(kind):
    assert simulation.kinetics(FORK, **CALM).data.values.std(axis=0).max() < 0.001
    values = simulation.kinetics(FORK, **{**CALM, kind: 0.5}).data.values
    assert values.std(axis=0).min() > 0.01
    assert values.min() >= 0


def test_random_wiring_has_hubs_and_leaves_no_gene_out():
    data, truth = simulation.kinetics(variables=100, series=1, points=2)
    assert set(truth["target"]) == set(data.variables)
    assert truth["source"].value_counts().max() > 20
    assert not (truth["source"] == truth["target"]).any()


def test_given_wiring_is_kept_and_open_signs_are_drawn():
    wiring = pd.concat([FORK, FORK]).drop(columns="sign")
    truth = simulation.kinetics(wiring, points=2).truth
    assert list(truth["target"]) == ["up", "down"]
    assert set(truth["sign"]) <= {1, -1}
    with pytest.raises(InputError, match="source and target"):
        simulation.kinetics(wiring.drop(columns="source"))
    with pytest.raises(InputError, match="no gene 'b'"):
        simulation.kinetics(FORK, knockouts=["b"])
