"""PCA-CMI: the path consistency algorithm on Gaussian conditional information."""

from typing import Annotated, NamedTuple

import numpy as np
from scipy.special import comb

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.pruning import strongest_partial_correlations
from lagwire.numerics.correlation import gaussian_correlation, gaussian_information
from lagwire.options import Range, Share

_TARGETS_PER_CHUNK = 4


class _Graph(NamedTuple):
    correlation: Floats
    # Each pair's weakest showing so far, as the size of a partial correlation.
    sizes: Floats
    linked: Flags
    candidates: Flags
    order: int


@method(
    Record(
        citation="Zhang et al. 2012, Bioinformatics 28(1): 98",
        needs="samples in any order",
        gives="pairs that stay dependent given their common neighbours",
        cost="links x common neighbours^order",
        choose_when="dependence is near linear, and loops of three variables should survive",
        directed=False,
        counts_steps=lambda options: False,
    )
)
@pairwise.with_shared_help
def pcacmi(
    job: Job,
    *,
    threshold: Annotated[float, Range(0)] = 0.043,
    max_order: Annotated[int, Range(0, 6)] = 2,
    alpha: Share = 0.05,
) -> Network:
    """Drop pairs whose information fades given ever more of their common neighbours.

    Parameters
    ----------
    threshold
        The least information of a link, in bits. The default is the paper's 0.03 nats.
    max_order
        The most neighbours to condition on at once.
    """
    count, remedy = len(job.candidates), "Lower `max_order=`, or raise `threshold=`"
    job.require(core_seconds=0, memory=count**2 * 56, remedy="Keep fewer variables")
    pairs = pairwise.dependence(job, "gaussian", 0, False, alpha)
    sizes, least = (
        gaussian_correlation(pairs.information),
        gaussian_correlation(np.array(threshold)),
    )
    correlation = sizes * pairs.sign
    np.fill_diagonal(correlation, 1)
    for order in range(1, max_order + 1):
        graph = _Graph(correlation, sizes, sizes > least, job.candidates, order)
        job.require(core_seconds=_seconds(graph), memory=count**2 * 16, remedy=remedy)
        rows = job.map(_condition, graph, over=np.arange(count), chunk=_TARGETS_PER_CHUNK)
        sizes = np.vstack(rows)
        sizes = np.minimum(sizes, sizes.T)
    parts = job.map(_score, _Pruned(pairs, sizes, least), chunk=pairwise.ROWS_PER_CHUNK)
    return job.network(parts, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _seconds(graph: _Graph) -> float:
    """The time for every subset of every link's common neighbours, from a sample of the rows."""
    stride = max(1, len(graph.linked) // 64)
    sample = graph.linked[::stride]
    common = (sample & graph.candidates).astype(np.float32) @ graph.linked.astype(np.float32)
    subsets = comb(common[sample].astype(np.float64), graph.order).sum() * stride / 2
    return float(subsets * 4e-9 * (graph.order + 1) ** 2)


def _condition(graph: _Graph, targets: Ints) -> Floats:
    correlation, sizes, linked, candidates, order = graph
    lowered = sizes[targets]
    for row, target in zip(lowered, targets, strict=True):
        strongest_partial_correlations(correlation, linked, candidates, target, order, row)
    return lowered


class _Pruned(NamedTuple):
    pairs: pairwise.Dependence
    sizes: Floats
    least: float | Floats


def _score(shared: _Pruned, targets: Ints) -> Links:
    pairs, sizes, least = shared
    return pairs.links(targets, gaussian_information(sizes[targets]), sizes[targets] > least)
