from dataclasses import replace

import numpy as np
import pandas as pd

from lagwire.report import summary
from tests.figures.networks import planted


def test_the_summary_counts_signs_and_expected_errors():
    edges = pd.DataFrame(
        {
            "source": list("AAABC"),
            "target": list("BCDCD"),
            "score": [0.95, 0.6, 0.6, 0.55, 0.4],
            "selected": [True] * 4 + [False],
            "sign": [1, 1, -1, 0, 1],
        }
    )
    assert summary.findings(replace(planted(list("ABCD")), edges=edges)) == [
        "The method posterior finds 4 edges among 4 variables: "
        "2 activating, 1 inhibiting, 1 of unknown sign.",
        "The probability is over 0.9 for 1 of them. "
        "If the probabilities hold, expect about 1 false edge.",
        "A has the most targets (3).",
        "The data are measurements at 42 time points in 2 series, 10 min apart.",
    ]


def test_limits_hold_both_kinds_of_notes_the_gaps_and_the_rules_worth():
    network = planted(4)
    values = network.data.values.copy()
    values[:, 0] = np.nan
    data = network.data.replace(values=values, notes=["Replicates are averaged."])
    rules = pd.DataFrame({"held_out_accuracy": [0.9, 0.7], "unchanged_accuracy": [0.5, 0.7]})
    network = replace(network, data=data, notes=("Too few.",), details={"rules": rules})
    assert summary.limits(network)[:4] == [
        "Too few.",
        "Replicates are averaged.",
        "Of the values, 25% are missing.",
        "The on/off rules predict 80% of the steps that they were not fitted to. "
        "Guessing that nothing changes predicts 60%.",
    ]


def test_a_long_series_stays_small(tmp_path):
    planted(50, lengths=[100_000], rules=False).save(tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_size < 1e6
