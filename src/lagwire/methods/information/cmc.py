"""CMC: correlation metric construction."""

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.maps import map_details
from lagwire.methods.information.tree import Tree, in_tree, spanning_tree
from lagwire.numerics.correlation import gaussian_correlation
from lagwire.options import Share, Whole


def _distance(information: Floats) -> Floats:
    return np.sqrt(2 * (1 - gaussian_correlation(information)))


def _distances(job: Job, network: Network, variables: Ints) -> Floats:
    lags = pairwise.lags_up_to(job, network.provenance.options["max_lag"])
    return _distance(pairwise.estimate(job, "gaussian", lags, 1, among=variables).information)


@method(
    Record(
        citation="Arkin and Ross 1995, J Phys Chem 99(3): 970",
        needs="time series",
        gives="a tree of directed, signed edges with lags, and a map of the variables",
        cost="variables^2 x lags x time points",
        choose_when="a varying input drives a chain of reactions with near-linear responses",
        derived=map_details(_distances),
    )
)
@pairwise.with_shared_help
def cmc(job: Job, *, max_lag: Whole = 10, alpha: Share = 0.05) -> Network:
    """Join the variables by their strongest lagged correlations, from the earlier to the later.

    Parameters
    ----------
    max_lag
        The longest lag, in steps.
    """
    pairs = pairwise.estimate(job, "gaussian", pairwise.lags_up_to(job, max_lag), alpha)
    parts = job.map(_score, Tree(pairs, spanning_tree(pairs)), chunk=pairwise.ROWS_PER_CHUNK)
    return job.network(parts, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _score(shared: Tree, targets: Ints) -> Links:
    pairs, parents = shared
    information = pairs.information[targets]
    score, kept = gaussian_correlation(information), in_tree(parents, targets)
    return pairs.links(targets, score, kept, distance=_distance(information))
