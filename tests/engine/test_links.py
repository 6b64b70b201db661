import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lagwire.engine.links import CANDIDATES_KEPT, allowed_sources, edge_table, links


@given(st.integers(0, 999), st.integers(1, 12))
def test_best_first_then_selected_then_by_name(seed, count):
    rng, targets = np.random.default_rng(seed), np.arange(count)
    score, selected = rng.integers(-1, 2, (count, count)), rng.random((count, count)) < 0.5
    part = links(targets, allowed_sources(targets, targets >= 0), score=score, selected=selected)
    table = edge_table([part], "abcdefghijkl"[:count], 1)
    order = ["score", "selected", "source", "target"]
    assert table.equals(table.sort_values(order, ascending=[False, False, True, True]))
    assert len(table) == count * (count - 1)


def test_among_many_variables_the_best_and_the_selected_stay():
    targets, score = np.array([1199]), np.arange(1200)
    allowed = allowed_sources(targets, score != 1198)
    kept = links(targets, allowed, score=score, selected=score == 5)["source"]
    assert kept.tolist() == [5, *range(1198 - CANDIDATES_KEPT, 1198)]
