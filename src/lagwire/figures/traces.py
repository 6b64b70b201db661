"""The series, with the thresholds that divide on from off."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from lagwire.arrays import Ints
from lagwire.core.network import Network, require_network
from lagwire.core.series import TimeSeries
from lagwire.figures import style
from lagwire.figures.marks import BOX_MARKS, box_marks
from lagwire.figures.palette import GREY, SERIES
from lagwire.figures.strongest import featured
from lagwire.figures.words import condition_labels, level_label, origin, time_label
from lagwire.options import Names

MOST_VARIABLES = 12
MOST_CONDITIONS = 6
MOST_POINTS = 1000
# On/off courses would hide one another, so each condition is drawn this much above the last.
STAGGER = 0.05


@style.styled
def series(result: Network, variables: Names | None = None) -> Figure:
    """Draw a panel per variable, with the conditions overlaid and any on/off thresholds.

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
    binary, marks = result.data.is_binary, box_marks(data)
    thresholds = {} if binary else result.details.thresholds
    conditions = _courses(data)
    shown = dict(list(conditions.items())[:MOST_CONDITIONS])
    longest = max(len(rows) for courses in shown.values() for rows in courses)
    across = min(len(names), 3) if longest < 99 else 1
    down = -(-len(names) // across)
    sheet = style.figure(9, 1.3 + down * (1.2 if binary or across == 1 else 1.8))
    for place, name in enumerate(names):
        axes = sheet.add_subplot(down, across, place + 1)
        for number, courses in enumerate(shown.values()):
            _draw(axes, data, courses, place, number, STAGGER * number * binary)
        if name in thresholds:
            axes.axhline(thresholds[name], color=GREY, ls="--", lw=1)
        kind = BOX_MARKS[marks[name]].meaning
        axes.set_title(style.label(result.data.labels[name]) + f" ({kind})" * bool(kind))
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
        if place >= len(names) - across:
            axes.set_xlabel(style.label(time_label(data)))
        if binary:
            axes.set(ylim=(-0.2, 1.4), yticks=[0, 1])
        elif place % across == 0:
            axes.set_ylabel(level_label(data))
    if len(conditions) > 1:
        lines = [
            Line2D([], [], color=SERIES[n], marker=style.MARKERS[n], ms=4)
            for n in range(len(shown))
        ]
        sheet.legend(lines, map(style.label, shown), loc="outside right center")
    caption = [
        "Above its dashed line, a variable counts as on." if thresholds else "",
        "Points are replicates, and lines their mean." * any(len(c) > 1 for c in shown.values()),
        "Bars show the standard deviation of replicates." * (data.design.spread is not None),
        "Points mark what was measured." * (data.design.interpolated is not None),
        "A dotted variable was knocked out or set." * bool(data.held.any()),
        choice,
        f"The first {len(shown)} of {len(conditions):,} conditions."
        * (len(shown) < len(conditions)),
        f"The first {MOST_POINTS:,} points." * (longest > MOST_POINTS),
    ]
    title = "Series and their thresholds" if thresholds else "Series"
    style.heading(sheet, title + origin(result), " ".join(filter(None, caption)))
    return sheet


def _courses(data: TimeSeries) -> dict[str, list[Ints]]:
    """The rows of each series, by condition. Samples outside a course come last."""
    starts = np.cumsum(data.lengths)[:-1]
    each = zip(condition_labels(data), np.split(np.arange(len(data.times)), starts), strict=True)
    conditions: dict[str, list[Ints]] = {}
    for condition, rows in sorted(each, key=lambda pair: len(pair[1]) == 1):
        conditions.setdefault(condition, []).append(rows)
    return conditions


def _draw(
    axes: Axes, data: TimeSeries, courses: list[Ints], column: int, number: int, shift: float
) -> None:
    """One condition: its replicates as points, and a line through their mean at each time."""
    courses = [rows[:MOST_POINTS] for rows in courses]
    rows, colour = np.concatenate(courses), SERIES[number]
    design, times, values = data.design, data.times[rows], data.values[rows, column] + shift
    # Replicates that were sampled at other times have no mean, so each gets its own line.
    is_one_clock = len({tuple(data.times[own]) for own in courses}) == 1
    for own in [rows] if is_one_clock else courses:
        mean = pd.Series(data.values[own, column] + shift).groupby(data.times[own]).mean()
        axes.plot(mean.index, mean, ":" if data.held[own, column].any() else "-", c=colour, lw=1)
    seen = slice(None) if design.interpolated is None else ~design.interpolated[rows]
    size = 7 if max(map(len, courses)) < 99 else 1
    axes.scatter(times[seen], values[seen], size, colour, marker=style.MARKERS[number], lw=0)
    if design.spread is not None:
        spread = design.spread[rows, column]
        axes.vlines(times, values - spread, values + spread, color=colour, lw=0.6)
