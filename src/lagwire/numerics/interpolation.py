"""Values between the rows of a table."""

import numpy as np

from lagwire.arrays import Floats


def between_rows(values: Floats, places: Floats) -> Floats:
    """A row for each place, on the straight line between the rows on either side of it."""
    before, onward = values[places.astype(np.int64)], places[:, None] % 1
    if not onward.any():
        return before
    return np.asarray(before + onward * (values[np.ceil(places).astype(np.int64)] - before))
