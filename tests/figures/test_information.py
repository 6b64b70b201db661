"""MIDER's figures, and the attractors."""

from dataclasses import replace

import numpy as np
import pytest

import lagwire
from lagwire import BooleanModel, InputError, TimeSeries, figures
from lagwire.core.rules import And, Not
from lagwire.figures.words import shortened
from tests.figures.looking import assert_legible, texts, wording
from tests.figures.networks import AWKWARD, planted


@pytest.fixture(scope="module")
def mider():
    """The second variable follows the first by two steps; the last three are all but equal."""
    generator = np.random.default_rng(0)
    values = generator.normal(size=(300, len(AWKWARD)))
    values[2:, 1] = values[:-2, 0] + 0.1 * values[2:, 1]
    values[:, -2:] = values[:, [-3]] + values[:, -2:] * [0, 0.2]
    return lagwire.mider(TimeSeries(values, AWKWARD), max_lag=4)


def test_the_map_keeps_its_distances_and_its_labels_apart(mider):
    figure = figures.distance_map(mider)
    assert_legible(figure)
    assert {shortened(name) for name in AWKWARD} <= set(texts(figure))
    dots = figure.axes[0].lines[1].get_xydata()
    places = mider.derive("map").to_numpy()
    assert dots / np.ptp(dots) == pytest.approx(places / np.ptp(places))


def test_arrows_are_as_wide_as_the_entropy_reduction(mider):
    edges = mider.edges[:2].assign(strength=[0.8, 0.2], score=0.1, selected=True)
    patches = figures.distance_map(replace(mider, edges=edges)).axes[0].patches
    weak, strong = [patch.get_linewidth() for patch in patches if not patch.get_fill()][:2]
    assert strong == pytest.approx(4 * weak)


def test_the_heat_map_peaks_at_the_planted_lag(mider):
    figure = figures.information_heatmap(mider, AWKWARD[0])
    assert figure.axes[0].get_yticklabels()[0].get_text() == AWKWARD[1]
    assert figure.axes[0].collections[0].get_array()[0].argmax() == 2


@pytest.mark.parametrize("draw", ["information_heatmap", "information_surface"])
def test_a_single_lag_and_partner_still_draw(mider, draw):
    pair = lagwire.emc(mider.data.select(AWKWARD[2:4]), max_lag=0)
    drawn = texts(getattr(figures, draw)(pair, "$x_1$"))
    assert {"Mutual information with $x_1$", AWKWARD[2]} <= set(drawn)


def test_other_methods_are_pointed_to_mider():
    with pytest.raises(InputError, match="`method=` to mider"):
        figures.distance_map(planted(3))


def test_attractors_show_their_states_and_basins():
    # While B is on, A blinks; otherwise it stays off.
    model = BooleanModel({"$A$": And((Not("$A$"), "B")), "B": "B"})
    figure = figures.attractors(model)
    drawn = sorted(axes.collections[0].get_array().tolist() for axes in figure.axes)
    assert drawn == [[[0], [0]], [[0, 1], [1, 1]]]
    assert {"Attractors", "Fixed point", "Cycle of 2", "basin 50%", "$A$"} <= set(texts(figure))


def test_a_partial_search_says_so():
    model = BooleanModel({f"G{number}": f"G{number}" for number in range(40)})
    figure = figures.attractors(lagwire.attractors(model, max_attractors=10))
    assert "Attractors, from a partial search" in texts(figure)
    assert "Of 40 variables, the 30 that vary most" in wording(figure)
