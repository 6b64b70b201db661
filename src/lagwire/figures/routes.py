"""The line and the tips of each edge: around the boxes, with the sign shown by the tip's shape."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints
from lagwire.figures.layout import Boxes

# How far the middle of a line may swing to one side, in points.
SWINGS = np.array([0.0, 7, -7, 14, -14, 22, -22, 32, -32, 44, -44, 58, -58])
TIP_GAP = 3.0

# Each tip's outline, with its point at the origin and the line coming from the left.
_ARROW = np.array([[0, 0], [-7, 3.1], [-7, -3.1]])
_BAR = np.array([[0, 4.6], [-1.9, 4.6], [-1.9, -4.6], [0, -4.6]])
_TURN = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_DOT = 2.5 * np.column_stack([np.cos(_TURN) - 1, np.sin(_TURN)])
# By whether the edge has a direction, and by its sign. Without one, both ends get the tip.
TIPS = {
    (True, 1): _ARROW,
    (True, -1): _BAR,
    (True, 0): _ARROW,
    (False, 1): _DOT,
    (False, -1): _BAR,
}
MEANINGS = {
    True: {1: "activates", -1: "inhibits", 0: "sign unknown"},
    False: {1: "vary together", -1: "vary oppositely", 0: "sign unknown"},
}


class Route(NamedTuple):
    curve: Floats  # The four points of a cubic Bézier curve.
    tips: list[Floats]
    hollow: bool
    width: float

    def points(self, count: int) -> Floats:
        """Points along the curve, both ends included."""
        t = np.linspace(0, 1, count)[:, None]
        weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        return np.asarray(weights @ self.curve)


def routes(
    boxes: Boxes, edges: pd.DataFrame, widths: Sequence[float], *, directed: bool
) -> list[Route]:
    """Route the edges in their order, so that the first get the straightest lines."""
    ends = boxes.ends(edges).tolist()
    selected = edges.get("selected", [True] * len(edges))
    drawn = {(a, b, chosen) for (a, b), chosen in zip(ends, selected, strict=True)}
    swings: dict[tuple[int, int], float] = {}
    docked: list[list[Floats]] = [[] for _ in boxes.names]
    found = []
    looks = zip(edges["sign"], widths, has_direction(edges, directed), strict=True)
    for (a, b), chosen, (sign, width, is_arrow) in zip(ends, selected, looks, strict=True):
        if a == b:
            curve = _loop(
                boxes, a, [x + y - a for x, y, firm in drawn if firm and (x == a) != (y == a)]
            )
        else:
            free = SWINGS
            if (b, a) in swings:
                # Seen from its own start, the opposite edge swings the other way.
                free = SWINGS[np.abs(SWINGS + swings[b, a]) > 8]
            elif (b, a, chosen) in drawn:
                free = SWINGS[SWINGS != 0]
            swings[a, b], curve = _clearest(boxes, a, b, free, docked)
        docked[a].append(curve[0])
        docked[b].append(curve[3])
        found.append(tipped(curve, sign, width, directed=is_arrow))
    return found


def has_direction(edges: pd.DataFrame, directed: bool) -> Flags:
    """Even a method that gives directions may leave some pairs without one."""
    return np.asarray(directed & ~np.asarray(edges.get("undirected", np.zeros(len(edges))), bool))


def tipped(curve: Floats, sign: int, width: float, *, directed: bool) -> Route:
    """Put the sign's tips on a curve, and shorten it so that it does not show through them."""
    curve, tips = curve.copy(), []
    if (outline := TIPS.get((directed, sign))) is not None:
        outline = outline * (0.72 + 0.2 * width)
        for view in [curve] if directed else [curve, curve[::-1]]:
            along = view[3] - view[2]
            along /= np.hypot(*along) + 1e-9
            tips.append(view[3] + outline @ [along, [-along[1], along[0]]])
            view[2:] += 0.95 * outline[:, 0].min() * along * [[0.5], [1]]
    return Route(curve, tips, hollow=sign == 0, width=width)


def sample(sign: int, width: float = 1.4, *, directed: bool) -> Route:
    """A short level edge, for a legend."""
    return tipped(np.linspace([0.0, 0.0], [26.0, 0.0], 4), sign, width, directed=directed)


def sign_key(edges: pd.DataFrame, *, directed: bool) -> list[tuple[int, str, Route]]:
    """Each sign that these edges have, with its meaning and a sample."""
    return [
        (sign, meaning, sample(sign, directed=is_arrow))
        for is_arrow, meanings in MEANINGS.items()
        for sign, meaning in meanings.items()
        if (edges["sign"][has_direction(edges, directed) == is_arrow] == sign).any()
    ]


