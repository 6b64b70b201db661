"""Panels of courses over time, with the conditions overlaid and replicates as points."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.series import TimeSeries
from lagwire.figures import style
from lagwire.figures.layout import text_width
from lagwire.figures.marks import BOX_MARKS, box_marks
from lagwire.figures.palette import GREY, SERIES
from lagwire.figures.words import condition_labels, level_label, time_label

MOST_CONDITIONS = 6
MOST_POINTS = 1000
# On/off courses would hide one another, so each condition is drawn this much above the last.
STAGGER = 0.05
# In points: the page's width, a line of text, and the room for a panel's title.
_WIDTH, _LINE, _TITLE = 648, 13, 26


class Panel(NamedTuple):
    title: str
    unit: str
    values: Floats
    line: Floats | None = None  # in place of the mean of the values
    readings: Floats | None = None  # rows x replicates
    spread: Floats | None = None
    held: Flags | None = None
    threshold: float | None = None
    is_binary: bool = False
    remark: str = ""
    # Panels that name the same share their scale.
    scale: str | None = None


def level_panel(data: TimeSeries, name: str) -> Panel:
    own = data.select([name])
    design, kind = own.design, BOX_MARKS[box_marks(own)[name]].meaning
    return Panel(
        style.label(data.labels[name]) + f" ({kind})" * bool(kind),
        "" if data.is_binary else level_label(data),
        own.values[:, 0],
        readings=None if design.readings is None else design.readings[:, 0],
        spread=None if design.spread is None else design.spread[:, 0],
        held=own.held[:, 0],
        is_binary=data.is_binary,
    )


def courses_of(data: TimeSeries) -> dict[str, list[Ints]]:
    """The rows of each series, by condition. Samples outside a course come last."""
    starts = np.cumsum(data.lengths)[:-1]
    each = zip(condition_labels(data), np.split(np.arange(len(data.times)), starts), strict=True)
    conditions: dict[str, list[Ints]] = {}
    for condition, rows in sorted(each, key=lambda pair: len(pair[1]) == 1):
        conditions.setdefault(condition, []).append(rows)
    return conditions


def sheet_of(
    data: TimeSeries,
    panels: Sequence[Panel],
    shown: Mapping[str, list[Ints]],
    title: str,
    caption: Sequence[str],
    *,
    across: int,
    height: float,
) -> Figure:
    """The panels in a grid, `height` inches to a row, with a caption that explains their marks."""
    sheet, lowest = style.StyledFigure(), len(panels) - across
    drawn = [[rows[:MOST_POINTS] for rows in courses] for courses in shown.values()]
    rows = np.concatenate([own for courses in drawn for own in courses])
    grid = [sheet.add_axes((0, 0, 1, 1)) for _ in panels]
    times, widest = _range(data.times[rows]), 0.0
    for place, (axes, panel) in enumerate(zip(grid, panels, strict=True)):
        alike = [own for own in panels if own is panel or (own.scale and own.scale == panel.scale)]
        levels = (-0.2, 1.4) if panel.is_binary else _range(*(_reach(own, rows) for own in alike))
        axes.set(xlim=times, ylim=levels)
        for number, courses in enumerate(drawn):
            _draw(axes, data, panel, courses, number)
        if panel.threshold is not None:
            axes.axhline(panel.threshold, color=GREY, ls="--", lw=1)
        # Given places spare Matplotlib from measuring every label, which takes half its time.
        axes.set_title(panel.title, y=1)
        axes.set_title(panel.remark, y=1, loc="right")
        ticks, words = ([0, 1], ["0", "1"]) if panel.is_binary else _ticks(levels, 4)
        axes.set_yticks(ticks, words)
        widest = max([widest, *map(text_width, words)])
        axes.set_xticks(*_ticks(times, 10 if across == 1 else 4))
        axes.set_xlabel(style.label(time_label(data)) * (place >= lowest))
        axes.set_ylabel(panel.unit * (place % across == 0))
    names = [style.label(name) for name in shown] * (len(set(data.conditions)) > 1)
    if names:
        lines = [
            Line2D([], [], c=SERIES[n], marker=style.MARKERS[n], ms=4) for n in range(len(names))
        ]
        sheet.legend(lines, names, loc="center right")
    longest = max(len(own) for courses in shown.values() for own in courses)
    remarks = [
        *caption,
        *_marks(data, panels, rows, any(len(courses) > 1 for courses in drawn)),
        f"The first {MOST_POINTS:,} points." * (longest > MOST_POINTS),
    ]
    legend = 46 + max(map(text_width, names)) if names else 14
    _arrange(
        sheet,
        grid,
        across,
        72 * height,
        widest + 10,
        legend,
        title,
        " ".join(filter(None, remarks)),
    )
    return sheet


def _marks(data: TimeSeries, panels: Sequence[Panel], rows: Ints, has_repeats: bool) -> list[str]:
    has_repeats |= any(_has_readings(panel)[rows].any() for panel in panels)
    has_fits = any(panel.line is not None for panel in panels)
    return [
        f"Points are replicates{'' if has_fits else ', and lines their mean'}." * has_repeats,
        "Bars show the standard deviation of replicates."
        * any((_bars(panel)[rows] > 0).any() for panel in panels),
        "Points mark what was measured." * (data.design.interpolated is not None),
        "A dotted variable was knocked out or set."
        * any(bool(panel.held is not None and panel.held[rows].any()) for panel in panels),
    ]


def _arrange(
    sheet: Figure,
    grid: Sequence[Axes],
    across: int,
    height: float,
    gutter: float,
    legend: float,
    title: str,
    caption: str,
) -> None:
    """Size the page and place the panels, in points, with room for their ticks and the legend."""
    top = 6 + 14 * len(style.wrapped(title, _WIDTH, 11))
    foot = 12 + _LINE * (1 + len(style.wrapped(caption, _WIDTH)))
    page = np.array([_WIDTH, top + height * -(-len(grid) // across) + foot])
    sheet.set_size_inches(*page / 72)
    style.heading(sheet, title, caption)
    width = (_WIDTH - _LINE - 6 - legend) / across
    for place, axes in enumerate(grid):
        down, along = divmod(place, across)
        corner = _LINE + 6 + along * width + gutter, page[1] - top - (down + 1) * height + _LINE
        size = width - gutter - 6, height - _TITLE - _LINE
        axes.set_position((*np.divide(corner, page), *np.divide(size, page)))
        below, beside = (
            axes.transAxes + ScaledTranslation(x / 72, y / 72, sheet.dpi_scale_trans)
            for x, y in ((0, -20), (-gutter, 0))
        )
        axes.xaxis.set_label_coords(0.5, 0, below)
        axes.yaxis.set_label_coords(0, 0.5, beside)


def _has_readings(panel: Panel) -> Flags:
    if panel.readings is None:
        return np.zeros(len(panel.values), np.bool_)
    return np.asarray(~np.isnan(panel.readings).all(axis=1) & ~np.isnan(panel.values))


def _points(panel: Panel) -> Floats:
    """Rows x replicates. A value that is no mean of readings stands for itself."""
    has_own = _has_readings(panel)[:, None]
    rest = np.where(has_own, np.nan, panel.values[:, None])
    if panel.readings is None:
        return rest
    return np.hstack([np.where(has_own, panel.readings, np.nan), rest])


def _bars(panel: Panel) -> Floats:
    """The spread of replicates that were not kept."""
    return np.where(_has_readings(panel), 0, 0 if panel.spread is None else panel.spread)


def _reach(panel: Panel, rows: Ints) -> Floats:
    """Every level that a panel draws."""
    values, bars = panel.values[rows], _bars(panel)[rows]
    line = values if panel.line is None else panel.line[rows]
    threshold = np.nan if panel.threshold is None else panel.threshold
    return np.hstack([_points(panel)[rows].ravel(), line, values - bars, values + bars, threshold])


def _range(*parts: Floats) -> tuple[float, float]:
    numbers = np.concatenate(parts)
    if np.isnan(numbers).all():
        return 0, 1
    low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
    margin = 0.05 * (high - low if high - low > 1e-9 * abs(high) else abs(high) or 1)
    return low - margin, high + margin


def _ticks(limits: tuple[float, float], most: int) -> tuple[list[float], list[str]]:
    ticks = np.asarray(MaxNLocator(most + 1, steps=[1, 2, 5, 10]).tick_values(*limits))
    inside = [tick for tick in ticks.tolist() if limits[0] <= tick <= limits[1]]
    # Adding 0 clears the sign of a zero.
    return inside, [f"{tick + 0:.12g}".replace("-", "\N{MINUS SIGN}") for tick in inside]


def _draw(axes: Axes, data: TimeSeries, panel: Panel, courses: list[Ints], number: int) -> None:
    """One condition: its replicates as points, and a line through their mean at each time."""
    rows, colour, shift = (
        np.concatenate(courses),
        SERIES[number],
        STAGGER * number * panel.is_binary,
    )
    line = panel.values if panel.line is None else panel.line
    # Replicates that were sampled at other times have no mean, so each gets its own line.
    is_one_clock = len({tuple(data.times[own]) for own in courses}) == 1
    for own in [np.array(courses)] if is_one_clock else [own[None] for own in courses]:
        seen = (~np.isnan(line[own])).sum(axis=0)
        mean = np.nansum(line[own], axis=0) / np.where(seen, seen, np.nan)
        is_held = panel.held is not None and panel.held[own].any()
        axes.plot(data.times[own[0]], mean + shift, ":" if is_held else "-", c=colour, lw=1)
    if data.design.interpolated is not None:
        rows = rows[~data.design.interpolated[rows]]
    points, size = _points(panel)[rows], 7 if max(map(len, courses)) < 99 else 1
    at, replicate = np.nonzero(~np.isnan(points))
    times, marker = data.times[rows], style.MARKERS[number]
    axes.scatter(times[at], points[at, replicate] + shift, size, color=colour, marker=marker, lw=0)
    if ((bars := _bars(panel)[rows]) > 0).any():
        values = panel.values[rows] + shift
        axes.vlines(times, values - bars, values + bars, color=colour, lw=0.6)
