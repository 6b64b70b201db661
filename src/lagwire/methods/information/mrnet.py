"""MRNET: maximum relevance, minimum redundancy."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.pair_estimators import EstimatorName
from lagwire.methods.information.pruning import relevance_less_redundancy
from lagwire.options import Share, Whole

# A selected pair scores at least this share of the best score of one of its variables.
_SHARE_OF_BEST = 0.5
_CELLS_PER_CHUNK = 2**26


@method(
    Record(
        citation="Meyer, Kontos, Lafitte and Bontempi 2007, EURASIP J Bioinform Syst Biol: 79879",
        needs="samples in any order, or an information matrix",
        gives="pairs that add information to a variable's better partners",
        cost="variables^3 at worst",
        choose_when="variables have several partners each, and recall matters",
        directed=False,
        counts_steps=pairwise.is_lagged,
    )
)
@pairwise.with_shared_help
def mrnet(
    job: Job,
    *,
    estimator: EstimatorName = "auto",
    lag: Whole = 0,
    precomputed: bool = False,
    alpha: Share = 0.05,
) -> Network:
    """Pick each variable's partners in turn, by information less redundancy with earlier picks."""
    count = len(job.candidates)
    job.require(
        core_seconds=count**2 * job.candidates.sum() * 3e-10,
        memory=count**2 * 36,
        remedy="List the possible sources with `regulators=`",
    )
    pairs = pairwise.dependence(job, estimator, lag, precomputed, alpha)
    chunk = int(np.clip(_CELLS_PER_CHUNK // count**2, 1, pairwise.ROWS_PER_CHUNK))
    scores = np.vstack(job.map(_pick, pairs, over=np.arange(count), chunk=chunk))
    scores = np.maximum(scores, scores.T)
    parts = job.map(
        _score, _Picks(pairs, scores, scores.max(axis=1)), chunk=pairwise.ROWS_PER_CHUNK
    )
    return job.network(parts, directed=lag > 0, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _pick(pairs: pairwise.Dependence, targets: Ints) -> Floats:
    scores = np.zeros((len(targets), len(pairs.candidates)))
    relevance_less_redundancy(pairs.information, targets, pairs.candidates, scores)
    return scores


class _Picks(NamedTuple):
    pairs: pairwise.Dependence
    scores: Floats
    best: Floats


def _score(shared: _Picks, targets: Ints) -> Links:
    pairs, scores, best = shared
    least = _SHARE_OF_BEST * np.minimum(best[targets, None], best)
    return pairs.links(targets, scores[targets], scores[targets] > least)
