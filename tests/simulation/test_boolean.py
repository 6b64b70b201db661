import numpy as np
import pytest

from lagwire import InputError, simulation


def follows_rules(result):
    earlier, later = result.data.pairs(1)
    return result.model.step(result.data.values[earlier]) == result.data.values[later]


@pytest.mark.parametrize("variables", [5, 10, 100])
def test_barabasi_albert_has_the_papers_shape(variables):
    result = simulation.barabasi_albert(variables=variables, seed=variables)
    assert result.data.lengths == (variables + 10,)
    assert len(result.truth) == 2 * variables
    assert not (result.truth["source"] == result.truth["target"]).any()
    in_degrees = result.truth["target"].value_counts()
    assert len(in_degrees) == variables
    assert in_degrees.max() <= 9
    assert follows_rules(result).all()


def test_barabasi_albert_grows_hubs():
    truth = simulation.barabasi_albert(variables=1000, points=2).truth
    # Attaching evenly would give the oldest variables about 17 edges.
    assert truth[["source", "target"]].stack().value_counts().max() > 35


def test_and_or_gives_each_variable_its_regulators():
    result = simulation.and_or(variables=8, regulators=3)
    assert set(result.truth["target"].value_counts()) == {3}
    assert set(result.truth["sign"]) == {1, -1}
    assert follows_rules(result).all()


def test_noise_flips_readings_but_leaves_the_runs_alone():
    clean, noisy = (simulation.and_or(noise=noise).data.values for noise in (0, 0.1))
    assert np.mean(clean != noisy) == pytest.approx(0.1, abs=0.015)


def test_asynchronous_steps_change_one_variable_as_its_rule_says():
    model = simulation.and_or(series=1).model
    result = simulation.boolean(model, update="asynchronous")
    earlier, later = result.data.pairs(1)
    changed = result.data.values[earlier] != result.data.values[later]
    assert changed.sum(axis=1).max() == 1
    assert follows_rules(result)[changed].all()


def test_a_knockout_is_a_further_series():
    model = simulation.and_or(series=1).model
    result = simulation.boolean(model, series=2, knockouts=["G3", "G4"])
    assert result.data.series == ("1", "2", "G3_off", "G4_off")
    assert result.knockouts == ("G3_off=G3", "G4_off=G4")
    assert not result.data.to_frame().loc["G3_off", "G3"].any()
    with pytest.raises(InputError, match="no variable 'nope'"):
        simulation.boolean(model, knockouts=["nope"])
