"""The report's picture of the network, as the attributes of SVG shapes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats
from lagwire.core.network import Network
from lagwire.figures.layout import FONT_SIZE, HALF_HEIGHT, arrange
from lagwire.figures.marks import EDGE_MARKS, box_marks, edge_marks, findings
from lagwire.figures.routes import MEANINGS, Route, extent, routes, sample, sign_key, tipped
from lagwire.figures.strongest import omissions, strongest, widths
from lagwire.figures.words import labels, shortened

ALL_DRAWN_UP_TO = 120
FEWEST_VARIABLES, MOST_VARIABLES = 40, 160
MOST_EDGES = 800
# A small network is not blown up to fill the frame.
SMALLEST_VIEW = np.array([440, 320])
# The length of an edge in the drawing of a neighbourhood.
SPOKE = 46.0


def drawing(network: Network, listed: pd.DataFrame) -> dict[str, Any]:
    """Lay out the selected edges, and route the runners-up too, for the slider to show."""
    directed, selected = network.directed, findings(network)
    if len(network.variables) <= ALL_DRAWN_UP_TO:
        names, edges = list(network.variables), listed[:MOST_EDGES]
    else:
        linked = len({*selected["source"], *selected["target"]})
        most = min(max(linked, FEWEST_VARIABLES), MOST_VARIABLES)
        names, edges = strongest(listed, most, MOST_EDGES)
    firm = edges[edges.index < len(selected)]
    boxes = arrange(names, firm, shown := labels(network, names))
    # Spare room in the frame goes between the boxes, where the runners-up need it.
    spare = (SMALLEST_VIEW / extent(boxes, [], margin=40)[1]).min()
    boxes = replace(boxes, centres=boxes.centres * np.clip(spare, 1, 1.6))
    paths = routes(boxes, edges, widths(network, edges), directed=directed)
    corner, size = extent(boxes, paths[: len(firm)], margin=24)
    view = np.maximum(size, SMALLEST_VIEW)
    key = [
        (f"sign{sign}", meaning, _line(path))
        for sign, meaning, path in sign_key(listed, directed=directed)
    ]
    marks, kinds = edge_marks(listed), box_marks(network.data)
    used = {"candidate"}.union(*marks)
    plain = _line(sample(0, directed=False))
    key += [(name, mark.meaning, plain) for name, mark in EDGE_MARKS.items() if name in used]
    places = zip(names, shown, boxes.centres.round(1), boxes.halves.round(1), strict=True)
    return {
        "view": _numbers(np.append(corner - (view - size) / 2, view)),
        "font_size": FONT_SIZE,
        "boxes": [
            {"variable": network.data.columns([name])[0], "name": name, "label": shortened(label)}
            | {"x": x, "y": y, "across": across, "down": down, "mark": kinds[name]}
            for name, label, (x, y), (across, down) in places
        ],
        "edges": [
            {"row": row, "sign": sign, "marks": " ".join(marks[row]), "line": _line(path)}
            for row, sign, path in zip(edges.index, edges["sign"], paths, strict=True)
        ],
        "key": key,
        "box_key": sorted(set(kinds.values()) - {"measured"}),
        "for_scripts": {
            "edgeMarks": [" ".join(own) for own in marks],
            "boxMarks": list(kinds.values()),
            "shapes": {"font": FONT_SIZE, "half": HALF_HEIGHT, "spoke": SPOKE, **_spokes()},
        },
        "omissions": omissions(names, len(firm), network.variables, len(selected), "selected edge"),
    }


def _spokes() -> dict[str, dict[int, dict[str, Any]]]:
    """A level edge of each kind, for the page to draw any variable's neighbourhood with."""
    line = np.linspace([0.0, 0.0], [SPOKE, 0.0], 4)
    return {
        kind: {
            sign: _line(tipped(line, sign, 1.4, directed=is_arrow)) for sign in MEANINGS[is_arrow]
        }
        for kind, is_arrow in (("directed", True), ("undirected", False))
    }


def _line(route: Route) -> dict[str, Any]:
    return {
        "curve": f"M{_numbers(route.curve[0])}C{_numbers(route.curve[1:])}",
        "tips": "".join(f"M{_numbers(tip)}Z" for tip in route.tips),
        "width": round(route.width, 2),
    }


def _numbers(array: Floats) -> str:
    return " ".join(f"{number:.1f}" for number in array.ravel())
