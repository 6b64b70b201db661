import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon

from lagwire import InputError, figures
from lagwire.figures.words import shortened
from tests.figures.looking import assert_legible, frames, texts, wording
from tests.figures.networks import AWKWARD, planted, with_prior

ROOT = Path(__file__).parents[2]


def tips(figure):
    return [patch for patch in figure.axes[0].patches if isinstance(patch, Polygon)]


def test_awkward_names_stay_text_inside_their_boxes():
    figure = figures.network(planted(AWKWARD))
    assert {shortened(name) for name in AWKWARD} <= set(texts(figure))
    boxes = [patch for patch in figure.axes[0].patches if isinstance(patch, FancyBboxPatch)]
    names = figure.axes[0].texts[-len(AWKWARD) :]
    for box, name in zip(frames(figure, boxes), frames(figure, names), strict=True):
        assert box.x0 < name.x0 < name.x1 < box.x1


def test_arrows_activate_and_bars_inhibit():
    network = planted(12)
    corners = [len(tip.get_xy()) - 1 for tip in tips(figures.network(network))]
    signs = network.selected["sign"]
    # One more of each is in the key.
    assert (corners.count(3), corners.count(4)) == ((signs > 0).sum() + 1, (signs < 0).sum() + 1)


def test_a_large_network_shows_its_strongest_part_and_says_so():
    network = planted(400)
    figure = figures.network(network, most_variables=50)
    assert_legible(figure)
    assert f"of {len(network.selected)} edges" in wording(figure)
    assert network.selected["target"][0] in texts(figure)
    assert len(set(texts(figure)) & set(network.variables)) in (49, 50)


@pytest.mark.parametrize("variables", [1, 5, 200])
def test_an_empty_network_says_why(variables):
    network = planted(variables)
    empty = replace(network, edges=network.edges.assign(selected=False), notes=("Too few points.",))
    figure = figures.network(empty)
    assert_legible(figure)
    assert {"0 edges selected by posterior", "Too few points."} <= set(texts(figure))


def test_each_kind_of_edge_and_of_variable_has_its_own_look():
    figure = figures.network(with_prior())
    assert "2 edges selected by posterior, 1 assumed, and 1 pair" in wording(figure)
    key = {"new", "in the prior", "assumed, not found", "direction unknown", "input"}
    assert key | {"not measured"} <= set(texts(figure))
    patches = figure.axes[0].patches
    lines = [patch for patch in patches if isinstance(patch, PathPatch)][:5]
    assert len({(str(line.get_linestyle()), line.get_edgecolor()) for line in lines}) == 5
    boxes = [patch for patch in patches if isinstance(patch, FancyBboxPatch)][-5:]
    assert len({box.get_facecolor() for box in boxes}) == 3


def test_pairs_without_direction_are_drawn_and_counted_once():
    network = planted(12, method="clr", directed=False)
    assert f"{len(network.selected) // 2} edges selected by clr" in texts(figures.network(network))


@pytest.mark.parametrize(
    ("ending", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")]
)
def test_files_are_the_same_on_every_run(tmp_path, ending, start):
    network, first, second = planted(AWKWARD), tmp_path / f"a.{ending}", tmp_path / f"b.{ending}"
    before = dict(matplotlib.rcParams.copy())
    network.save(first)
    network.save(second)
    assert first.read_bytes().startswith(start)
    assert first.read_bytes() == second.read_bytes()
    assert dict(matplotlib.rcParams.copy()) == before


def test_the_report_needs_no_matplotlib_and_figures_no_pyplot(tmp_path):
    code = """if True:
        import sys
        from tests.figures.networks import planted
        planted(5, rules=False).save(sys.argv[1] + "/a.html")
        assert "matplotlib" not in sys.modules
        planted(5).save(sys.argv[1] + "/a.png")
        assert "matplotlib.pyplot" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True, cwd=ROOT)


def test_a_notebook_shows_a_figure_and_a_short_table():
    network = replace(planted([*AWKWARD, *"ABCDEFGH"]), notes=("<b>note</b>",))
    page = network._repr_html_()
    assert page.count("<img") == 1
    assert page.count("<tr") == 11
    assert "&lt;b&gt;note" in page
    assert "</script>" not in page
    assert figures.network(network)._repr_png_().startswith(b"\x89PNG")


def judged(selected, reference, directed=True):
    columns = ["source", "target", "sign"]
    edges = pd.DataFrame(selected, columns=columns).assign(score=1.0, selected=True, lag=1.0)
    network = replace(planted(list("ABCD")), edges=edges, directed=directed)
    return set(texts(figures.against_reference(network, pd.DataFrame(reference, columns=columns))))


def test_edges_are_judged_against_a_reference():
    selected = [("A", "B", 1), ("B", "C", 1), ("C", "D", -1), ("D", "A", 1), ("A", "A", 1)]
    reference = [("A", "B", 1), ("B", "C", 0), ("C", "D", 1), ("A", "D", 1), ("A", "unmeasured", 1)]
    verdicts = {"right (2)", "wrong sign (1)", "not in the reference (1)", "missed (2)"}
    assert verdicts | {"unmeasured"} <= judged(selected, reference + reference)


def test_without_direction_either_order_of_a_true_pair_is_right():
    reference = [("B", "A", 0), ("C", "D", 0), ("D", "C", 0)]
    assert {"right (1)", "missed (1)"} <= judged([("A", "B", 0), ("B", "A", 0)], reference, False)


def test_a_reference_with_other_names_is_refused():
    with pytest.raises(InputError, match="same names"):
        judged([("A", "B", 1)], [("a", "b", 1)])


def test_a_network_from_another_tool_is_drawn_with_plain_scores():
    assert "higher score" in wording(figures.network(planted(5, method="mine")))
