"""The edges that `posterior` finds in 0/1 data."""

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.engine.links import Links
from lagwire.methods.posterior.binary.chains import Sample, sample
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.problem import Estimate, Problem
from lagwire.methods.posterior.support import Support, scored_links


def estimate_binary(problem: Problem) -> Estimate:
    """Each edge's probability, sign and lag, and the estimated rates of noise."""
    job, knowledge = problem.job, problem.knowledge
    if not problem.states.data.is_even:
        job.note("The time steps are uneven, but on 0/1 data each counts as one step of the rules.")
    drawn = sample(problem, job.provenance.seed)
    votes = _sign_votes(drawn)
    targets = knowledge.targets
    support = None
    if len(knowledge.known_sources):
        support = Support.learn(
            job, knowledge, lambda rows: _scores(drawn, targets[rows])[:, knowledge.sources]
        )
    parts = job.in_chunks(
        lambda rows: _links(problem, drawn, votes, targets[rows], support), len(targets)
    )
    rates = {
        "flip_rate": float(np.mean([each.flips for each in drawn.rounds])),
        "hold_rate": float(np.mean([each.hold for each in drawn.rounds])),
    }
    return Estimate(parts, rates, support=support)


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


def _scores(drawn: Sample, targets: Ints) -> Floats:
    rows, probabilities = np.arange(len(targets))[:, None], drawn.probabilities[targets]
    representatives = drawn.terms.representatives[targets]
    score, together = np.zeros((2, len(targets), len(drawn.probabilities)))
    # Sampling error can take a sum over the slots past 1.
    np.add.at(together, (rows, representatives), probabilities)
    shares = probabilities / np.maximum(together[rows, representatives], 1)
    np.add.at(score, (rows, drawn.terms.sources[targets]), shares)
    return np.asarray(score)


def _links(
    problem: Problem, drawn: Sample, votes: Floats, targets: Ints, support: Support | None
) -> Links:
    rows, sources = np.arange(len(targets))[:, None], drawn.terms.sources[targets]
    probabilities, score = drawn.probabilities[targets], _scores(drawn, targets)
    # Of a source's terms the likeliest comes last, so its lag and sign stay.
    order = np.argsort(probabilities, axis=1, kind="stable")
    signs = np.array([0, 1, -1])[votes[:, targets].argmax(axis=0)]
    signs[drawn.terms.mirrored[targets]] *= -1
    lag, sign = np.ones(score.shape, dtype=np.int64), np.zeros(score.shape, dtype=np.int64)
    for column in order.T:
        place = rows[:, 0], sources[rows[:, 0], column]
        lag[place], sign[place] = drawn.terms.lags[targets, column], signs[rows[:, 0], column]
    kept = problem.knowledge.sources
    score = support.raised(targets, score[:, kept]) if support else score[:, kept]
    return scored_links(
        problem.job, problem.knowledge, targets, score, sign=sign[:, kept], lag=lag[:, kept]
    )
