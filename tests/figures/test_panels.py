from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lagwire import BooleanModel, Design, InputError, TimeSeries, figures
from lagwire.core.rules import Not
from tests.figures.looking import texts, wording
from tests.figures.networks import AWKWARD, planted


def test_series_are_drawn_at_their_times_with_their_thresholds():
    network = planted(AWKWARD)
    network.details["thresholds"]["$x_1$"] = 0.25
    figure = figures.series(network, ["$x_1$"])
    _, trace, threshold = figure.axes[0].lines
    second = network.data.to_frame().loc["2", "$x_1$"]
    assert trace.get_xydata().tolist() == second.reset_index().to_numpy().tolist()
    assert list(threshold.get_ydata()) == [0.25, 0.25]
    assert {"$x_1$", "Time (min)"} <= set(texts(figure))


def test_conditions_are_overlaid_with_replicates_as_points():
    network = planted(2, lengths=[5, 5, 5], rules=False)
    design = Design(conditions={"1": "_wt", "2": "_wt", "3": "$ko$"}, inputs=("G1",))
    figure = figures.series(replace(network, data=network.data.replace(design=design)))
    panel, values = figure.axes[0], network.data.values[:, 0].reshape(3, 5)
    assert panel.lines[0].get_ydata() == pytest.approx(values[:2].mean(axis=0))
    assert panel.collections[0].get_offsets()[:, 1].tolist() == values[:2].ravel().tolist()
    assert {"_wt", "$ko$", "G1 (input)"} <= set(texts(figure))


def test_series_say_what_they_leave_out():
    network = planted(30, lengths=[1200], rules=False)
    figure = figures.series(network)
    assert "Of 30 variables, the 12 with the strongest edges. The first 1,000" in wording(figure)
    assert network.selected["source"][0] in texts(figure)


def test_an_unknown_variable_is_refused():
    with pytest.raises(InputError, match="Did you mean 'G1'"):
        figures.series(planted(3), ["G1x"])


def test_predictions_stay_within_a_series_and_skip_gaps():
    states = [[1, 0], [1, 0], [np.nan, 1], [0, 1], [0, 0], [0, 1]]
    network = replace(
        planted(["A", "B"]),
        data=TimeSeries(states, ["A", "B"], lengths=[4, 2]),
        model=BooleanModel({"A": True, "B": Not("A")}),
        details={"thresholds": {"A": 0.5, "B": 0.5}},
    )
    figure = figures.predicted_states(network)
    predicted = figure.axes[1].collections[0].get_array().filled(-1)
    assert predicted.tolist() == [[-1, 1, 1, 1, -1, 1], [-1, 0, 0, -1, -1, 1]]
    assert figure.axes[1].lines[-1].get_xydata().tolist() == [[2, 1], [3, 0], [5, 0]]
    assert "3 of the 6 predictions shown are right" in wording(figure)


def test_predictions_need_rules():
    with pytest.raises(InputError, match="needs Boolean rules"):
        figures.predicted_states(planted(3, rules=False))


def test_precision_is_drawn_in_steps_with_the_default_marked():
    curve = pd.DataFrame({"recall": [0.5, 1.0], "precision": [1.0, 0.25]})
    figure = figures.precision_recall({"_a$b$": curve}, {"_a$b$": (0.5, 0.9)}, chance=0.1)
    line, mark, chance = figure.axes[0].lines
    assert line.get_path().vertices.tolist()[-3:] == [[0.5, 1], [0.5, 0.25], [1, 0.25]]
    assert mark.get_xydata().tolist() == [[0.5, 0.9]]
    assert chance.get_ydata()[0] == 0.1
    assert "_a$b$" in texts(figure)
