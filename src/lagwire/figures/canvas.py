"""Boxes and routes on a Matplotlib figure, one point of the layout to one point of the page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from lagwire.arrays import Floats
from lagwire.core.network import Network
from lagwire.figures import style
from lagwire.figures.layout import FONT_SIZE, Boxes, text_width
from lagwire.figures.marks import BAND, BOX_MARKS, EDGE_MARKS, BoxMark, box_marks, edge_marks
from lagwire.figures.palette import GREY, INK, OF_SIGN
from lagwire.figures.routes import Route, extent, sample, sign_key
from lagwire.figures.words import labels

NARROWEST = 400.0
MARGIN = 12.0
LINE = 13.0


class Stroke(NamedTuple):
    route: Route
    colour: str
    dashes: str | tuple[float, tuple[float, ...]] = "-"
    band: str | None = None


def signed(
    paths: Sequence[Route], edges: pd.DataFrame, *, directed: bool
) -> tuple[list[Stroke], dict[str, Stroke]]:
    """Routes in the colours of their signs and with their marks, and the key to those."""
    marks = edge_marks(edges)
    looks = zip(paths, edges["sign"], marks, strict=True)
    strokes = [_marked(path, OF_SIGN[sign], own) for path, sign, own in looks]
    signs = sign_key(edges, directed=directed)
    key = {meaning: Stroke(path, OF_SIGN[sign]) for sign, meaning, path in signs}
    for name, mark in EDGE_MARKS.items():
        if any(name in own for own in marks):
            key[mark.meaning] = _marked(sample(0, directed=False), INK, [name])
    return strokes, key


def _marked(route: Route, colour: str, marks: Sequence[str]) -> Stroke:
    stroke = Stroke(route, colour)
    for _, dashes, band in (EDGE_MARKS[name] for name in marks):
        # Matplotlib measures dashes in line widths.
        pattern = (0, tuple(length / route.width for length in dashes))
        stroke = Stroke(route, colour, pattern if dashes else stroke.dashes, band or stroke.band)
    return stroke


def canvas(
    boxes: Boxes,
    strokes: Sequence[Stroke],
    key: Mapping[str, Stroke | BoxMark],
    title: str,
    caption: str,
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
    for meaning, look in key.items():
        if x + 32 + text_width(meaning) > left + page:
            x, y = left, y + LINE
        if isinstance(look, Stroke):
            _draw(axes, look, shift=(x, y))
        else:
            _box(axes, look, np.array([x + 13, y]), np.array([13, 5]))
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


def draw_boxes(axes: Axes, boxes: Boxes, network: Network) -> None:
    """Draw each variable's box, with its name inside."""
    marks, shown = box_marks(network.data), labels(network, boxes.names)
    for name, label, centre, half in zip(
        boxes.names, shown, boxes.centres, boxes.halves, strict=True
    ):
        _box(axes, BOX_MARKS[marks.get(name, "measured")], centre, half)
        x, y = centre
        axes.text(x, y + 0.35 * FONT_SIZE, style.label(label), ha="center", size=FONT_SIZE)


def box_key(network: Network, names: Sequence[str]) -> dict[str, BoxMark]:
    """The key to the boxes of inputs and of variables that were not measured."""
    present = set(map(box_marks(network.data).get, names)) - {"measured"}
    return {mark.meaning: mark for name, mark in BOX_MARKS.items() if name in present}


def _box(axes: Axes, mark: BoxMark, centre: Floats, half: Floats) -> None:
    corners = f"round,pad=0,rounding_size={half[1]}" if mark.is_round else "square,pad=0"
    box = FancyBboxPatch(tuple(centre - half), 2 * half[0], 2 * half[1], corners)
    dashes = (0, mark.dashes) if mark.dashes else "-"
    box.set(facecolor=mark.fill, edgecolor=mark.outline, linewidth=0.7, linestyle=dashes)
    axes.add_artist(box)


def _draw(axes: Axes, stroke: Stroke, shift: tuple[float, float] = (0, 0)) -> None:
    route, colour = stroke.route, stroke.colour
    line = Path(route.curve + shift, [Path.MOVETO, *[Path.CURVE4] * 3])
    if stroke.band:
        axes.add_artist(PathPatch(line, fill=False, ec=stroke.band, lw=BAND, zorder=0))
    axes.add_artist(PathPatch(line, fill=False, ec=colour, lw=route.width, ls=stroke.dashes))
    for tip in route.tips:
        fill = "white" if route.hollow else colour
        axes.add_artist(Polygon(tip + shift, fc=fill, ec=colour, lw=0.9 if route.hollow else 0))
