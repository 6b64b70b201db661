"""The signed network."""

from pathlib import Path

from matplotlib.figure import Figure

from lagwire.core.network import Network
from lagwire.errors import counted
from lagwire.figures import style
from lagwire.figures.canvas import Stroke, canvas, draw_boxes
from lagwire.figures.layout import arrange
from lagwire.figures.palette import OF_SIGN
from lagwire.figures.routes import MEANINGS, routes, sample
from lagwire.figures.strongest import omissions, once_each, strongest, widths
from lagwire.figures.words import score_name
from lagwire.options import Count, checked

MOST_VARIABLES = 120
EDGES_PER_VARIABLE = 3
# Up to this many variables, those with no edge are drawn too.
FEW = 30


@style.styled
def network(result: Network, *, most_variables: Count = MOST_VARIABLES) -> Figure:
    """Draw the selected edges: arrows activate, bars inhibit, and wider means a higher score.

    Parameters
    ----------
    result
        An inferred network.
    most_variables
        Of a larger network, only the strongest part is drawn.
    """
    most_variables = checked("most_variables", most_variables, Count)
    directed = result.directed
    selected = once_each(result.selected, directed=directed)
    names, edges = strongest(selected, most_variables, EDGES_PER_VARIABLE * most_variables)
    if len(result.variables) <= min(FEW, most_variables):
        names = list(result.variables)
    boxes = arrange(names, edges)
    paths = routes(boxes, edges, widths(result, edges), directed=directed)
    strokes = [Stroke(path, OF_SIGN[sign]) for path, sign in zip(paths, edges["sign"], strict=True)]
    key = {
        meaning: Stroke(sample(sign, directed=directed), OF_SIGN[sign])
        for sign, meaning in MEANINGS[directed].items()
        if (edges["sign"] == sign).any()
    }
    if len(selected):
        caption = f"Wider lines have a higher {score_name(result)}. "
        caption += "" if directed else "The method gives no direction. "
        caption += omissions(names, len(edges), result.variables, len(selected))
    else:
        caption = " ".join(result.notes)
    title = f"{counted(len(selected), 'edge')} selected by {result.provenance.method}"
    sheet, axes = canvas(boxes, strokes, key, title, caption)
    draw_boxes(axes, boxes)
    return sheet


def write(result: Network, path: Path) -> None:
    """Write the signed network as .png, .svg or .pdf."""
    style.save(network(result), path)
