"""A network coloured against a reference."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lagwire.core.network import Network, once_each, require_network
from lagwire.errors import InputError, listing
from lagwire.figures import style
from lagwire.figures.canvas import Stroke, box_key, canvas, draw_boxes
from lagwire.figures.layout import arrange
from lagwire.figures.palette import BLUE, GREY, INK, PURPLE, VERMILION
from lagwire.figures.routes import routes, sample, sign_key
from lagwire.figures.strongest import Size, omissions, strongest
from lagwire.figures.words import labels, origin

# The colour, dashes and width of each verdict.
LOOKS = {
    "right": (BLUE, "-", 1.7),
    "wrong sign": (PURPLE, "-.", 1.7),
    "not in the reference": (VERMILION, "--", 1.3),
    "missed": (GREY, ":", 1.1),
}
PAIR = ["source", "target"]


@style.styled
def against_reference(
    result: Network, reference: pd.DataFrame, *, most_variables: Size = 120
) -> Figure:
    """Draw the selected edges and the true ones, marked as right, false or missed.

    Parameters
    ----------
    result
        An inferred network.
    reference
        The true edges, as `source`, `target` and, if known, `sign`.
        `lagwire.evaluation.read_reference` makes this table from a file.
    most_variables
        Of a larger network, only the strongest part is drawn.
    """
    require_network(result)
    directed = result.directed
    judged = _judged(result, reference)
    names, edges = strongest(judged, most_variables)
    boxes = arrange(names, edges, labels(result, names))
    looks = [LOOKS[verdict] for verdict in edges["verdict"]]
    paths = routes(boxes, edges, [width for _, _, width in looks], directed=directed)
    strokes = [Stroke(path, *look[:2]) for path, look in zip(paths, looks, strict=True)]
    counts = judged["verdict"].value_counts()
    key = {
        f"{verdict} ({counts[verdict]:,})": Stroke(sample(0, width, directed=False), colour, dashes)
        for verdict, (colour, dashes, width) in LOOKS.items()
        if verdict in counts
    }
    key |= {meaning: Stroke(path, INK) for _, meaning, path in sign_key(edges, directed=directed)}
    variables = list({*result.variables, *judged["source"], *judged["target"]})
    caption = "Self-edges are left out. " + ("" if directed else "Direction is ignored. ")
    caption += omissions(names, len(edges), variables, len(judged))
    title = f"Edges selected by {result.provenance.method}, against the reference"
    sheet, axes = canvas(
        boxes, strokes, key | box_key(result, names), title + origin(result), caption
    )
    draw_boxes(axes, boxes, result)
    return sheet


def _judged(result: Network, reference: pd.DataFrame) -> pd.DataFrame:
    """The selected edges and then the missed ones, each with its `verdict`."""
    if not isinstance(reference, pd.DataFrame) or not set(PAIR) <= set(reference):
        raise InputError(
            "Give the reference as a table with `source` and `target`, "
            "such as lagwire.evaluation.read_reference(path)."
        )
    true = reference[PAIR].astype(str).assign(sign=reference.get("sign", 0))
    if len(true) and not true[PAIR].isin(result.variables).any(axis=None):
        raise InputError(
            f"The reference names {listing(true['source'].unique(), 3)}, but the network "
            f"{listing(result.variables, 3)}. Give both the same names."
        )
    if not result.directed:
        true = pd.concat([true, true.assign(source=true["target"], target=true["source"])])
    true, found = true.drop_duplicates(PAIR), result.selected[[*PAIR, "sign"]]
    true_sign = found.merge(true, on=PAIR, how="left")["sign_y"]
    verdicts = np.select(
        [true_sign.isna(), true_sign * found["sign"] < 0],
        ["not in the reference", "wrong sign"],
        "right",
    )
    both = pd.concat([found.assign(verdict=verdicts), true.assign(verdict="missed")])
    both = both[both["source"] != both["target"]].drop_duplicates(PAIR)
    return once_each(both, directed=result.directed)
