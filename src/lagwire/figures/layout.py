"""Where the variables go, each in a box that holds its name. In points, with y pointing down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components, shortest_path

from lagwire.arrays import Floats, Ints
from lagwire.figures.untangle import untangle
from lagwire.figures.words import shortened
from lagwire.numerics.scaling import classical_scaling, majorised

FONT_SIZE = 9.0
HALF_HEIGHT = 8.5
# Between boxes, room for an arrowhead; and more for a loop.
GAP, LOOP = 20.0, 7.0
# Drawings are wider than high, as names and screens are.
ASPECT = 1.35
STRETCH = np.array([1.12, 0.9])


@dataclass(frozen=True)
class Boxes:
    """Boxes with round ends: a row of `centres` and of `halves` (width, height) per name."""

    names: Sequence[str]
    centres: Floats
    halves: Floats

    def ends(self, edges: pd.DataFrame) -> Ints:
        """The numbers of each edge's two boxes."""
        return _ends(self.names, edges)

    def clearance(self, points: Floats, which: Ints) -> Floats:
        """How far each point lies outside each of some boxes, which make a new last axis."""
        radius = self.halves[which, 1]
        across = np.abs(points[..., :1] - self.centres[which, 0]) - self.halves[which, 0] + radius
        down = points[..., 1:] - self.centres[which, 1]
        outside: Floats = np.sqrt(np.maximum(across, 0) ** 2 + down**2) - radius
        return outside


def text_width(text: str) -> float:
    """A generous guess, since the reader's browser chooses its own font."""

    def width(letter: str) -> float:
        # Past Latin, Greek and Cyrillic, a letter may be square, or come from another font.
        if letter in "MWmw@%&" or letter > "\u052f":
            return 1.0
        return 0.4 if letter in "Iijlft.,:;'!|()/- " else 0.64 if letter.islower() else 0.72

    return FONT_SIZE * sum(map(width, text))


def arrange(names: Sequence[str], edges: pd.DataFrame, labels: Sequence[str] = ()) -> Boxes:
    """Lay out each connected part by its path lengths, and pack the parts, largest first."""
    widths = np.array([text_width(shortened(label)) for label in labels or names])
    halves = np.column_stack([np.maximum(widths / 2 + 6, 12), np.full(len(names), HALF_HEIGHT)])
    linked = np.zeros((len(names), len(names)), dtype=np.bool_)
    linked[*_ends(names, edges).T] = True
    # Dense networks are drawn larger, so that their tips stay apart.
    airiness = np.interp((linked.sum() - linked.trace()) / max(len(names), 1), [1.2, 3], [1, 1.45])
    linked |= linked.T
    room = halves + GAP / 2 + np.outer(linked.diagonal(), [0, LOOP])
    np.fill_diagonal(linked, False)
    part_of = connected_components(linked)[1]
    by_size = np.argsort(-np.bincount(part_of), kind="stable")
    parts = [np.flatnonzero(part_of == part) for part in by_size]
    centres = np.zeros((len(names), 2))
    for part in parts:
        if len(part) > 1:
            among = linked[np.ix_(part, part)]
            # Edges are longer where many meet, which leaves room around hubs.
            crowd = np.sqrt(np.minimum(among.sum(axis=0), 36))
            lengths = among * (8 + 1.4 * halves[part, 0].mean() + 11 * (crowd + crowd[:, None]))
            distances = shortest_path(airiness * lengths)
            pairs, squeezed = np.argwhere(np.triu(among)), room[part] / STRETCH
            tries = [untangle(start, squeezed, pairs, distances) for start in _unfolded(distances)]
            best = min(tries, key=lambda attempt: attempt[0])[1]
            centres[part] = _separate(best * STRETCH, room[part])
    if parts:
        _pack(parts, centres, room)
    return Boxes(names, centres, halves)


def _ends(names: Sequence[str], edges: pd.DataFrame) -> Ints:
    number = {name: place for place, name in enumerate(names)}
    pairs = zip(edges["source"], edges["target"], strict=True)
    return np.array([(number[a], number[b]) for a, b in pairs], dtype=np.int64).reshape(-1, 2)


def _unfolded(distances: Floats) -> Iterator[Floats]:
    """Points that keep these distances as well as they can, by stress majorisation."""
    count = len(distances)
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    classical = classical_scaling(distances)[:, ::-1]
    noise = np.random.default_rng(0)
    # Small graphs are cheap, and their tangles show most, so they get several starts.
    for shake in (0.01, 0.5, 1, 1, 2, 2)[: 6 if 4 < count <= 16 else 1]:
        points = classical + shake * distances.mean() * noise.normal(size=(count, 2))
        points = majorised(points, distances, weights, 100)
        # Turned so that the long axis lies level.
        yield points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]


def _separate(centres: Floats, halves: Floats) -> Floats:
    """Push overlapping boxes apart, and grow the drawing a little while some still overlap."""
    one, other = np.triu_indices(len(centres), 1)
    reach = halves[one] + halves[other]
    while True:
        offset = centres[one] - centres[other]
        overlap = reach - np.abs(offset)
        clash = np.flatnonzero((overlap > 0).all(axis=1))
        if not len(clash):
            return centres
        axis = overlap[clash].argmin(axis=1)
        push = np.where(offset[clash, axis] < 0, -1, 1) * (overlap[clash, axis] / 2 + 0.5)
        np.add.at(centres, (one[clash], axis), push)
        np.add.at(centres, (other[clash], axis), -push)
        centres *= 1.004


def _pack(parts: list[Ints], centres: Floats, halves: Floats) -> None:
    """Move each part to the highest free place on the page, as in Tetris."""
    corners = [(centres[part] - halves[part]).min(axis=0) for part in parts]
    sizes = np.array([(centres[part] + halves[part]).max(axis=0) for part in parts]) - corners
    widest, page = sizes[:, 0].max(), max(np.sqrt(ASPECT * sizes.prod(axis=1).sum()), 320)
    page = page if page > 1.25 * widest else max(widest, 320)
    filled = np.zeros(int(page) + 2)
    for part, corner, (width, height) in zip(parts, corners, sizes, strict=True):
        span = int(width) + 1
        tops = np.lib.stride_tricks.sliding_window_view(filled, span).max(axis=1)
        left = int(tops.argmin())
        centres[part] += [left, tops[left]] - corner
        filled[left : left + span] = tops[left] + height
