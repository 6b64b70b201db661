"""Perturbations as evidence: what moves without a variable lies downstream of it."""

from math import lgamma
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats, Ints
from lagwire.errors import counted
from lagwire.methods.posterior.continuous.contrasts import Contrasts
from lagwire.methods.posterior.continuous.evidence import Evidence, Source
from lagwire.methods.posterior.problem import Problem
from lagwire.methods.posterior.settings import Hyperparameters

_PASSES = 4
_CLEAR = 3


def with_mutants(problem: Problem, other: Source, found: Contrasts) -> Source:
    """Weigh the edges from each perturbed variable anew. Paths explain its indirect effects."""
    knowledge, targets, hyper = problem.knowledge, problem.knowledge.targets, problem.settings.hyper
    places = knowledge.places(found.sources)

    def split(rows: Ints) -> tuple[Floats, Ints, Ints, Floats]:
        """The edges from the perturbed variables, and the other selected ones as three columns."""
        probability = other(rows).probability
        before, probability[:, places] = probability[:, places], 0
        row, place = np.nonzero(probability > 0.5)
        return before, knowledge.sources[place], rows[row], probability[row, place]

    parts = problem.job.in_chunks(split, len(targets))
    before, *arrows = map(np.concatenate, zip(*parts, strict=True))
    after = _updated(before.T, found, targets, tuple(arrows), hyper)
    after *= np.isfinite(knowledge.log_weights(targets, found.sources)).T
    if count := int(((after > 0.5) & (np.abs(found.z[:, targets]) > _CLEAR)).sum()):
        problem.job.note(
            f"{counted(count, 'edge')} {'rest' if count > 1 else 'rests'} on what differs in the "
            "perturbed samples. No path that was found explains that, but the data cannot tell "
            "such a target from one that is reached through a variable which was not perturbed."
        )

    def evidence(rows: Ints) -> Evidence:
        known = other(rows)
        effect, z = found.effect[:, targets[rows]].T, found.z[:, targets[rows]].T
        is_new = known.probability[:, places] < after[:, rows].T / 2
        for whole, own in ((known.effect, effect), (known.error, np.abs(effect / (z + 1e-300)))):
            whole[:, places] = np.where(is_new, own, whole[:, places])
        known.delay[:, places] = np.where(is_new, 1, known.delay[:, places])
        known.probability[:, places] = after[:, rows].T
        return known

    return evidence


def _updated(
    prior: Floats,
    found: Contrasts,
    targets: Ints,
    arrows: tuple[NDArray[Any], ...],
    hyper: Hyperparameters,
) -> Floats:
    """Perturbed variables x targets. `arrows` has the other selected edges, as three columns."""
    z, variables = found.z[:, targets], found.z.shape[1]
    factor = np.exp(
        _log_student(z / hyper.response_scale, 3) - _log_student(z, hyper.contrast_freedom)
    )
    factor = np.where(z == 0, 1, factor / hyper.response_scale)
    is_other = found.sources[:, None] != targets
    source, target, weight = arrows
    expected = prior.sum(axis=1, keepdims=True) + 0.5
    # Courses can miss an edge outright, so they alone never rule one out.
    odds = prior / (1 - prior + 1e-6) + hyper.unseen_share * expected / len(targets)
    probability, moved = prior, np.zeros((len(prior), variables))
    # How many targets a variable has is learnt too, starting from how many clearly move.
    count = expected + (factor * is_other > len(targets)).sum(axis=1, keepdims=True)
    for _ in range(_PASSES):
        paths = moved[:, found.sources] @ probability
        np.add.at(paths.T, target, (moved[:, source] * weight).T)
        unexplained = hyper.indirect_share * count / len(targets)
        indirect = 1 - np.exp(-unexplained - hyper.path_response * paths)
        direct = 1 - (1 - hyper.direct_response) * (1 - indirect)
        ratio = (direct * factor + 1 - direct) / (indirect * factor + 1 - indirect)
        weighed = odds * ratio * np.where(z == 0, 1, count / expected)
        probability = weighed / (1 + weighed) * is_other
        count = probability.sum(axis=1, keepdims=True) + 0.5
        reach = 1 - (1 - indirect) * (1 - hyper.direct_response * prior)
        moved[:, targets] = reach * factor / (reach * factor + 1 - reach) * is_other
    # The regression has seen the perturbed courses, and knows better than their means what is idle.
    probability = np.maximum(probability, prior * (1 - found.is_steady[:, targets]))
    share = found.share[:, targets]
    return np.asarray(share * probability + (1 - share) * prior)


def _log_student(x: Floats, freedom: float) -> Floats:
    constant = lgamma((freedom + 1) / 2) - lgamma(freedom / 2) - np.log(freedom * np.pi) / 2
    return np.asarray(constant - (freedom + 1) / 2 * np.log1p(x**2 / freedom))
