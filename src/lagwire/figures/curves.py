"""Precision against recall."""

from collections.abc import Mapping
from itertools import cycle, product

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lagwire.errors import InputError
from lagwire.figures import style
from lagwire.figures.palette import GREY, SERIES


@style.styled
def precision_recall(
    curves: Mapping[str, pd.DataFrame],
    defaults: Mapping[str, tuple[float, float]] | None = None,
    *,
    chance: float | None = None,
    title: str = "",
    axes: Axes | None = None,
) -> Figure:
    """Draw one precision-recall curve per method.

    Parameters
    ----------
    curves
        For each label, a table with `recall` and `precision`, in order of rising recall.
    defaults
        For some labels, the recall and the precision of the method's own selection, to mark.
    chance
        The precision of a random ranking.
    title
        A heading.
    axes
        A panel to draw in. Its figure gets one legend, from the first panel drawn.
    """
    if not isinstance(curves, Mapping):
        raise InputError("Give a dict from each label to a table with `recall` and `precision`.")
    panel = axes or style.figure(6.0, 4.2).add_subplot()
    sheet = panel.figure.figure
    keys = []
    looks = zip(cycle(product(["-", "--", "-."], SERIES)), cycle(style.MARKERS))
    for (name, curve), ((dashes, colour), marker) in zip(curves.items(), looks, strict=False):
        # Steps, since a straight line between two points would overstate the precision.
        recall, precision = [0, *curve["recall"]], [*curve["precision"][:1], *curve["precision"]]
        if len(curve):
            panel.step(recall, precision, where="pre", color=colour, ls=dashes, lw=1.4)
        key = Line2D([], [], color=colour, ls=dashes, label=style.label(name))
        if defaults and name in defaults:
            panel.plot(*defaults[name], marker, color=colour, mec="white", ms=8, zorder=3)
            key.set_marker(marker)
        keys.append(key)
    if chance is not None:
        keys.append(panel.axhline(chance, color=GREY, ls=":", lw=1, label="chance"))
    panel.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel="Recall", ylabel="Precision")
    panel.set_title(style.label(title, 60))
    if keys and not sheet.legends:
        marks = "Marks: the\nselected edges" if defaults else None
        sheet.legend(handles=keys, loc="outside right center", title=marks, alignment="left")
    return sheet
