"""hARACNe: ARACNE that also drops what longer paths explain."""

from typing import Annotated, NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.indirect import Triangles, direct_pairs
from lagwire.methods.information.pair_estimators import EstimatorName
from lagwire.methods.information.pruning import widest_paths
from lagwire.options import Range, Share, Whole


class _Graph(NamedTuple):
    """The pairs that survive the triangles, in compressed rows."""

    triangles: Triangles
    starts: Ints
    ends: Ints
    widths: Floats
    hops: int


@method(
    Record(
        citation="Jang, Margolin and Califano 2013, Interface Focus 3(4): 20130011",
        needs="samples in any order, or an information matrix",
        gives="pairs that no short path of stronger pairs explains",
        cost="variables^2 x samples",
        choose_when="aracne leaves too many indirect links",
        directed=False,
        counts_steps=pairwise.is_lagged,
    )
)
@pairwise.with_shared_help
def haracne(
    job: Job,
    *,
    order: Annotated[int, Range(1, 10)] = 2,
    tolerance: Share = 0.0,
    estimator: EstimatorName = "auto",
    lag: Whole = 0,
    precomputed: bool = False,
    alpha: Share = 0.05,
) -> Network:
    """Run ARACNE, then drop each pair that a path of stronger surviving pairs also joins.

    Parameters
    ----------
    order
        The most variables on a path between the two. 1 gives ARACNE.
    tolerance
        Keep a pair that is within this share of the weakest link on the path.
    """
    pairs = pairwise.dependence(job, estimator, lag, precomputed, alpha)
    triangles, everyone = Triangles(pairs, tolerance), np.arange(len(pairs.candidates))
    survivors = job.map(_survivors, triangles, over=everyone, chunk=pairwise.ROWS_PER_CHUNK)
    rows, ends = np.hstack(survivors)
    starts = np.searchsorted(rows, np.arange(len(everyone) + 1))
    graph = _Graph(triangles, starts, ends, pairs.information[rows, ends], order + 1)
    parts = job.map(_score, graph, chunk=pairwise.ROWS_PER_CHUNK)
    return job.network(parts, directed=lag > 0, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _survivors(triangles: Triangles, targets: Ints) -> Ints:
    informative = triangles.pairs.information[targets] > 0
    rows, ends = np.nonzero(direct_pairs(triangles, targets) & informative)
    return np.stack([targets[rows], ends])


def _score(graph: _Graph, targets: Ints) -> Links:
    (pairs, tolerance, _), starts, ends, widths, hops = graph
    score = np.zeros((len(targets), len(pairs.candidates)))
    for row, target in zip(score, targets, strict=True):
        own = slice(starts[target], starts[target + 1])
        widest = widest_paths(starts, ends, widths, pairs.candidates, target, hops)[ends[own]]
        row[ends[own]] = widths[own] * (widths[own] >= (1 - tolerance) * widest)
    return pairs.links(targets, score, score > 0)
