from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lagwire import Design, InputError, TimeSeries, figures
from lagwire.figures import relaxation
from lagwire.figures.refit import Refits
from tests.figures.looking import frames, texts, wording
from tests.figures.networks import AWKWARD, planted, with_prior


def driven(scale=1.0):
    """C follows A, two steps later, and B at once."""
    network = planted(["A", "B", "C"], lengths=[30] * 3, rules=False)
    values = np.random.default_rng(0).normal(size=(3, 30, 3))
    values[..., 2] = 5 - 2 * values[:, np.maximum(np.arange(30) - 2, 0), 0] + values[..., 1]
    design = Design(conditions={"1": "wild", "2": "wild", "3": "mutant"})
    data = network.data.replace(values=scale * values.reshape(-1, 3), design=design)
    edges = pd.DataFrame({"source": ["A", "B"], "target": "C", "score": [0.9, 0.8]})
    return replace(network, data=data, edges=edges.assign(selected=True, sign=[-1, 1], lag=[20, 0]))


def test_the_target_is_fitted_with_and_without_the_source():
    network = driven()
    figure = figures.evidence(network)
    _, full, reduced = figure.axes
    _, other, target = network.data.values.reshape(3, 30, 3).T
    alone = np.corrcoef(other[1:].ravel(), target[1:].ravel())[0, 1] ** 2
    assert full.lines[1].get_ydata() == pytest.approx(target[:, 2], abs=1e-4)
    assert full.collections[0].get_offsets()[:, 1].tolist() == target[:, :2].T.ravel().tolist()
    assert full.get_ylim() == reduced.get_ylim()
    shown = {"A inhibits C", "100% explained", f"{alone:.0%} explained", "wild", "Time (min)"}
    assert shown <= set(texts(figure))
    assert "delay 20 min. The fit is linear in A and 1 other regulator" in wording(figure)
    assert "B activates C" in texts(figures.evidence(network, source="B"))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_fit_is_the_same_in_any_unit(scale):
    shares = [
        [fit.explained for fit in Refits(own, own.data).of("A", "C", 20).fits]
        for own in (driven(), driven(scale))
    ]
    assert shares[0] == pytest.approx(shares[1])


def test_a_held_target_and_gaps_are_not_fitted():
    network = driven()
    values = network.data.values.copy()
    values[60:, 2], values[[0, 9], 2], values[30:59, 2] = 0, np.nan, np.nan
    data = network.data.replace(values=values).with_design(knockouts=["mutant=C"])
    full, _ = Refits(network, data).of("A", "C", 20).fits
    assert full.explained == pytest.approx(1)
    assert np.flatnonzero(~np.isnan(full.course)).tolist() == list(range(1, 30))


def test_what_was_assumed_is_drawn_only_on_request():
    network = with_prior()
    assert "TF activates A" in texts(figure := figures.evidence(network))
    assert "TF: activity of its other targets" in texts(figure)
    source, target = network.edges.query("basis == 'assumed'").iloc[0, :2]
    assert "It is not a finding" in wording(figures.evidence(network, source, target))


def test_on_off_data_have_courses_and_no_fits():
    network = planted(["A", "B"], rules=False)
    states = TimeSeries([[1, 0], [1, 1], [0, 1], [np.nan, 0], [1, 1]], ["A", "B"])
    assert "explained" not in wording(figures.evidence(replace(network, data=states)))


@pytest.mark.parametrize(
    ("ends", "message"),
    [({"source": "Ax"}, "Did you mean 'A'"), ({"target": "A"}, "no edge with the target A")],
)
def test_an_edge_that_the_result_lacks_is_refused(ends, message):
    with pytest.raises(InputError, match=message):
        figures.evidence(driven(), **ends)


@pytest.mark.parametrize("draw", [figures.evidence, figures.series])
def test_long_names_and_numbers_stay_on_the_page_and_apart(draw):
    network = planted(AWKWARD, rules=False)
    data = network.data.replace(values=1e-7 * network.data.values - 0.001, series=["W" * 40, "b"])
    figure = draw(replace(network, data=data))
    parts = [*figure.texts, *figure.legends]
    for axes in figure.axes:
        labels = [axes.xaxis.label, axes.yaxis.label, *axes.get_yticklabels()]
        parts += [axes.patch, *(label for label in labels if label.get_text())]
    placed = frames(figure, parts)
    assert all(figure.bbox.count_contains(frame.corners()) == 4 for frame in placed)
    assert all(frame.count_overlaps(placed) == 1 for frame in placed)


def test_the_best_push_is_that_of_a_plain_search():
    generator = np.random.default_rng(0)
    left, kept, scored = generator.normal(size=12), generator.random(12), np.arange(12) % 5 > 0
    tried = []
    for end in range(1, 12):
        shape = np.zeros(12)
        for row in range(1, 12):
            shape[row] = kept[row] * shape[row - 1] + (1 - kept[row]) * (row <= end)
        tried.append(shape * (shape @ (left * scored)) / (shape**2 @ scored))
    best = min(tried, key=lambda push: (left - push) ** 2 @ scored)
    found = relaxation._best_pushes(left[None], scored, kept[None], np.array([[0, 12]]), 1)
    assert found[0] == pytest.approx(best)
