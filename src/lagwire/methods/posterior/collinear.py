"""Variables that the data cannot tell apart."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats, Ints
from lagwire.core.series import TimeSeries
from lagwire.engine.links import Links
from lagwire.methods.posterior.knowledge import Knowledge
from lagwire.numerics.correlation import standardise

# Rivals for one target correlate this well, are this likely together, and none has this share.
_ALIKE = 0.9
_JOINT = 0.9
_CLEAR_WINNER = 0.8
_CELLS = 500_000


@dataclass(frozen=True)
class CollinearGroups:
    """Candidates that are equal up to scale, sign and offset. A group shares one result equally.

    Attributes
    ----------
    representatives
        The first variable of each group. A variable that is like no other is its own group.
    place
        Per variable, its group. For a variable that is no candidate, any group.
    orientation
        Per variable, 1, or -1 if it mirrors its representative, or 0 if it is no candidate.
    """

    representatives: Ints
    place: Ints
    orientation: NDArray[np.int8]

    @classmethod
    def among(cls, data: TimeSeries, knowledge: Knowledge) -> CollinearGroups:
        place = np.zeros(len(data.variables), dtype=np.int64)
        direction = np.zeros(len(data.variables), dtype=np.int8)
        sets: dict[object, int] = {}
        # What the user knows about a variable tells it apart.
        special = np.count_nonzero(data.held, axis=0) > 0
        special[knowledge.edge_sources] = True
        candidates = np.flatnonzero(knowledge.candidates)
        blocks = np.array_split(candidates, len(candidates) * len(data.values) // _CELLS + 1)
        shapes = (shape for block in blocks for shape in _shapes(data.values[:, block]).round(7))
        for variable, shape in zip(candidates, shapes, strict=True):
            direction[variable] = np.sign(shape[np.flatnonzero(shape)[0]])
            key = variable if special[variable] else (shape * direction[variable] + 0).tobytes()
            place[variable] = sets.setdefault(key, len(sets))
        representatives = candidates[np.unique(place[candidates], return_index=True)[1]]
        return cls(representatives, place, direction * direction[representatives[place]])

    @property
    def representative_of(self) -> Ints:
        """Per variable, the one that stands for it. One that is no candidate stands for itself."""
        own = np.arange(len(self.place))
        return np.where(self.orientation == 0, own, self.representatives[self.place])

    @property
    def sizes(self) -> Ints:
        """Per variable, that of its group."""
        return np.bincount(self.place[self.orientation != 0])[self.place]

    @property
    def _copies(self) -> Ints:
        """The candidates in groups of two or more."""
        return np.flatnonzero((self.sizes > 1) & (self.orientation != 0))

    @property
    def sets(self) -> list[set[int]]:
        """The sets with more than one member."""
        members = defaultdict(set)
        for variable in self._copies.tolist():
            members[self.place[variable]].add(variable)
        return list(members.values())

    def kept_apart(self, knowledge: Knowledge) -> Knowledge:
        """Rule out edges within a group: a copy of a variable is no evidence of a cause."""
        copies = self._copies
        return replace(
            knowledge,
            edge_sources=np.append(
                knowledge.edge_sources, self.representatives[self.place[copies]]
            ),
            edge_targets=np.append(knowledge.edge_targets, copies),
            edge_log_weights=np.append(knowledge.edge_log_weights, np.full(len(copies), -np.inf)),
        )


def find_groups(
    data: TimeSeries, collinear: CollinearGroups, edges: list[Links]
) -> list[list[str]]:
    """Collinear groups, and near-collinear rivals that share the probability of an edge."""
    found = collinear.sets
    for part in edges:
        likely = (part["score"] > 0.02) & (part["score"] < _CLEAR_WINNER)
        likely &= part["lag"] > 0  # Same-time links share their probability for other reasons.
        targets, sources, scores = (part[name][likely] for name in ("target", "source", "score"))
        for target in np.flatnonzero(np.bincount(targets, scores) > _JOINT):
            found += _rivals(data, sources[targets == target], scores[targets == target])
    group_of: dict[int, frozenset[int]] = {}
    for members in found:
        merged = frozenset(members).union(*{group_of.get(member, ()) for member in members})
        group_of.update(dict.fromkeys(merged, merged))
    return sorted([data.variables[i] for i in sorted(group)] for group in set(group_of.values()))


def _rivals(data: TimeSeries, sources: Ints, scores: Floats) -> list[set[int]]:
    shapes = _shapes(data.values[:, sources])
    alike = np.abs(shapes @ shapes.T) > _ALIKE * shapes.shape[1]
    joint, top = alike @ scores, (alike * scores).max(axis=1)
    return [
        set(sources[row].tolist())
        for row in alike[(joint > _JOINT) & (top < _CLEAR_WINNER * joint)]
    ]


def _shapes(values: Floats) -> Floats:
    """A row for each column, with a mean square of 1 and with gaps at the mean."""
    shapes = np.nan_to_num(standardise(values))
    shapes /= np.sqrt((shapes**2).mean(axis=1, keepdims=True))
    return shapes
