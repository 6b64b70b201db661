"""Effects faster than the sampling, which show as correlation at the same time point."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.methods.posterior.continuous.chunk import best
from lagwire.methods.posterior.continuous.evidence import Evidence
from lagwire.methods.posterior.continuous.fits import Rows
from lagwire.methods.posterior.continuous.regulons import followers_of, regulon_shares
from lagwire.methods.posterior.continuous.rounds import Regressions
from lagwire.methods.posterior.continuous.same_time import SameTime
from lagwire.methods.posterior.problem import Problem
from lagwire.numerics.power import whole_power


@dataclass(frozen=True)
class FastEffects:
    """`partners` and `forward` have a row for each target, and `shares` for each follower."""

    same: SameTime
    partners: Partners
    forward: Floats  # per partner: the probability that the link, if any, points to the target
    followers: Ints
    shares: Singles

    @classmethod
    def find(cls, problem: Problem, found: Regressions) -> FastEffects:
        job, sources = problem.job, problem.collinear.representatives
        knowledge = problem.collinear.kept_apart(problem.knowledge)
        same = SameTime.of(problem.whole, problem.ranked, knowledge, sources)
        label, targets = "posterior, fast effects", knowledge.targets
        parts = job.map(find_partners, same, chunk=same.chunk, over=targets, label=label)
        partners, followers = Partners.joined(parts), followers_of(same)
        shares = regulon_shares(job, same, followers) if len(followers) else np.empty((0, 0), "f")
        return cls(same, partners, _forward(problem, found, partners), followers, shares)

    def evidence(self, rows: Ints) -> tuple[Evidence, Floats, Floats]:
        """For a direct link either way. Then the chance of any link, and of its pointing here."""
        same, partners = self.same, self.partners.of(rows)
        targets = same.knowledge.targets[rows]
        correlations, odds = same.source_odds(targets)
        together = odds / (1 + odds)
        # The sources that are less close are no likelier to be direct than the last partner.
        direct = np.repeat(partners.direct.min(axis=1, keepdims=True), odds.shape[1], axis=1)
        np.put_along_axis(direct, partners.places, partners.direct, axis=1)
        linked, forward = together * direct, np.full(odds.shape, 0.5)
        np.put_along_axis(forward, partners.places, self.forward[rows], axis=1)
        follows = ~same.knowledge.candidates[targets]
        if follows.any():
            shares = self.shares[np.searchsorted(self.followers, targets[follows])]
            linked[follows], forward[follows] = shares * (odds[follows] > 0), 1
        effect = correlations.astype(np.float64)
        error = same.error * (1 - effect**2)
        return Evidence(linked, effect, error, np.zeros(odds.shape), odds < 0), together, forward


def _forward(problem: Problem, found: Regressions, partners: Partners) -> Floats:
    """The evidence for a direction: a lead, a delayed effect, or that the reverse is ruled out."""
    knowledge, hyper = problem.knowledge, problem.settings.hyper
    targets = knowledge.targets[:, None]
    sources = problem.collinear.representatives[partners.places]
    onward, back = (
        found.probability(problem, *ends) + hyper.direction_pseudocount
        for ends in ((sources, targets), (targets, sources))
    )
    onward *= np.exp(hyper.lead_weight * partners.lead.clip(-hyper.most_lead, hyper.most_lead))
    onward *= knowledge.weights(sources, targets) + 1e-300
    return np.asarray(onward / (onward + back * knowledge.weights(targets, sources)))


@dataclass(frozen=True)
class Partners(Rows):
    """Each target's closest sources."""

    places: Ints
    direct: Floats  # the probability that the link is direct, if there is one
    lead: Floats  # how far the source is ahead of the target, in standard errors


def find_partners(same: SameTime, targets: Ints) -> dict[str, Any]:
    correlations, odds = same.source_odds(targets)
    places = best(odds, same.neighbours)
    closest = np.take_along_axis(correlations, places, axis=1).astype(np.float64)
    theirs, own = same.flat.T[same.sources[places]], same.flat.T[targets, None]
    possible = np.take_along_axis(odds, places, axis=1) > 0
    return vars(
        Partners(
            places,
            _direct(closest * possible, theirs @ theirs.mT, same.hyper.linked_correlation[1]),
            np.sign(closest) * _leads(theirs, own, same),
        )
    )


def _direct(with_target: Floats, among: Singles, power: int) -> Floats:
    """A link's share of the conductance between its ends, beside the paths through one other.

    That is its probability in a random spanning tree (Kirchhoff), to first order. The closest
    links of a chain keep theirs. In a group that all go together, as under a hidden cause, none do.
    """
    near, onward = (whole_power(np.abs(x, dtype=np.float64), power) for x in (with_target, among))
    onward *= 1 - np.eye(onward.shape[1])
    paths = (near[:, None] * onward / (near[:, None] + onward + 1e-300)).sum(axis=2)
    return np.asarray(near / (near + paths + 1e-300))


def _leads(theirs: Singles, own: Singles, same: SameTime) -> Floats:
    """The area that two courses sweep out together. Unequal reading noise does not bias it."""
    earlier, later = same.timeline.pairs(1)
    areas = theirs[..., earlier] * own[..., later] - theirs[..., later] * own[..., earlier]
    spread = np.sqrt(np.square(areas).sum(axis=2, dtype=np.float64) + same.hyper.least_lead**2)
    return np.asarray(areas.sum(axis=2, dtype=np.float64) / (spread + 1e-12))
