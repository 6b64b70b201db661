"""Distances between the variables, and their layout in a plane. Computed only when asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.methods.information.lagged import Lagged
from lagwire.numerics.scaling import classical_scaling, majorised

# The distance from each to each of some variables, given as indices into the job's data.
type Distances = Callable[[Job, Network, Ints], Floats]

MOST_VARIABLES_MAPPED = 200


def map_details(distances: Distances) -> dict[str, Callable[..., Any]]:
    """The derived details `distance` and `map` of a method that has these distances."""
    return {"distance": partial(_distance_table, distances), "map": partial(_map, distances)}


def _symmetric(distances: Distances, job: Job, network: Network, variables: Ints) -> Floats:
    one_way = distances(job, network, variables)
    smaller = np.minimum(one_way, one_way.T)
    np.fill_diagonal(smaller, 0)
    return smaller


def _distance_table(distances: Distances, job: Job, network: Network) -> pd.DataFrame:
    names = list(network.variables)
    job.require(
        core_seconds=len(names) ** 2 * len(job.data.values) * 5e-9,
        memory=len(names) ** 2 * 24,
        remedy="Infer the network on fewer variables",
    )
    matrix = _symmetric(distances, job, network, job.data.columns(names))
    return pd.DataFrame(matrix, index=names, columns=names)


def _map(distances: Distances, job: Job, network: Network) -> pd.DataFrame:
    """Metric scaling of all variables or, if they are many, of those with the strongest links."""
    shown = set(network.variables)
    if len(shown) > MOST_VARIABLES_MAPPED:
        edges = network.selected if network.edges["selected"].any() else network.edges
        ends = pd.unique(edges[["source", "target"]].to_numpy().ravel())
        shown = set(ends[:MOST_VARIABLES_MAPPED])
    names = sorted(shown)
    points = _scale(_symmetric(distances, job, network, job.data.columns(names)))
    layout = pd.DataFrame(points, index=pd.Index(names, name="variable"), columns=["x", "y"])
    return layout.loc[[name for name in network.variables if name in shown]]


def _scale(distances: Floats) -> Floats:
    if len(distances) < 3 or not distances.any():
        return np.column_stack([distances[:1].ravel(), np.zeros(len(distances))])
    # The classical solution is the start, so that no random choice is made.
    return majorised(classical_scaling(distances), distances, 1 - np.eye(len(distances)), 300)


def lagged_of(job: Job, network: Network) -> Lagged:
    """The measure of information that a network was inferred with."""
    options = network.provenance.options
    return Lagged.of(
        job, options["max_lag"], options.get("normalisation", "none"), options.get("q", 1)
    )


def _information_distances(job: Job, network: Network, variables: Ints) -> Floats:
    lagged = lagged_of(job, network)
    rows = job.map(_distance_rows, _Sources(lagged, variables), over=variables, chunk=lagged.chunk)
    return np.vstack([np.empty((0, len(variables))), *rows])


class _Sources(NamedTuple):
    lagged: Lagged
    sources: Ints


def _distance_rows(shared: _Sources, targets: Ints) -> Floats:
    lagged, sources = shared
    return np.exp(-lagged.closest(sources, targets).information)


def _information(job: Job, network: Network, *, variable: str) -> pd.DataFrame:
    """What a variable says about each other one, so many steps later."""
    lagged, source = lagged_of(job, network), job.data.columns([variable])
    others = [name for name in network.variables if name != variable]
    lags = pd.RangeIndex(lagged.max_lag + 1, name="lag")
    targets = job.data.columns(others)
    curves = [lagged.normalised(lagged.measures(source, targets, lag))[:, 0] for lag in lags]
    return pd.DataFrame(np.array(curves), index=lags, columns=others)


def _unit(job: Job, network: Network) -> str:
    """What the curves of information are measured in."""
    lagged = lagged_of(job, network)
    if lagged.normalisation != "none":
        return lagged.normalisation.title()
    return "bits" if lagged.q == 1 else f"q = {lagged.q:g}"


INFORMATION_DETAILS: dict[str, Callable[..., Any]] = {
    **map_details(_information_distances),
    "information": _information,
    "information_unit": _unit,
}
