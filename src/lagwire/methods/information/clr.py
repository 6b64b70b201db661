"""CLR: context likelihood of relatedness."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.methods.information import dependence as pairwise
from lagwire.methods.information.lagged import ratio
from lagwire.methods.information.pair_estimators import EstimatorName
from lagwire.options import Share, Whole


class _Context(NamedTuple):
    pairs: pairwise.Dependence
    means: Floats
    spreads: Floats
    power: int
    least_score: float


@method(
    Record(
        citation="Faith et al. 2007, PLoS Biology 5(1): e8",
        needs="samples in any order, or an information matrix",
        gives="pairs that stand out from both variables' backgrounds",
        cost="variables^2 x samples",
        choose_when="many variables, some of which share information with nearly everything",
        directed=False,
        counts_steps=pairwise.is_lagged,
    )
)
@pairwise.with_shared_help
def clr(
    job: Job,
    *,
    variant: Literal["published", "parmigene"] = "published",
    estimator: EstimatorName = "auto",
    lag: Whole = 0,
    precomputed: bool = False,
    alpha: Share = 0.05,
) -> Network:
    """Score each pair's information against the background of both its variables.

    Parameters
    ----------
    variant
        How the two z-scores combine: as published, by the root of the sum of their squares, or as
        in the R package parmigene, of their fourth powers.
    """
    pairs = pairwise.dependence(job, estimator, lag, precomputed, alpha)
    # A constant variable's zeros are no part of any background, unless the user's matrix has them.
    count = len(pairs.candidates) if precomputed else max(len(job.targets), 1)
    means = pairs.information.sum(axis=1) / count
    squares = np.einsum("ij,ij->i", pairs.information, pairs.information) / count
    spreads = np.sqrt((squares - means**2).clip(min=0))
    power = 2 if variant == "published" else 4
    # The z-score that two of a variable's partners would pass if the background were normal.
    notable = ndtri(max(0.5, 1 - 2 / count))
    context = _Context(pairs, means, spreads, power, np.sqrt(2 * notable**power))
    parts = job.map(_score, context, chunk=pairwise.ROWS_PER_CHUNK)
    return job.network(parts, directed=lag > 0, why_empty=pairwise.NOT_BEYOND_CHANCE)


def _score(context: _Context, targets: Ints) -> Links:
    pairs, means, spreads, power, least_score = context
    information = pairs.information[targets]
    for_target = ratio(information - means[targets, None], spreads[targets, None]).clip(min=0)
    for_source = ratio(information - means, spreads).clip(min=0)
    score = np.sqrt(for_target**power + for_source**power)
    return pairs.links(targets, score, score > least_score)
