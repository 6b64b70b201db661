"""Which listed regulator drives a variable that is none itself.

A regulator's own level says little of its activity, but its targets go together. So a target
hears its fellows too: a random walk steps from it to variables that are closely correlated, and
stops at the first regulator that it meets, or at nobody.
"""

import numpy as np

from lagwire.arrays import Ints, Singles
from lagwire.engine.job import Job
from lagwire.methods.posterior.continuous.chunk import best
from lagwire.methods.posterior.continuous.same_time import SameTime


def regulon_shares(job: Job, same: SameTime, followers: Ints) -> Singles:
    """Followers x sources: the probability that the walk stops at each source."""
    from scipy.sparse import csr_array

    found = job.map(_steps, same, chunk=same.chunk, over=followers, label="posterior, regulons")
    direct, fellows, odds = map(np.concatenate, zip(*found, strict=True))
    starts = np.arange(len(followers) + 1) * fellows.shape[1]
    onward = csr_array((odds.ravel(), fellows.ravel(), starts), (len(followers),) * 2)
    shares = direct / (1 + direct.sum(axis=1, keepdims=True))
    for _ in range(same.hyper.regulon_passes):
        shares = onward @ shares
        shares += direct
        shares /= 1 + shares.sum(axis=1, keepdims=True)
    return np.asarray(shares)


def followers_of(same: SameTime) -> Ints:
    targets = same.knowledge.targets
    return np.asarray(targets[~same.knowledge.candidates[targets]])


def _steps(same: SameTime, targets: Ints) -> tuple[Singles, Ints, Singles]:
    """The odds of a step to each source, and the closest fellows with their odds."""
    followers = followers_of(same)
    closeness = np.abs(same.correlations(targets, followers)) * (targets[:, None] != followers)
    fellows = best(closeness, same.neighbours)
    odds = same.odds(np.take_along_axis(closeness, fellows, axis=1))
    return same.source_odds(targets)[1].astype(np.float32), fellows, odds.astype(np.float32)
