import json
import math
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from lagwire import InputError, evaluate


def table(*rows, columns=("source", "target", "score", "selected", "sign")):
    return pd.DataFrame(rows, columns=list(columns[: len(rows[0])]))


RING = table(("a", "b"), ("b", "c"), ("c", "d"), ("d", "a"))


@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_measures_are_scikit_learns_with_ties_and_omitted_pairs(seed, directed, self_edges):
    generator = np.random.default_rng(seed)
    names = list("abcdefg")
    true = generator.random((7, 7)) < 0.2
    true[0, 1], true[2, 3], true[3, 2] = True, False, False
    score = generator.integers(-2, 3, (7, 7)) + true * 1.0
    score[generator.random((7, 7)) < 0.3] = -99
    cells = list(product(range(7), repeat=2))
    edges = table(*[(names[i], names[j], score[i, j], score[i, j] > 1) for i, j in cells])
    truth = pd.DataFrame([(names[i], names[j], int(true[i, j])) for i, j in cells])
    listed = edges[edges["score"] > -99].sample(frac=1, random_state=seed)
    result = evaluate(listed, truth, directed, self_edges=self_edges)

    if not directed:
        true, score = true | true.T, np.maximum(score, score.T)
    pairs = list((permutations if directed else combinations)(range(7), 2))
    where = tuple(np.transpose(pairs + [(i, i) for i in range(7)] * self_edges))
    true, score = true[where], score[where]
    expected = {
        "aupr": metrics.average_precision_score(true, score),
        "auroc": metrics.roc_auc_score(true, score),
        "precision": metrics.precision_score(true, score > 1, zero_division=np.nan),
        "recall": metrics.recall_score(true, score > 1),
        "f1": metrics.f1_score(true, score > 1),
        "mcc": metrics.matthews_corrcoef(true, score > 1),
        "structural_accuracy": metrics.accuracy_score(true, score > 1),
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected, nan_ok=True)


def test_chance_is_the_mean_over_all_selections_of_that_size():
    truth = table(("a", "b"), ("b", "c"))
    results = [
        evaluate(table(*chosen), truth).to_frame().set_index("measure")
        for chosen in combinations(permutations("abc", 2), 3)
    ]
    mean = (sum(results) / len(results)).drop(["aupr", "sign_accuracy"])
    np.testing.assert_allclose(mean["value"], mean["chance"], atol=1e-12)


def test_a_ranking_of_ties_scores_chance():
    result = evaluate(table(*[(*pair, 0.5) for pair in permutations("abcd", 2)]), RING)
    for name in ("aupr", "auroc", "early_precision"):
        assert result[name] == pytest.approx(result.measures[name].chance)


def test_early_precision_shares_a_tie_at_the_cut():
    edges = table(("a", "b", 9), ("b", "a", 8), ("a", "c", 7), ("b", "c", 1), ("c", "a", 1))
    assert evaluate(edges, RING)["early_precision"] == pytest.approx(1.5 / 4)


def test_signs_count_where_both_sides_know_them():
    signs = {"ab": (1, 1), "bc": (1, -1), "cd": (-1, -1), "da": (0, 1), "ac": (1, 0)}
    edges = table(*[(*pair, 1, True, both[0]) for pair, both in signs.items()])
    truth = edges[["source", "target"]].assign(sign=[both[1] for both in signs.values()])
    assert evaluate(edges, truth).measures["sign_accuracy"] == pytest.approx((2 / 3, 4 / 9))


def test_a_repeated_edge_counts_once_with_its_best_score():
    edges = table(("a", "b", 0.1), ("b", "a", 0.5), ("a", "b", 0.9))
    result = evaluate(edges, pd.concat([RING, RING]))
    assert result.counts == (1, 1, 3, 7)
    assert result.curve["precision"][0] == 1


def test_a_threshold_overrides_the_selection():
    edges = table(("a", "b", 0.9, False), ("b", "a", 0.5, True))
    assert evaluate(edges, RING, threshold=0.9)["precision"] == 1


def test_names_that_do_not_match_are_reported():
    edges = table(("a", "b"), ("b", "c"), ("c", "D"))
    result = evaluate(edges, RING)
    assert result.counts == (2, 1, 2, 15)
    assert "letter case differs for d" in result.notes[0]
    assert "does not name 1 variable" in result.notes[1]
    assert evaluate(edges, RING, shared_names=True).counts == (2, 0, 0, 4)
    with pytest.raises(InputError, match="No name matches"):
        evaluate(table(("x", "y")), RING)


def test_no_selected_edge_gives_an_undefined_precision_and_valid_json():
    result = evaluate(RING[:0], RING)
    assert math.isnan(result["precision"])
    assert (result["f1"], result["auroc"]) == (0, 0.5)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["precision"] is None


def test_a_reference_without_edges_is_refused():
    with pytest.raises(InputError, match="no edges"):
        evaluate(RING, table(("a", "a")))


def test_the_pairs_of_many_variables_are_never_listed():
    names = [f"g{number}" for number in range(50_000)]
    chain = pd.DataFrame({"source": names[:-1], "target": names[1:]})
    result = evaluate(chain, chain)
    assert sum(result.counts) == 50_000 * 49_999
    assert (result["aupr"], result["auroc"], result["mcc"]) == pytest.approx((1, 1, 1))
