"""Join the points of a map, as the metric constructions do: nearest first, without loops."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Ints
from lagwire.methods.information.dependence import Dependence


class Tree(NamedTuple):
    pairs: Dependence
    parents: Ints


def spanning_tree(pairs: Dependence) -> Ints:
    """Each variable's parent in the most informative tree (Prim). A root is its own parent."""
    count = len(pairs.candidates)
    parents, strongest = np.arange(count), np.zeros(count)
    outside = np.ones(count, dtype=np.bool_)
    for _ in range(count):
        joined = np.argmax(np.where(outside, strongest, -1))
        outside[joined] = False
        may_link = pairs.candidates | pairs.candidates[joined]
        closer = outside & may_link & (pairs.information[joined] > strongest)
        parents[closer], strongest[closer] = joined, pairs.information[joined, closer]
    return parents


def in_tree(parents: Ints, targets: Ints) -> Flags:
    """A row for each target, flagging its parent and its children."""
    is_parent = parents[targets, None] == np.arange(len(parents))
    return np.asarray(is_parent | (parents == targets[:, None]))
