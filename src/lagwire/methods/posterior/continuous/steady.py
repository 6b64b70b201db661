"""Steady samples as evidence: from one to the next, a target moves with its regulators."""

from dataclasses import replace

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.methods.posterior.continuous.chunk import best
from lagwire.methods.posterior.continuous.contrasts import Stabilised
from lagwire.methods.posterior.continuous.evidence import Evidence, Source
from lagwire.methods.posterior.problem import Problem

_FEWEST_SAMPLES = 5
_RIVALS = 8


def with_steady(problem: Problem, other: Source, stable: Stabilised, counted: float) -> Source:
    """Weigh each edge by a regression across the samples, beside the target's likely regulators.

    `counted` is how far the other evidence already rests on correlation at the same time.
    """
    data, knowledge, hyper = problem.data, problem.knowledge, problem.settings.hyper
    change, error = stable.deviations(data)
    is_free = ~data.held[data.is_steady] & ~np.isnan(change)
    unperturbed = 1 - data.held[data.is_steady].any(axis=1).mean()
    weight = 1 - unperturbed * counted
    deviations = np.nan_to_num(change / error)
    drives = deviations[:, knowledge.sources]

    def evidence(rows: Ints) -> Evidence:
        known, targets = other(rows), knowledge.targets[rows]
        is_read = is_free[:, targets].T.astype(np.float64)
        t = partial_t(drives, deviations[:, targets].T, is_read, known.probability**2)
        # Without a known cause, what moves with most sources is a batch or a programme.
        t /= np.median(np.abs(t), axis=1, keepdims=True).clip(1) ** unperturbed
        agreement = np.tanh(t / 2) * np.tanh(np.nan_to_num(known.effect / (known.error + 1e-12)))
        per_error, neutral, most = hyper.steady_slope
        logs = per_error * (np.abs(t).clip(max=most) - neutral) + hyper.steady_sign * agreement
        is_tested = (is_read.sum(axis=1, keepdims=True) >= _FEWEST_SAMPLES) & (t != 0)
        weighed = known.probability * np.exp(weight * logs * is_tested)
        return replace(known, probability=weighed / (weighed + 1 - known.probability))

    return evidence


def partial_t(drives: Floats, responses: Floats, is_read: Floats, variances: Floats) -> Floats:
    """Targets x sources: each slope over its error, beside those of the likeliest other sources.

    `drives` is samples x sources. `responses` and `is_read` are targets x samples. `variances`
    has each slope's prior variance, in units of the noise.
    """
    rivals = best(variances, _RIVALS)
    prior = np.zeros(variances.shape)
    np.put_along_axis(prior, rivals, np.take_along_axis(variances, rivals, axis=1), axis=1)
    theirs = drives.T[rivals] * np.take_along_axis(prior, rivals, axis=1)[..., None] ** 0.5
    theirs *= is_read[:, None]
    # By Woodbury's identity, the samples' precision is the identity less `taken.mT @ taken`.
    gram = np.eye(rivals.shape[1]) + theirs @ theirs.mT
    taken = np.linalg.solve(np.linalg.cholesky(gram), theirs)
    left = (responses - (taken.mT @ (taken @ responses[..., None]))[..., 0]) * is_read
    squares = is_read @ drives**2 - np.square(taken @ drives).sum(axis=1)
    noise = (left * responses).sum(axis=1) / is_read.sum(axis=1).clip(1)
    # The second factor takes a source out of its own rivals.
    variance = (squares * (1 - prior * squares)).clip(0) * noise.clip(0.5)[:, None]
    return np.asarray(left @ drives / np.sqrt(variance + 1e-12))
