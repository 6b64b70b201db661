"""EMC: entropy metric construction."""

import numpy as np

from lagwire.arrays import Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.lagged import FEWEST_SAMPLES
from lagwire.methods.information.maps import INFORMATION_DETAILS
from lagwire.methods.information.tree import Tree, in_tree, spanning_tree
from lagwire.options import Share, Whole


@method(
    Record(
        citation="Samoilov, Arkin and Ross 2001, Chaos 11(1): 108",
        needs="continuous time series, 50 points or more",
        gives="a tree of pairs with lags, and a map of the variables",
        cost="variables^2 x lags x time points",
        choose_when="you want a map like cmc's, but the responses are not linear",
        directed=False,
        derived=INFORMATION_DETAILS,
    )
)
@pairwise.with_shared_help
def emc(job: Job, *, max_lag: Whole = 10, alpha: Share = 0.05) -> Network:
    """Join the variables by MIDER's distance, without entropy reduction.

    Parameters
    ----------
    max_lag
        The longest lag, in steps.
    """
    lags = range(job.usable_lag(max_lag, FEWEST_SAMPLES) + 1)
    pairs = pairwise.estimate(job, "tested bins", lags, alpha).undirected()
    parts = job.map(_score, Tree(pairs, spanning_tree(pairs)), chunk=pairwise.ROWS_PER_CHUNK)
    return job.network(parts, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _score(shared: Tree, targets: Ints) -> Links:
    pairs, parents = shared
    distance = np.exp(-pairs.information[targets])
    return pairs.links(targets, 1 - distance, in_tree(parents, targets), distance=distance)
