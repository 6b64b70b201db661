"""The signed network."""

from pathlib import Path

from matplotlib.figure import Figure

from lagwire.core.network import Network, require_network
from lagwire.edge_kinds import has_basis
from lagwire.errors import counted
from lagwire.figures import style
from lagwire.figures.canvas import box_key, canvas, draw_boxes, signed
from lagwire.figures.layout import arrange
from lagwire.figures.marks import findings
from lagwire.figures.routes import routes
from lagwire.figures.strongest import Size, omissions, strongest, widths
from lagwire.figures.words import labels, origin, score_name

# Up to this many variables, those with no edge are drawn too.
FEW = 30


@style.styled
def network(result: Network, *, most_variables: Size = 120) -> Figure:
    """Draw the selected edges: arrows activate, bars inhibit, and wider means a higher score.

    Parameters
    ----------
    result
        An inferred network.
    most_variables
        Of a larger network, only the strongest part is drawn.
    """
    require_network(result)
    directed = result.directed
    selected = findings(result)
    names, edges = strongest(selected, most_variables)
    if len(result.variables) <= min(FEW, most_variables):
        names = list(result.variables)
    boxes = arrange(names, edges, labels(result, names))
    paths = routes(boxes, edges, widths(result, edges), directed=directed)
    strokes, key = signed(paths, edges, directed=directed)
    if len(selected):
        caption = f"Wider lines have a higher {score_name(result)}. "
        caption += "" if directed else "The method gives no direction. "
        caption += omissions(names, len(edges), result.variables, len(selected))
    else:
        caption = " ".join(result.notes)
    assumed = int(has_basis(selected, "assumed").sum())
    found = counted(int(selected["selected"].sum()) - assumed, "edge")
    title = f"{found} selected by {result.provenance.method}" + f", {assumed:,} assumed" * bool(
        assumed
    )
    if pairs := len(result.undirected):
        title += f", and {counted(pairs, 'pair')} with no direction"
    sheet, axes = canvas(
        boxes, strokes, key | box_key(result, names), title + origin(result), caption
    )
    draw_boxes(axes, boxes, result)
    return sheet


def write(result: Network, path: Path) -> None:
    """Write the signed network as .png, .svg or .pdf."""
    style.save(network(result), path)
