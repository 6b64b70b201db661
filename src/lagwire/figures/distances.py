"""The distance map of `mider`, `emc` and `cmc`."""

import numpy as np
from matplotlib.figure import Figure

from lagwire.arrays import Floats
from lagwire.core.network import Network
from lagwire.figures import style
from lagwire.figures.canvas import Stroke, canvas, signed
from lagwire.figures.layout import FONT_SIZE, Boxes, text_width
from lagwire.figures.palette import GREY, INK, RULE
from lagwire.figures.routes import Route, routes, sample
from lagwire.figures.strongest import Size, omissions, once_each, strongest
from lagwire.figures.words import derived, shortened

DOT = 3.5
WIDEST = 4.5


@style.styled
def distance_map(result: Network, *, most_variables: Size = 120) -> Figure:
    """Draw related variables close together, with arrows as wide as the entropy reduction.

    Parameters
    ----------
    result
        A network from `mider`, `emc` or `cmc`.
    most_variables
        Of a larger network, only the strongest part is drawn.
    """
    method, directed = result.provenance.method, result.directed
    places = derived(result, "map", "mider, emc or cmc")
    selected = once_each(result.selected, directed=directed)
    names, edges = strongest(selected, most_variables)
    if len(places) <= most_variables:
        names = list(places.index)
    points = places.loc[names, ["x", "y"]].to_numpy()
    span = (np.ptp(points, axis=0).max() if names else 0) or 1.0
    scale = (300 + 50 * np.sqrt(len(names))) / span
    dots = Boxes(names, points * scale, np.full((len(names), 2), DOT))
    best = edges["score"].max()
    paths = routes(
        dots, edges, (WIDEST * edges["score"] / best).clip(0.3).tolist(), directed=directed
    )
    strokes, key = signed(paths, edges, directed=directed)
    measure = "entropy reduction" if method == "mider" else "score"
    for share in (1, 0.25) if len(edges) else ():
        key[f"{measure} {share * best:.2g}"] = Stroke(
            sample(0, share * WIDEST, directed=False), GREY
        )
    unit = float(f"{span / 5:.1g}")
    labels, middles = _labels(dots, paths), [dots.centres]
    corner = np.vstack([*middles, labels.centres - labels.halves, [[0, 0]]]).min(axis=0) - [0, 14]
    everything = Boxes(
        [],
        np.vstack([*middles, labels.centres, corner]),
        np.vstack([dots.halves, labels.halves, [0, 0]]),
    )
    caption = (
        "Related variables lie close together. Two dimensions only approximate the distances. "
    )
    caption += omissions(names, len(edges), result.variables, len(selected))
    sheet, axes = canvas(everything, strokes, key, f"Distance map by {method}", caption)
    axes.plot(corner[0] + np.array([0, unit * scale]), [corner[1]] * 2, color=INK, lw=1, marker="|")
    axes.text(
        corner[0] + unit * scale + 6, corner[1], f"distance {unit:g}", va="center", color=GREY
    )
    axes.plot(*dots.centres.T, "o", color=INK, mec="white", ms=2 * DOT + 1)
    for name, dot, centre, half in zip(
        names, dots.centres, labels.centres, labels.halves, strict=True
    ):
        axes.text(*centre, style.label(name), ha="center", va="center_baseline", size=FONT_SIZE)
        nearest = np.clip(dot, centre - half, centre + half)
        if np.hypot(*(nearest - dot)) > 3 * DOT:
            axes.plot(*np.column_stack([dot, nearest]), color=RULE, lw=0.7, zorder=0)
    return sheet


def _labels(dots: Boxes, paths: list[Route]) -> Boxes:
    """For each dot, the nearest place for its name that covers no dot or name, and few lines."""
    t = np.linspace(0, 1, 40)[:, None]
    along = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    lines = np.vstack([np.empty((0, 2)), *(along @ path.curve for path in paths)])
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    ways = np.column_stack([np.cos(turns), np.sin(turns)])
    centres, halves = dots.centres, dots.halves
    for name, dot in zip(dots.names, dots.centres, strict=True):
        half = np.array([text_width(shortened(name)) / 2 + 1, 0.62 * FONT_SIZE])
        best: tuple[float, Floats] = (np.inf, dot)
        reach = DOT + 2
        while reach < best[0]:
            spots = dot + reach * ways + half * np.clip(1.5 * ways, -1, 1)
            taken = (np.abs(spots[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
            crossed = (np.abs(spots[:, None] - lines) < half + 2).all(axis=2).sum(axis=1)
            cost = np.where(taken, np.inf, reach + np.minimum(8 * crossed, 30))
            best = min(best, (cost.min(), spots[cost.argmin()]), key=lambda option: option[0])
            reach += 8
        centres, halves = np.vstack([centres, best[1]]), np.vstack([halves, half])
    return Boxes(dots.names, centres[len(dots.names) :], halves[len(dots.names) :])
