from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lagwire.core.network import once_each
from lagwire.figures.layout import arrange
from lagwire.figures.routes import extent, routes, sample
from lagwire.figures.strongest import strongest
from lagwire.figures.words import shortened
from tests.figures.networks import planted


def table(pairs, sign=1):
    return pd.DataFrame(list(pairs), columns=["source", "target"]).assign(sign=sign)


def assert_apart(boxes):
    for a, b in combinations(range(len(boxes.names)), 2):
        assert (abs(boxes.centres[a] - boxes.centres[b]) > boxes.halves[a] + boxes.halves[b]).any()


@given(st.data(), st.lists(st.text(max_size=40), min_size=1, max_size=12, unique=True))
def test_boxes_never_overlap_and_each_edge_joins_its_own_two(data, names):
    name = st.sampled_from(names)
    edges = table(data.draw(st.lists(st.tuples(name, name), max_size=30, unique=True)))
    boxes = arrange(names, edges)
    assert_apart(boxes)
    paths = routes(boxes, edges, [1.0] * len(edges), directed=True)
    for (source, target), path in zip(boxes.ends(edges), paths, strict=True):
        everyone = np.arange(len(names))
        assert boxes.clearance(path.curve[0], everyone)[source] < 9
        assert boxes.clearance(path.tips[0][0], everyone)[target] < 12
    corner, size = extent(boxes, paths)
    for path in paths:
        assert ((path.points(60) >= corner) & (path.points(60) <= corner + size)).all()


@pytest.mark.parametrize(
    "pairs", [[(0, leaf) for leaf in range(1, 80)], list(combinations(range(25), 2))]
)
def test_stars_and_cliques_are_pulled_apart(pairs):
    edges = table(pairs).astype({"source": str, "target": str})
    assert_apart(arrange(sorted({*edges["source"], *edges["target"]}), edges))


def test_edges_go_round_other_boxes():
    network = planted(100)
    boxes = arrange(network.variables, network.selected)
    paths = routes(boxes, network.selected, [1.0] * len(network.selected), directed=True)
    under = [boxes.clearance(path.points(60), np.arange(100)).min() < -1 for path in paths]
    assert np.mean(under) < 0.05


def test_opposite_edges_do_not_hide_each_other():
    edges = table([("A", "B"), ("B", "A")])
    there, back = routes(arrange(["A", "B"], edges), edges, [1.0, 1.0], directed=True)
    assert np.linalg.norm(there.points(60)[30] - back.points(60)[30]) > 8


@pytest.mark.parametrize("directed", [True, False])
def test_signs_differ_in_shape(directed):
    samples = [sample(sign, directed=directed) for sign in (1, -1, 0)]
    assert len({(route.hollow, *map(len, route.tips)) for route in samples}) == 3


def test_the_strongest_part_keeps_every_edge_among_its_variables():
    names, edges = strongest(table(map(tuple, ["AB", "BC", "DE", "CA", "AD"])), 4)
    assert names == ["A", "B", "C"]
    assert list(edges["source"] + edges["target"]) == ["AB", "BC", "CA"]


def test_a_pair_without_direction_counts_once_in_whichever_order_it_is_listed():
    edges = once_each(table(map(tuple, ["BA", "AB", "CA"])), directed=False)
    assert list(edges["source"] + edges["target"]) == ["BA", "CA"]


def test_long_names_keep_both_ends():
    assert shortened("abcdefghij1", 7) == "abc…ij1"
    assert shortened("two\nlines") == "two lines"
