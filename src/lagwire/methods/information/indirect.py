"""The data-processing inequality: the weakest side of a triangle is taken to be indirect."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Ints
from lagwire.engine.links import Links
from lagwire.methods.information.dependence import Dependence
from lagwire.methods.information.pruning import drop_weakest_of_triangles


class Triangles(NamedTuple):
    pairs: Dependence
    tolerance: float
    margin: float = 0.0


def direct_pairs(triangles: Triangles, targets: Ints) -> Flags:
    """A row for each target, flagging the variables that no third one explains away."""
    matrix, corners = triangles.pairs.information, np.flatnonzero(triangles.pairs.candidates)
    by_strength = corners[np.argsort(-matrix[targets].take(corners, axis=1), axis=1)]
    kept = np.ones((len(targets), len(matrix)), dtype=np.bool_)
    share, margin = 1.0 - triangles.tolerance, float(triangles.margin)
    drop_weakest_of_triangles(matrix, targets, by_strength, share, margin, kept)
    return kept


def direct_links(triangles: Triangles, targets: Ints) -> Links:
    """Score the direct pairs by their information, and the others 0."""
    kept = direct_pairs(triangles, targets)
    score = np.where(kept, triangles.pairs.information[targets], 0.0)
    return triangles.pairs.links(targets, score, kept)
