"""The series, with the thresholds that divide on from off."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lagwire.core.network import Network, require_network
from lagwire.figures import style
from lagwire.figures.palette import BLUE, VERMILION
from lagwire.figures.strongest import featured
from lagwire.figures.words import time_label
from lagwire.options import Names

MOST_VARIABLES = 12
MOST_SERIES = 5
MOST_POINTS = 1000


@style.styled
def series(result: Network, variables: Names | None = None) -> Figure:
    """Draw a row of panels per variable and a column per series, with any on/off thresholds.

    Parameters
    ----------
    result
        An inferred network. It has thresholds if it has rules.
    variables
        By default, those with the strongest edges.
    """
    require_network(result)
    names, choice = featured(result, variables, MOST_VARIABLES)
    data = result.data.select(names).with_skipped_rows()
    binary = result.data.is_binary
    thresholds = {} if binary else result.details.get("thresholds", {})
    shown = data.series[:MOST_SERIES]
    sheet = style.figure(
        min(5 + 1.5 * len(shown), 10), 1.5 + (0.4 if binary else 0.72) * len(names)
    )
    panels = sheet.subplots(len(names), len(shown), sharex="col", sharey="row", squeeze=False)
    for number, column in enumerate(panels.T):
        rows = np.flatnonzero(data.series_of_row == number)[:MOST_POINTS]
        for name, values, axes in zip(names, data.values[rows].T, column, strict=True):
            axes.plot(
                data.times[rows], values, ".-", color=BLUE, lw=1, ms=4 if len(rows) < 99 else 1
            )
            if name in thresholds:
                axes.axhline(thresholds[name], color=VERMILION, ls="--", lw=1)
        column[-1].set_xlabel(style.label(time_label(data)))
        column[-1].xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        if len(data.series) > 1:
            column[0].set_title(f"Series {style.label(shown[number], 14)}", size=9)
    for name, axes in zip(names, panels[:, 0], strict=True):
        axes.set_ylabel(style.label(name), rotation=0, ha="right", va="center")
        if binary:
            axes.set(ylim=(-0.3, 1.3), yticks=[0, 1])
    sheet.align_ylabels()
    caption = [
        "Above its dashed line, a variable counts as on." if thresholds else "",
        choice,
        f"The first {len(shown)} of {len(data.series):,} series." * (shown != data.series),
        f"The first {MOST_POINTS:,} points." * (max(data.lengths[: len(shown)]) > MOST_POINTS),
    ]
    title = "Series and their thresholds" if thresholds else "Series"
    style.heading(sheet, title, " ".join(filter(None, caption)))
    return sheet
