"""A grid of on/off states."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from lagwire.arrays import Floats
from lagwire.figures import style
from lagwire.figures.palette import RULE

OFF, ON = "#e3e7ed", "#3d9bd4"
STATE_KEY = {"on": Patch(fc=ON), "off": Patch(fc=OFF), "unknown": Patch(fc="white", ec=RULE)}


def draw_states(axes: Axes, states: Floats, names: Sequence[str]) -> None:
    """Draw a column for each row of `states`, and a labelled row for each variable."""
    across, down = (np.arange(count + 1) - 0.5 for count in states.shape)
    colours = ListedColormap([OFF, ON])
    axes.pcolormesh(across, down, states.T, cmap=colours, vmin=0, vmax=1, ec="white", lw=0.4)
    axes.set_yticks(range(len(names)), [style.label(name) for name in names])
    axes.set_ylim(down[-1], down[0])
    axes.tick_params("y", length=0)
    axes.spines[:].set_visible(False)
