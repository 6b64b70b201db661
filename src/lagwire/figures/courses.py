"""Measured courses beside predicted ones."""

import numpy as np
from matplotlib.figure import Figure

from lagwire.core.network import Network, require_network
from lagwire.figures import style
from lagwire.figures.palette import BLUE, INK, VERMILION
from lagwire.figures.strongest import featured
from lagwire.figures.words import time_label
from lagwire.options import Names
from lagwire.prediction import predict

MOST_VARIABLES, _COLUMNS = 12, 3


@style.styled
def predicted_courses(
    result: Network,
    variables: Names | None = None,
    course: str | None = None,
    knock_out: Names | None = None,
) -> Figure:
    """Draw a series' readings, and the course that is predicted from its start with a 90% band.

    Parameters
    ----------
    result
        A network from continuous data.
    variables
        By default, those with the strongest edges.
    course
        The series. By default, the first.
    knock_out
        Also draw the course with these variables knocked out.
    """
    require_network(result)
    data, (names, choice) = result.data, featured(result, variables, MOST_VARIABLES)
    course = data.series[int(np.argmax(np.array(data.lengths) > 1))] if course is None else course
    tables = {"predicted": predict(result, course=course, outputs=names)}
    if knock_out:
        table = predict(result, course=course, outputs=names, knock_out=knock_out)
        tables[f"without {style.label(table['perturbation'][0])}"] = table
    rows, columns = data.rows_of(str(course)), min(len(names), _COLUMNS)
    lines = -(-len(names) // columns)
    sheet = style.figure(8, 2 + 1.5 * lines)
    for place, name in enumerate(names):
        axes = sheet.add_subplot(lines, columns, place + 1)
        for (label, table), colour in zip(tables.items(), (BLUE, VERMILION), strict=False):
            own = table[table["variable"] == name]
            axes.fill_between(own["time"], own["low"], own["high"], color=colour, alpha=0.2, lw=0)
            axes.plot(own["time"], own["predicted"], color=colour, label=label)
        readings = data.values[rows, data.columns([name])[0]]
        axes.plot(data.times[rows], readings, ".", color=INK, ms=4, label="measured")
        axes.set_title(style.label(data.labels[name]))
        if place >= len(names) - columns:
            axes.set_xlabel(style.label(time_label(data)))
    sheet.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    caption = [
        "Bands should hold 90% of readings. The line follows the readings where a variable was "
        "an input, held, or pushed from outside.",
        tables["predicted"].attrs["notes"][0],
        choice,
    ]
    title = f"Predicted from the start of series {course}"
    style.heading(sheet, title, " ".join(filter(None, caption)))
    return sheet
