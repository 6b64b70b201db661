import numpy as np
import pandas as pd
import pytest

from tests.formats.samples import network_of


def test_dream_has_three_columns_and_no_header_or_self_edges(tmp_path):
    network = network_of(["G1", "G2", "G3"], scores=[0.9, 0.8, 0.7, 0.5, 0.25, 0])
    network.edges.loc[0, "target"] = "G1"
    network.save(tmp_path / "p.dream.txt")
    lines = (tmp_path / "p.dream.txt").read_text().splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("G2\tG1\t0.8", "G1\tG3\t0.0", 5)


@pytest.mark.parametrize(
    ("scores", "weights"),
    [
        ([9.0, 5, 5, 2, 1, 0], [9, 5, 5, 2, 1, 0]),
        ([np.inf, 5, 5, 0, -1, -9], [1, 0.8, 0.8, 0.6, 0.4, 0.2]),
    ],
)
def test_weights_keep_the_ranking_within_each_format_s_range(scores, weights, tmp_path):
    network = network_of(["G1", "G2", "G3"], scores=scores)
    network.save(tmp_path / "rankedEdges.csv")
    network.save(tmp_path / "p.dream.txt")
    beeline = pd.read_csv(tmp_path / "rankedEdges.csv", sep="\t")
    assert list(beeline) == ["Gene1", "Gene2", "EdgeWeight"]
    assert list(beeline["EdgeWeight"]) == weights
    dream = pd.read_csv(tmp_path / "p.dream.txt", sep="\t", header=None)
    assert list(dream[2]) == [1, 0.8, 0.8, 0.6, 0.4, 0.2]
