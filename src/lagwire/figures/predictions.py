"""Observed states against those that the rules predict."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lagwire.arrays import Ints
from lagwire.core.network import Network, model_of, require_network
from lagwire.core.series import TimeSeries
from lagwire.figures import style
from lagwire.figures.palette import INK
from lagwire.figures.states import STATE_KEY, draw_states
from lagwire.figures.strongest import featured
from lagwire.figures.words import labels, origin, time_label
from lagwire.logic.states import States
from lagwire.options import Names

MOST_VARIABLES = 24
MOST_POINTS = 84


@style.styled
def predicted_states(result: Network, variables: Names | None = None) -> Figure:
    """Draw the observed on/off states above what the rules predict from each time point before.

    Parameters
    ----------
    result
        A network with rules.
    variables
        By default, those with the strongest edges.
    """
    require_network(result)
    model = model_of(result)
    names, choice = featured(result, variables, MOST_VARIABLES)
    binarised = States.of(result.data.select(model.variables), result.details.thresholds)
    data, states = binarised.data, binarised.values[:MOST_POINTS]
    shown, later = data.columns(names), data.pairs(1)[1]
    later = later[later < len(states)]
    predicted = np.full(states.shape, np.nan)
    predicted[later] = np.where(binarised.ruled.T[later], model.predict(states[later - 1]), np.nan)
    observed, predicted = states[:, shown], predicted[:, shown]
    starts = np.flatnonzero(data.position_of_row[: len(states)] == 0)
    wrong = np.abs(predicted - observed) == 1

    sheet = style.figure(max(5.5, 2 + 0.105 * len(states)), 2.4 + 0.32 * len(names))
    above, below = sheet.subplots(2, sharex=True)
    for axes, cells in ((above, observed), (below, predicted)):
        draw_states(axes, cells, labels(result, names))
        for start in starts[1:]:
            axes.axvline(start - 0.5, color=INK, lw=0.9)
    above.set_title("Observed")
    below.set_title("Predicted from the time point before")
    crosses = below.plot(*np.nonzero(wrong), "x", color=INK, ms=4.5, mew=1.2)
    _mark_time(below, data, starts, len(states))
    keys = [*STATE_KEY.values(), *crosses]
    above.legend(
        keys,
        [*STATE_KEY, "wrong"],
        ncols=4,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        borderpad=0,
        handlelength=1,
        columnspacing=1.2,
    )
    scored = int((~np.isnan(predicted + observed)).sum())
    caption = f"{scored - wrong.sum():,} of the {scored:,} predictions shown are right, "
    caption += f"on the data that the rules were fitted to. {choice}".strip()
    if len(states) < len(data.values):
        caption += f" The first {len(states)} of {len(data.values):,} time points."
    style.heading(
        sheet, f"States, and the rules by {result.provenance.method}{origin(result)}", caption
    )
    return sheet


def _mark_time(axes: Axes, data: TimeSeries, starts: Ints, columns: int) -> None:
    """Label the series where they start, or a lone series' times, as densely as there is room."""
    if len(starts) > 1:
        ticks, texts = starts, [style.label(name, 12) for name in data.series[: len(starts)]]
    else:
        ticks, texts = np.arange(columns), [f"{time:.4g}" for time in data.times[:columns]]
    # A letter is at most as wide as a column.
    room = (max(map(len, texts)) + 1) * min(1, columns / 36)
    stride = int(np.ceil(room / np.diff(ticks).min(initial=columns)))
    axes.set_xticks(ticks[::stride], texts[::stride], ha="left" if len(starts) > 1 else "center")
    axes.set_xlabel("Series" if len(starts) > 1 else style.label(time_label(data)))
