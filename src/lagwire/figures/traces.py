"""The series, with the thresholds that divide on from off."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lagwire.arrays import Ints
from lagwire.core.network import Network, require_network
from lagwire.core.series import TimeSeries
from lagwire.figures import style
from lagwire.figures.palette import BLUE, PALE, VERMILION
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
    thresholds = {} if binary else result.details.thresholds
    shown = data.series[:MOST_SERIES]
    sheet = style.figure(
        min(5 + 1.5 * len(shown), 10), 1.5 + (0.4 if binary else 0.72) * len(names)
    )
    panels = sheet.subplots(len(names), len(shown), sharex="col", sharey="row", squeeze=False)
    for number, column in enumerate(panels.T):
        rows = np.flatnonzero(data.series_of_row == number)[:MOST_POINTS]
        for place, (name, axes) in enumerate(zip(names, column, strict=True)):
            _draw(axes, data, rows, place)
            if name in thresholds:
                axes.axhline(thresholds[name], color=VERMILION, ls="--", lw=1)
        column[-1].set_xlabel(style.label(time_label(data)))
        column[-1].xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        if len(data.series) > 1:
            column[0].set_title(f"Series {style.label(shown[number], 14)}", size=9)
    for name, axes in zip(names, panels[:, 0], strict=True):
        label = style.label(result.data.labels[name]) + "\n(input)" * (name in data.design.inputs)
        axes.set_ylabel(label, rotation=0, ha="right", va="center")
        if binary:
            axes.set(ylim=(-0.3, 1.3), yticks=[0, 1])
    sheet.align_ylabels()
    caption = [
        "Above its dashed line, a variable counts as on." if thresholds else "",
        "Bars show the standard deviation of replicates." * (data.design.spread is not None),
        "Dots mark the measured points." * (data.design.interpolated is not None),
        "A shaded variable was knocked out or set." * bool(data.held.any()),
        choice,
        f"The first {len(shown)} of {len(data.series):,} series." * (shown != data.series),
        f"The first {MOST_POINTS:,} points." * (max(data.lengths[: len(shown)]) > MOST_POINTS),
    ]
    title = "Series and their thresholds" if thresholds else "Series"
    style.heading(sheet, title, " ".join(filter(None, caption)))
    return sheet


def _draw(axes: Axes, data: TimeSeries, rows: Ints, column: int) -> None:
    design, times, values = data.design, data.times[rows], data.values[rows, column]
    measured = None if design.interpolated is None else (~design.interpolated[rows]).tolist()
    size = 4 if len(rows) < 99 else 1
    axes.plot(times, values, ".-", color=BLUE, lw=1, ms=size, markevery=measured)
    if design.spread is not None:
        spread = design.spread[rows, column]
        axes.vlines(times, values - spread, values + spread, color=BLUE, lw=0.6)
    if data.held[rows[0], column]:
        axes.set_facecolor(PALE)
