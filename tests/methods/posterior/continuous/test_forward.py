from dataclasses import replace

import numpy as np
import pytest

import lagwire
from lagwire import InputError, TimeSeries, simulation
from lagwire.methods.posterior.continuous.basis import Expansion
from lagwire.methods.posterior.continuous.course import Course
from lagwire.methods.posterior.continuous.prepared import prepare
from lagwire.methods.posterior.settings import Settings


def median_course(network, series):
    return network.derive("course", series=series).groupby("time").median().to_numpy()


def test_a_course_gives_the_columns_that_the_model_was_fitted_on():
    rng = np.random.default_rng(0)
    data = TimeSeries(rng.normal(size=(30, 2)), times=rng.uniform(0.3, 2, 30).cumsum())
    prepared = prepare(data, 3, Settings())
    expansion = Expansion(prepared.bases, prepared.standard, np.arange(2), prepared.elapsed)
    model = replace(lagwire.infer(data).fit, scaling=expansion.scaling)
    course = Course(model, prepared.standard[0].astype(float), prepared.elapsed, 0)
    variables, bases = np.indices(expansion.columns.shape[:2]).reshape(2, -1)
    for row in range(1, 30):
        course.advance()
        course.levels[row] = prepared.standard[row]
        response = course.response(0 * variables, variables, bases)
        np.testing.assert_allclose(response, expansion.columns[..., row].ravel(), atol=1e-4)


def test_the_model_follows_its_inputs_in_the_data_s_units():
    """B follows the product of two delayed inputs, and C follows B."""
    rng = np.random.default_rng(0)
    clean = rng.normal(size=(300, 4))
    clean[:2, 2:] = 0
    for t in range(2, 300):
        clean[t, 2] = 0.5 * clean[t - 1, 2] + (1 + clean[t - 2, 0]) * (1 + clean[t - 1, 1])
        clean[t, 3] = -clean[t - 1, 2]
    values = 50 + 7 * (clean + rng.normal(0, 0.05, clean.shape))
    network = lagwire.infer(TimeSeries(values, ["U", "V", "B", "C"]), inputs=["U", "V"])
    error = median_course(network, "1") - (50 + 7 * clean)
    assert (error.std(axis=0) < 0.3 * values.std(axis=0)).all()


def test_free_courses_retrace_simulated_genes_and_survive_saving(tmp_path):
    data = simulation.kinetics(variables=8, noise=0.3, knockouts=["G1"], seed=1).data
    network = lagwire.infer(data, knockouts=["G1_off=G1"])
    courses = np.vstack([median_course(network, series) for series in data.series])
    starts = data.values[data.position_of_row == 0][data.series_of_row]
    assert np.square(courses - data.values).sum() < 0.25 * np.square(starts - data.values).sum()
    np.testing.assert_allclose(courses[-21:, 0], data.values[:, 0].min(), atol=1e-6)
    network.save(tmp_path / "saved.json")
    assert lagwire.load(tmp_path / "saved.json").derive("course").equals(network.derive("course"))


def test_a_course_needs_a_continuous_fit_and_a_known_series():
    with pytest.raises(InputError, match="no continuous model"):
        lagwire.infer("example:fission_yeast_trajectory").derive("course")
    with pytest.raises(InputError, match="no series"):
        lagwire.infer(np.eye(5) * 2).derive("course", series="other")
