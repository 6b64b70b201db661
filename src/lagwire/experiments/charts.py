"""The experiments' figures."""

from collections.abc import Mapping, Sequence
from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lagwire.figures import style
from lagwire.figures.palette import SERIES


@style.styled
def lines(rows: Mapping[str, Mapping[str, pd.DataFrame]], across: str) -> Figure:
    """A grid of panels, each from a table with a row per method. Columns share their scale."""
    count = len(next(iter(rows.values())))
    sheet = style.figure(2.1 * count + 1.5, 1.7 * len(rows) + 0.5)
    grid = sheet.subplots(len(rows), count, squeeze=False, sharex=True, sharey="col")
    for panels, (name, tables) in zip(grid, rows.items(), strict=True):
        panels[0].set_ylabel(name)
        for panel, top, (title, table) in zip(panels, grid[0], tables.items(), strict=True):
            top.set_title(title)
            panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
            looks = zip(cycle(product(["-", "--", ":"], SERIES)), cycle(style.MARKERS))
            for method, ((dashes, colour), marker) in zip(table.index, looks, strict=False):
                values = table.loc[method].sort_index()
                panel.plot(values, ls=dashes, c=colour, marker=marker, ms=3, lw=1, label=method)
    sheet.supxlabel(across)
    sheet.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")
    return sheet


@style.styled
def colour_maps(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Tables of values from 0 to 1, with the same rows, side by side."""
    first = next(iter(tables.values()))
    rows, columns = first.shape
    sheet = style.figure(len(tables) * (0.36 * columns + 0.2) + 1.8, 0.22 * rows + 1.6)
    panels = sheet.subplots(1, len(tables), squeeze=False, sharey=True)[0]
    for panel, (title, table) in zip(panels, tables.items(), strict=True):
        image = panel.imshow(table.to_numpy(float), vmin=0, vmax=1, aspect="auto")
        for (row, column), value in np.ndenumerate(table.to_numpy(float)):
            if not np.isnan(value):
                ink = "black" if value > 0.55 else "white"
                panel.text(column, row, f"{value:.2f}", ha="center", va="center", size=7, c=ink)
        panel.set_title(title)
        panel.set_xticks(range(columns), table.columns, rotation=_slant(list(table.columns)))
        panel.set_yticks(range(rows), table.index)
    sheet.colorbar(image, ax=panels)
    return sheet


def _slant(labels: Sequence[str]) -> int:
    return 90 if max(map(len, labels)) > 3 else 0