def extent(boxes: Boxes, paths: Sequence[Route], margin: float = 10) -> tuple[Floats, Floats]:
    """The top left corner and the size of a drawing."""
    lines = [path.points(9) for path in paths]
    points = np.vstack([boxes.centres - boxes.halves, boxes.centres + boxes.halves, *lines])
    if not len(points):
        return np.zeros(2), np.full(2, 2.0 * margin)
    return points.min(axis=0) - margin, np.ptp(points, axis=0) + 2 * margin


def _loop(boxes: Boxes, box: int, partners: list[int]) -> Floats:
    """A loop above the box, or below it if fewer edges leave that way."""
    ways = boxes.centres[sorted(partners)] - boxes.centres[box]
    side = -1 if ((ways[:, 1] / (np.hypot(*ways.T) + 1e-9)) ** 5).sum() >= 0 else 1
    outline = np.array([[-5, 0.5], [-16, 19], [13, 21], [5, TIP_GAP]])
    return np.asarray(boxes.centres[box] + np.add(outline, [0, boxes.halves[box, 1]]) * [1, side])


def _clearest(
    boxes: Boxes, a: int, b: int, swings: Floats, docked: list[list[Floats]]
) -> tuple[float, Floats]:
    """The swing that best avoids other boxes and other edges' tips, and its curve."""
    # On a wide box, edges aim off centre, towards their other end.
    slack = boxes.halves[[a, b], 0] - boxes.halves[[a, b], 1]
    way = boxes.centres[b] - boxes.centres[a]
    lean = 0.8 * way[0] / (np.hypot(*way) + 1e-9)
    start, end = boxes.centres[[a, b]] + np.outer(slack * [lean, -lean], [1, 0])
    length = np.hypot(*(end - start)) + 1e-9
    sideways = (end - start)[::-1] * [1, -1] / length
    controls = (start + end) / 2 + 2 * swings[:, None] * sideways

    def blossom(s: Floats, t: Floats, control: Floats) -> Floats:
        """The quadratic curve's point where s = t; otherwise, a control point of that piece."""
        s, t = s[..., None], t[..., None]
        return np.asarray((1 - s) * (1 - t) * start + (s + t - 2 * s * t) * control + s * t * end)

    steps = np.linspace(0, 1, int(np.clip(length / 8, 24, 64)))
    lines = blossom(steps, steps, controls[:, None])
    near = _near(boxes, a, b, sideways, np.abs(swings).max() + 6)
    # Passing close to a box is untidy, but passing under one reads as two edges.
    cost = np.interp(boxes.clearance(lines, near).min(axis=1), [0, 2, 7], [30, 5, 0]).sum(axis=1)
    bend = np.abs(swings) / max(length, 30)
    cost += 10 * bend + 50 * bend**2 + 0.01 * np.abs(swings)
    outside = boxes.clearance(lines, np.array([a, b])) - [0, TIP_GAP]
    cuts = _crossing(outside[..., 0], steps), 1 - _crossing(outside[:, ::-1, 1], steps)
    # Between close neighbours, only an arc leaves room for the tip.
    visible = (cuts[1] - cuts[0]) * np.linalg.norm(np.diff(lines, axis=1), axis=2).sum(axis=1)
    cost += 3 * np.maximum(15 - visible, 0)
    for box, cut in zip((a, b), cuts, strict=True):
        if docked[box]:
            offsets = blossom(cut, cut, controls)[:, None] - docked[box]
            cost += 0.8 * np.maximum(10 - np.linalg.norm(offsets, axis=2).min(axis=1), 0)
    best = cost.argmin()
    first, last = cuts[0][best], cuts[1][best]
    piece = blossom(np.array([first, first, last]), np.array([first, last, last]), controls[best])
    return swings[best], np.array([[3, 0, 0], [1, 2, 0], [0, 2, 1], [0, 0, 3]]) @ piece / 3


def _near(boxes: Boxes, a: int, b: int, sideways: Floats, reach: float) -> Ints:
    """The other boxes that a line from `a` to `b` could touch."""
    offsets, room = boxes.centres - boxes.centres[[a, b]].mean(axis=0), boxes.halves[:, 0] + reach
    near = np.abs(offsets @ sideways) < room
    near &= np.hypot(*offsets.T) < np.hypot(*offsets[a]) + room
    near[[a, b]] = False
    return np.flatnonzero(near)


def _crossing(outside: Floats, steps: Floats) -> Floats:
    """Where each line first leaves its box."""
    after = np.maximum((outside > 0).argmax(axis=1), 1)
    lines = np.arange(len(outside))
    # Clearance is flat along a box's middle, so it is taken to grow as fast as just outside.
    slope = outside[lines, np.minimum(after + 1, len(steps) - 1)] - outside[lines, after]
    back = np.clip(outside[lines, after] / np.maximum(slope, 1e-9), 0, 1)
    crossing: Floats = steps[after] - back * steps[1]
    return crossing
