"""The distance map of `mider`, `emc` and `cmc`."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lagwire.arrays import Floats
from lagwire.core.network import Network, require_network
from lagwire.errors import InputError
from lagwire.figures import style
from lagwire.figures.canvas import Stroke, canvas, signed
from lagwire.figures.layout import FONT_SIZE, Boxes, text_width
from lagwire.figures.palette import GREY, INK
from lagwire.figures.routes import Route, routes, sample
from lagwire.figures.strongest import Size, omissions, strongest
from lagwire.figures.words import derived, origin, shortened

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
    require_network(result)
    method, directed = result.provenance.method, result.directed
    places = derived(result, "map", "mider, emc or cmc")
    selected = result.findings
    mapped = selected[selected[["source", "target"]].isin(places.index).all(axis=1)]
    names, edges = strongest(mapped, most_variables)
    if len(places) <= most_variables or not names:
        names = list(places.index[:most_variables])
    if not names:
        raise InputError("No variable varies, so there is nothing to map. Give other data.")
    points = places.loc[names, ["x", "y"]].to_numpy()
    span = np.ptp(points, axis=0).max() or 1.0
    scale = (260 + 50 * np.sqrt(len(names))) / span
    dots = Boxes(names, points * scale, np.full((len(names), 2), DOT))

    # MIDER's score is its strength less a discount for bias and luck.
    column, measure = (
        ("strength", "entropy reduction") if "strength" in edges else ("score", "score")
    )
    best = edges[column].max()
    widths = (WIDEST * edges[column] / best).fillna(0).clip(0.3).tolist()
    paths = routes(dots, edges, widths, directed=directed)
    strokes, key = signed(paths, edges, directed=directed)
    for share in (1, 0.25) if len(edges) else ():
        line = sample(0, share * WIDEST, directed=False)
        key[f"{measure} {share * best:.2g}"] = Stroke(line, GREY)

    dots = replace(dots, names=[result.data.labels[name] for name in names])
    labels = _labels(dots, paths)
    centres, halves = (
        np.vstack([dots.centres, labels.centres]),
        np.vstack([dots.halves, labels.halves]),
    )
    # The scale bar lies above all else.
    left, top = (centres - halves).min(axis=0) - [0, 14]
    everything = Boxes([], np.vstack([centres, [left, top]]), np.vstack([halves, [0, 0]]))
    caption = "Related variables lie close together, as far as two dimensions allow. "
    caption += omissions(names, len(edges), result.variables, len(selected))
    sheet, axes = canvas(
        everything, strokes, key, f"Distance map by {method}{origin(result)}", caption
    )
    unit = float(f"{span / 5:.1g}")
    axes.plot([left, left + unit * scale], [top, top], color=INK, lw=1, marker="|")
    axes.text(left + unit * scale + 6, top, f"distance {unit:g}", va="center", color=GREY)
    _draw_dots(axes, dots, labels)
    return sheet


def _draw_dots(axes: Axes, dots: Boxes, labels: Boxes) -> None:
    """Draw the dots and their names, with a thin line to a name that had to move away."""
    axes.plot(*dots.centres.T, "o", color=INK, mec="white", ms=2 * DOT + 1)
    for number, name in enumerate(dots.names):
        dot, centre, half = dots.centres[number], labels.centres[number], labels.halves[number]
        axes.text(centre[0], centre[1], style.label(name), ha="center", va="center_baseline")
        nearest = np.clip(dot, centre - half, centre + half)
        if np.hypot(*(nearest - dot)) > 3 * DOT:
            axes.plot(*np.column_stack([dot, nearest]), color=GREY, lw=0.5, zorder=0)


def _labels(dots: Boxes, paths: list[Route]) -> Boxes:
    """For each dot, the nearest place for its name that covers no dot or name, and few lines."""
    lines = np.vstack([np.empty((0, 2)), *(path.points(40) for path in paths)])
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
