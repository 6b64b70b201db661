"""The measures, from flags and scores over pairs. Each comes with its chance level."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints


class Measure(NamedTuple):
    value: float
    chance: float


class Counts(NamedTuple):
    """How the selected edges and the true ones divide all pairs."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


def ratio(part: float, whole: float) -> float:
    """A share, which is undefined where there is nothing to share."""
    return float(part / whole) if whole else math.nan


def of_selection(counts: Counts) -> dict[str, Measure]:
    """Chance is the mean over selections of as many edges."""
    found, false, missed, rejected = counts
    pairs, selected, true = sum(counts), found + false, found + missed
    lucky = selected * true / pairs
    spread = math.sqrt(selected * true * (pairs - selected) * (pairs - true))
    return {
        "precision": Measure(ratio(found, selected), true / pairs),
        "recall": Measure(found / true, lucky / true),
        "f1": Measure(2 * found / (selected + true), 2 * lucky / (selected + true)),
        "mcc": Measure((found * rejected - false * missed) / spread if spread else 0.0, 0.0),
        "structural_accuracy": Measure(
            (found + rejected) / pairs, (pairs - selected - true + 2 * lucky) / pairs
        ),
    }


def ranking_curve(scores: Floats, is_true: Flags, true: int, pairs: int) -> pd.DataFrame:
    """One row per distinct score, best first. Pairs without a score tie for the last place."""
    levels, level_of = np.unique(-scores, return_inverse=True)
    curve = pd.DataFrame(
        {
            "score": -levels,
            "edges": np.bincount(level_of).cumsum(),
            "true_edges": np.bincount(level_of[is_true], minlength=len(levels)).cumsum(),
        }
    )
    if len(scores) < pairs:
        omitted = pd.DataFrame({"score": [-np.inf], "edges": [pairs], "true_edges": [true]})
        curve = pd.concat([curve, omitted], ignore_index=True)
    found = curve["true_edges"]
    return curve.assign(recall=found / true, precision=found / curve["edges"])


def of_ranking(curve: pd.DataFrame) -> dict[str, Measure]:
    """Tied pairs enter together, so that their order in the table counts for nothing."""
    edges, found = (np.r_[0.0, curve[column]] for column in ("edges", "true_edges"))
    true, density = found[-1], float(found[-1] / edges[-1])
    area = np.trapezoid(found, edges - found)
    return {
        "aupr": Measure(float(np.diff(found) @ curve["precision"].to_numpy() / true), density),
        "auroc": Measure(ratio(area, true * (edges[-1] - true)), 0.5),
        "early_precision": Measure(float(np.interp(true, edges, found) / true), density),
    }


def of_signs(inferred: Ints, true: Ints) -> Measure:
    """Agreement where both signs are known. Chance deals the same signs out at random."""
    known = (inferred != 0) & (true != 0)
    inferred, true, count = inferred[known], true[known], int(known.sum())
    by_chance = (1 + ratio(inferred.sum() * true.sum(), count**2)) / 2
    return Measure(ratio((inferred == true).sum(), count), by_chance)
