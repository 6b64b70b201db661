"""The information between one variable and the others, against the lag."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lagwire.core.network import Network, require_network
from lagwire.errors import InputError
from lagwire.figures import style
from lagwire.figures.words import derived, origin


@style.styled
def information_heatmap(result: Network, variable: str | None = None) -> Figure:
    """Draw a variable's information with each of the others, lag by lag, as a heat map.

    Parameters
    ----------
    result
        A network from `mider` or `emc`.
    variable
        By default, the source of the best edge.
    """
    table, title, caption = _information(result, variable, most=40)
    sheet = style.figure(6.4, 2.1 + 0.18 * max(table.shape[1], 5))
    axes = sheet.add_subplot()
    cells = axes.pcolormesh(table.index, range(table.shape[1]), table.T, vmin=0, vmax=_top(table))
    axes.set_yticks(range(table.shape[1]), [style.label(name) for name in table])
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.set_xlabel(_lag_label(result))
    sheet.colorbar(cells, label=_quantity(result))
    style.heading(sheet, title + origin(result), caption)
    return sheet


@style.styled
def information_surface(result: Network, variable: str | None = None) -> Figure:
    """Draw a variable's information with the others as a surface, as the MIDER paper does.

    Parameters
    ----------
    result
        A network from `mider` or `emc`.
    variable
        By default, the source of the best edge.
    """
    table, title, caption = _information(result, variable, most=10)
    # The highest ridge stands at the back, where it hides nothing.
    table = table[table.columns[::-1]]
    sheet = style.figure(7.0, 5.2)
    axes: Any = sheet.add_subplot(projection="3d")
    lags, places = np.meshgrid(table.index, range(table.shape[1]))
    heights = table.T.fillna(0).to_numpy()
    if min(heights.shape) > 1:
        mesh = {"rstride": 1, "cstride": 1, "edgecolor": "white", "linewidth": 0.3}
        axes.plot_surface(lags, places, heights, cmap="cividis", vmin=0, **mesh)
    else:
        axes.stem(lags.ravel(), places.ravel(), heights.ravel(), basefmt=" ")
    names = [style.label(name, 16) for name in table]
    axes.set_yticks(
        range(len(names)), names, ha="left", va="center", rotation=-20, rotation_mode="anchor"
    )
    axes.tick_params("y", pad=-2)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.set(xlabel=_lag_label(result), zlabel=_quantity(result), zlim=(0, _top(table)))
    axes.zaxis.set_ticks_position("lower")
    axes.zaxis.set_label_position("lower")
    axes.view_init(elev=28, azim=-52)
    axes.set_box_aspect((4, 5, 2.6), zoom=1.02)
    # Matplotlib 3.10 places 3D ticks only as it draws, and the layout needs them before that.
    axes.draw(RendererAgg(1, 1, sheet.dpi))  # type: ignore[no-untyped-call]
    style.heading(sheet, title + origin(result), caption)
    return sheet


def _information(result: Network, variable: str | None, most: int) -> tuple[pd.DataFrame, str, str]:
    """The most informative variables' columns, best first; a title; and a caption."""
    require_network(result)
    if variable is None:
        variable = next(iter(result.edges["source"]), result.variables[0])
    table = derived(result, "information", "mider or emc", variable=variable)
    if table.empty:
        raise InputError(
            f"There is no other variable to compare {variable} with. Give two or more."
        )
    best = table.max().sort_values(ascending=False, kind="stable").index[:most]
    variable = result.data.labels[variable]
    caption = f"At each lag, the other variable is read that many steps after {variable}."
    if (table == 0).any(axis=None):
        caption += " Information that chance could explain counts as none."
    if len(best) < table.shape[1]:
        caption += f" Of {table.shape[1]:,} other variables, the {most} most informative."
    return (
        table[best].rename(columns=result.data.labels),
        f"Mutual information with {variable}",
        caption,
    )


def _top(table: pd.DataFrame) -> float:
    return float(table.fillna(0).to_numpy().max()) or 1.0


def _lag_label(result: Network) -> str:
    data = result.data
    if data.is_even and data.time_unit:
        return style.label(f"Lag (steps of {data.step:g} {data.time_unit})", 60)
    return "Lag (steps)"


def _quantity(result: Network) -> str:
    return f"Information ({result.derive('information_unit')})"
