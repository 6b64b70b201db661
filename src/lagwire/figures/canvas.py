"""Boxes and routes on a Matplotlib figure, one point of the layout to one point of the page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from lagwire.figures import style
from lagwire.figures.layout import FONT_SIZE, Boxes, text_width
from lagwire.figures.palette import GREY, OF_SIGN, PALE
from lagwire.figures.routes import Route, extent, sign_key

NARROWEST = 400.0
MARGIN = 12.0
LINE = 13.0


class Stroke(NamedTuple):
    route: Route
    colour: str
    dashes: str = "-"


def signed(
    paths: Sequence[Route], edges: pd.DataFrame, *, directed: bool
) -> tuple[list[Stroke], dict[str, Stroke]]:
    """Routes in the colours of their signs, and the key to those."""
    strokes = [Stroke(path, OF_SIGN[sign]) for path, sign in zip(paths, edges["sign"], strict=True)]
    key = sign_key(edges, directed=directed)
    return strokes, {meaning: Stroke(path, OF_SIGN[sign]) for sign, meaning, path in key}


def canvas(
    boxes: Boxes, strokes: Sequence[Stroke], key: dict[str, Stroke], title: str, caption: str
) -> tuple[Figure, Axes]:
    """A page that just holds the edges, under a title, and above their key and a caption."""
    (left, top), (width, height) = extent(boxes, [stroke.route for stroke in strokes])
    page = max(width, NARROWEST, text_width(title) * 1.1)
    left -= (page - width) / 2
    axes = style.StyledFigure().add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.text(left, top - 6, style.label(title, len(title)), size=11)
    for stroke in reversed(strokes):
        _draw(axes, stroke)
    x, y = left, top + height + LINE * bool(key)
    for meaning, stroke in key.items():
        if x + 32 + text_width(meaning) > left + page:
            x, y = left, y + LINE
        _draw(axes, stroke, shift=(x, y))
        axes.text(x + 32, y, meaning, va="center")
        x += 44 + text_width(meaning)
    y += 3
    for line in style.wrapped(caption, page):
        y += LINE
        axes.text(left, y, line, va="center", color=GREY)
    low, high = np.array([left, top - 16]) - MARGIN, np.array([left + page, y + 4]) + MARGIN
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]))
    sheet = axes.figure.figure
    sheet.set_size_inches(*(high - low) / 72)
    return sheet, axes


def draw_boxes(axes: Axes, boxes: Boxes, labels: Sequence[str]) -> None:
    """Draw each variable's box, with its name inside."""
    for name, centre, half in zip(labels, boxes.centres, boxes.halves, strict=True):
        corners = f"round,pad=0,rounding_size={half[1]}"
        box = FancyBboxPatch(tuple(centre - half), 2 * half[0], 2 * half[1], corners)
        box.set(facecolor=PALE, edgecolor=GREY, linewidth=0.7)
        axes.add_artist(box)
        x, y = centre
        axes.text(x, y + 0.35 * FONT_SIZE, style.label(name), ha="center", size=FONT_SIZE)


def _draw(axes: Axes, stroke: Stroke, shift: tuple[float, float] = (0, 0)) -> None:
    route, colour = stroke.route, stroke.colour
    line = Path(route.curve + shift, [Path.MOVETO, *[Path.CURVE4] * 3])
    axes.add_artist(PathPatch(line, fill=False, ec=colour, lw=route.width, ls=stroke.dashes))
    for tip in route.tips:
        fill = "white" if route.hollow else colour
        axes.add_artist(Polygon(tip + shift, fc=fill, ec=colour, lw=0.9 if route.hollow else 0))
