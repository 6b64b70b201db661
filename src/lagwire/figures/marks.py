"""What sets some edges and variables apart, alike in the figures and the report."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.edge_kinds import has_basis
from lagwire.figures.palette import CREAM, GREY, MINT, ORANGE, PALE
from lagwire.figures.routes import has_direction

# The width of the band under a line, in points.
BAND = 5.5


class EdgeMark(NamedTuple):
    meaning: str
    dashes: tuple[float, ...] = ()  # in points, on and off in turn
    band: str | None = None


class BoxMark(NamedTuple):
    meaning: str
    fill: str
    outline: str = GREY
    dashes: tuple[float, ...] = ()
    is_round: bool = True


# Colour and tip are the sign's, so these use the line's pattern and a band under it.
EDGE_MARKS = {
    "new": EdgeMark("new"),
    "known": EdgeMark("in the prior", band=MINT),
    "assumed": EdgeMark("assumed, not found", dashes=(1, 2.5)),
    "undirected": EdgeMark("direction unknown", dashes=(8, 2, 1.5, 2)),
    "candidate": EdgeMark("not selected", dashes=(3.5, 3)),
}
BOX_MARKS = {
    "measured": BoxMark("", PALE),
    "input": BoxMark("input", CREAM, ORANGE, is_round=False),
    "unmeasured": BoxMark("not measured", "white", dashes=(2.5, 2)),
}


def findings(network: Network) -> pd.DataFrame:
    """The network's findings, with the assumed edges last, whatever their score."""
    found = network.findings
    return found.iloc[np.argsort(has_basis(found, "assumed"), kind="stable")].reset_index(drop=True)


def edge_marks(edges: pd.DataFrame) -> list[list[str]]:
    """The names of each edge's marks. At most one of them has dashes."""
    undirected = ~has_direction(edges, True)
    flags = {basis: has_basis(edges, basis) for basis in ("new", "known", "assumed")}
    flags["undirected"] = undirected & ~flags["assumed"]
    flags["candidate"] = ~edges["selected"].to_numpy(bool) & ~undirected
    return [[name for name in flags if flags[name][row]] for row in range(len(edges))]


def box_marks(data: TimeSeries) -> dict[str, str]:
    """The name of each variable's mark."""
    kinds = np.select(
        [data.is_input, np.isnan(data.values).all(axis=0)], ["input", "unmeasured"], "measured"
    )
    return dict(zip(data.variables, kinds.tolist(), strict=True))
