"""The edges that `posterior` finds in 0/1 data."""

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.engine.links import Links, links
from lagwire.methods.posterior.binary.chains import Sample, sample
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.knowledge import REQUIRED, Knowledge
from lagwire.methods.posterior.problem import Estimate, Problem

_CHUNK = 256


def estimate_binary(problem: Problem) -> Estimate:
    """Each edge's probability, sign and lag, and the estimated rates of noise."""
    job, knowledge = problem.job, problem.knowledge
    if not problem.states.data.is_even:
        job.note("The time steps are uneven, but on 0/1 data each counts as one step of the rules.")
    drawn = sample(problem, job.provenance.seed)
    votes = _sign_votes(drawn)
    targets = knowledge.targets
    parts = [
        _links(knowledge, drawn, votes, targets[start : start + _CHUNK])
        for start in range(0, len(targets), _CHUNK)
    ]
    rates = {
        "flip_rate": float(np.mean([each.flips for each in drawn.rounds])),
        "hold_rate": float(np.mean([each.hold for each in drawn.rounds])),
    }
    return Estimate(parts, rates)


def _sign_votes(drawn: Sample) -> Floats:
    """For each term, how many drawn rules it takes both ways, only activates or only inhibits."""
    votes = np.zeros((3, *drawn.probabilities.shape))
    for each in drawn.rounds:
        for slot, terms in enumerate(each.slots.T):
            targets = np.flatnonzero(terms != EMPTY)
            halves = each.rules.reshape(len(terms), -1, 2, 2**slot)[targets]
            off, on = halves[:, :, 0], halves[:, :, 1]
            rises, falls = (on > off).any(axis=(1, 2)), (on < off).any(axis=(1, 2))
            votes[rises.astype(int) - falls, targets, terms[targets]] += rises | falls
    return votes


def _links(knowledge: Knowledge, drawn: Sample, votes: Floats, targets: Ints) -> Links:
    known = knowledge.log_weights(targets, self_edges=True)
    rows, sources = np.arange(len(targets))[:, None], drawn.terms.sources[targets]
    probabilities = drawn.probabilities[targets]
    representatives = drawn.terms.representatives[targets]
    score, together = np.zeros((2, *known.shape))
    # Sampling error can take a sum over the slots past 1.
    np.add.at(together, (rows, representatives), probabilities)
    np.add.at(
        score, (rows, sources), probabilities / np.maximum(together[rows, representatives], 1)
    )
    score = np.where(known == REQUIRED, 1, score.round(12))

    # Of a source's terms the likeliest comes last, so its lag and sign stay.
    order = np.argsort(probabilities, axis=1, kind="stable")
    signs = np.array([0, 1, -1])[votes[:, targets].argmax(axis=0)]
    signs[drawn.terms.mirrored[targets]] *= -1
    lag, sign = np.ones(known.shape, dtype=np.int64), np.zeros(known.shape, dtype=np.int64)
    for column in order.T:
        place = rows[:, 0], sources[rows[:, 0], column]
        lag[place], sign[place] = drawn.terms.lags[targets, column], signs[rows[:, 0], column]
    return links(targets, known > -np.inf, score=score, selected=score > 0.5, sign=sign, lag=lag)
