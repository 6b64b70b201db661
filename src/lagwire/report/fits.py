"""The fits that the evidence panel shows, for as many edges as a page can carry."""

from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.figures.refit import SOURCE, Refits
from lagwire.figures.routes import has_direction

FEWEST_FITTED, MOST_FITTED, MOST_VALUES = 50, 6_000, 2_000_000
# Beyond the findings, so many candidates get their fits, unless the courses are long.
CANDIDATES, LONG = 500, 500


def fits(
    network: Network, data: TimeSeries, edges: pd.DataFrame
) -> tuple[dict[str, Any], list[Floats]]:
    """What the script needs of the first edges, and the courses that this refers to by number."""
    refits = Refits(network, data)
    found = int((edges["selected"] | ~has_direction(edges, True)).sum())
    count = np.clip(found + CANDIDATES * (len(data.times) <= LONG), FEWEST_FITTED, MOST_FITTED)
    # A target's edges share some courses, and many edges share a caption.
    courses: dict[int, tuple[int, Floats]] = {}
    captions: dict[str, int] = {}

    def number(course: Floats) -> int:
        return courses.setdefault(id(course), (len(courses), course))[0]

    rows = []
    for edge in edges[["source", "target", "lag"]][:count].to_numpy().tolist():
        if len(courses) * len(data.times) > MOST_VALUES:
            break
        activity, pair, caption = refits.of(*edge)
        rows.append(
            [
                None if activity is None else number(activity),
                pair and [[number(fit.course), round(fit.explained, 3)] for fit in pair],
                captions.setdefault(caption, len(captions)),
            ]
        )
    about = {"edges": rows, "captions": list(captions), "source": SOURCE}
    return about, [course for _, course in courses.values()]
