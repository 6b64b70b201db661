"""ARACNE: information, less the weakest side of every triangle."""

from typing import Annotated

from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.indirect import Triangles, direct_links
from lagwire.methods.information.pair_estimators import EstimatorName
from lagwire.options import Range, Share, Whole


@method(
    Record(
        citation="Margolin et al. 2006, BMC Bioinformatics 7(Suppl 1): S7",
        needs="samples in any order, or an information matrix",
        gives="a sparse set of pairs that no third variable explains",
        cost="variables^2 x samples",
        choose_when="few false links matter more than finding three-variable loops",
        directed=False,
        counts_steps=pairwise.is_lagged,
    )
)
@pairwise.with_shared_help
def aracne(
    job: Job,
    *,
    tolerance: Share = 0.0,
    margin: Annotated[float, Range(0)] = 0.0,
    estimator: EstimatorName = "auto",
    lag: Whole = 0,
    precomputed: bool = False,
    alpha: Share = 0.05,
) -> Network:
    """Drop each pair that shares less information than both do with some third variable.

    Parameters
    ----------
    tolerance
        Keep a triangle's weakest side if it is within this share of the next.
    margin
        Keep it if it is within this much information of the next.
    """
    pairs = pairwise.dependence(job, estimator, lag, precomputed, alpha)
    parts = job.map(
        direct_links, Triangles(pairs, tolerance, margin), chunk=pairwise.ROWS_PER_CHUNK
    )
    return job.network(parts, directed=lag > 0, why_empty=pairwise.NOT_BEYOND_CHANCE)
