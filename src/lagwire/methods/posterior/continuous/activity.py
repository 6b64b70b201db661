"""Regulators seen through their known targets.

A regulator's own level says little of its activity, and it need not be measured at all. Its known
targets vote for each variable that they go with. No variable votes for itself.
"""

from dataclasses import dataclass, replace

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.methods.posterior.continuous.evidence import Evidence, Source
from lagwire.methods.posterior.knowledge import Knowledge
from lagwire.methods.posterior.problem import Problem
from lagwire.methods.posterior.support import Support
from lagwire.numerics.deconfounding import flattened
from lagwire.numerics.power import whole_power

_CHUNK = 128
_MOST_FITTED_CELLS = 500_000
_FEWEST_EDGES = 30


@dataclass(frozen=True)
class _Voters:
    flat: Singles  # rows x variables
    knowledge: Knowledge
    weights: Floats  # per known edge
    power: int


def with_activities(problem: Problem, other: Source, doubt: float) -> Source:
    """Add the edges that the known regulators' activities explain, if the prior fits the data.

    `doubt` is how far the other evidence on those regulators may rest on stand-ins.
    """
    knowledge, hyper = problem.knowledge, problem.settings.hyper
    if len(knowledge.known_sources) < _FEWEST_EDGES:
        return other
    regulators, column = np.unique(knowledge.known_sources, return_inverse=True)
    flat = flattened(problem.ranked, hyper.activity_cap)
    voters = _Voters(flat, knowledge, np.ones(len(column)), hyper.activity_power)
    support = Support.of_scores(knowledge, _polled(problem, voters)[0])
    if not support.fits:
        return other
    # Known edges that the data do not bear out lose their votes.
    weights = hyper.unsupported_vote + (1 - hyper.unsupported_vote) * support.probability
    votes, own, excess = _polled(problem, replace(voters, weights=weights))
    is_known = np.zeros(votes.shape, dtype=np.bool_)
    is_known[np.searchsorted(knowledge.targets, knowledge.known_targets), column] = True
    probability = _calibrated(votes, own, is_known)
    probability *= _regulated(excess, is_known.sum(axis=1) > 0)[:, None]
    activities = _activities(flat, knowledge, support.probability)
    places = knowledge.places(regulators)

    def evidence(rows: Ints) -> Evidence:
        known = other(rows)
        known.probability[:, places] *= 1 - doubt * (1 - hyper.own_level_weight)
        mine, effect = np.zeros(known.effect.shape), np.full(known.effect.shape, np.nan)
        mine[:, places] = probability[rows]
        effect[:, places] = activities.correlations(knowledge.targets[rows])
        error = (1 - effect**2) / np.sqrt(len(flat))
        return known | replace(known, probability=mine, effect=effect, error=error, delay=0 * mine)

    return evidence


def _polled(problem: Problem, voters: _Voters) -> tuple[Singles, Singles, Floats]:
    targets, label = problem.knowledge.targets, "posterior, activities"
    found = problem.job.map(_poll, voters, chunk=_CHUNK, over=targets, label=label)
    votes, own, excess = map(np.concatenate, zip(*found, strict=True))
    return votes, own, excess


def _poll(voters: _Voters, targets: Ints) -> tuple[Singles, Singles, Floats]:
    """Each regulator's share of the votes, its own closeness, and the best lead over chance."""
    from scipy.sparse import csr_array

    knowledge = voters.knowledge
    regulators, row = np.unique(knowledge.known_sources, return_inverse=True)
    members = csr_array(
        (voters.weights.astype(np.float32), (row, knowledge.known_targets)),
        (len(regulators), voters.flat.shape[1]),
    )
    closeness = whole_power(np.abs(voters.flat.T @ voters.flat[:, targets]), voters.power)
    closeness[targets, np.arange(len(targets))] = 0
    usual = closeness.mean(axis=0) + 1e-20
    sizes = np.bincount(row, voters.weights)[:, None] + 1
    votes = members @ closeness + closeness[regulators]
    excess = ((votes - sizes * usual) / np.sqrt(sizes + 10)).max(axis=0)
    votes[np.isneginf(knowledge.log_weights(targets, regulators).T)] = np.nan
    shares = votes / (np.nansum(votes, axis=0) + 1e-20)
    own = np.log1p(closeness[regulators] / usual)
    return shares.T.astype(np.float32), own.T.astype(np.float32), excess


def _calibrated(votes: Singles, own: Singles, is_known: Flags) -> Singles:
    """Logistic regression of the known edges on the votes, among targets that have any.

    The probabilities take the place of the votes, which for a genome are large.
    """
    listed = np.flatnonzero(is_known.any(axis=1))
    listed = listed[:: -(-len(listed) * votes.shape[1] // _MOST_FITTED_CELLS)]
    is_possible = ~np.isnan(votes[listed])
    columns = np.column_stack(
        [np.ones(is_possible.sum()), _logit(votes[listed][is_possible]), own[listed][is_possible]]
    )
    outcome, slopes = is_known[listed][is_possible], np.zeros(3)
    for _ in range(12):
        fitted = _logistic(columns @ slopes)
        curvature = columns.T * (fitted * (1 - fitted)) @ columns + np.eye(3)
        slopes += np.linalg.solve(curvature, columns.T @ (outcome - fitted) - slopes)
    offset, by_votes, by_own = slopes.tolist()
    for rows in (slice(start, start + _CHUNK) for start in range(0, len(votes), _CHUNK)):
        logits = offset + by_votes * _logit(votes[rows]) + by_own * own[rows]
        votes[rows] = np.nan_to_num(_logistic(logits))
    return votes


def _logit(shares: Singles) -> Singles:
    held = shares.clip(1e-6, 0.99)
    return np.asarray(np.log(held / (1 - held)))


def _logistic(logits: Floats | Singles) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _regulated(excess: Floats, is_listed: Flags) -> Floats:
    """The chance that a known regulator drives a target at all. Most of a genome has none.

    Those that do are spread over `excess` as the listed targets are, unlike a surplus at the foot.
    """
    bins = np.digitize(excess, np.quantile(excess[is_listed], [0.1, 0.25, 0.5]))
    ratio = (np.bincount(bins[~is_listed], minlength=4) + 1) / (
        np.bincount(bins[is_listed], minlength=4) + 1
    )
    filled = np.unique(bins)
    middles = [np.median(excess[bins == each]) for each in filled]
    return np.asarray(np.interp(excess, middles, np.minimum(1, ratio[2:].max() / ratio)[filled]))


@dataclass(frozen=True)
class _Activities:
    """Rows x known regulators: the sum of each one's targets, each turned to go with the rest."""

    flat: Singles
    knowledge: Knowledge
    sums: Floats
    loadings: Floats  # per known edge

    def correlations(self, targets: Ints) -> Floats:
        """Targets x known regulators, each without the target's own part in the activity."""
        knowledge, own = self.knowledge, np.zeros((len(targets), self.sums.shape[1]))
        edges = np.isin(knowledge.known_targets, targets)
        column = np.unique(knowledge.known_sources, return_inverse=True)[1]
        own[np.searchsorted(targets, knowledge.known_targets[edges]), column[edges]] = (
            self.loadings[edges]
        )
        products = self.flat[:, targets].T @ self.sums
        squares = np.square(self.sums).sum(axis=0) - 2 * own * products + own**2
        return np.asarray((products - own) / np.sqrt(squares.clip(1e-6))).clip(-1, 1)


def _activities(flat: Singles, knowledge: Knowledge, weights: Floats) -> _Activities:
    """Each regulon's first principal component. It rises with the prior's signs, on the whole."""
    regulators, loadings = np.unique(knowledge.known_sources), np.zeros(len(weights))
    sums = np.zeros((len(flat), len(regulators)))
    for number, regulator in enumerate(regulators):
        edges = knowledge.known_sources == regulator
        members = flat[:, knowledge.known_targets[edges]] * weights[edges]
        vector = knowledge.known_signs[edges].astype(np.float64)
        for _ in range(10):
            vector = members.T @ (members @ vector)
            vector /= np.linalg.norm(vector) + 1e-300
        # Without its lone target, a regulator is left with its own level.
        sums[:, number] = members @ vector + flat[:, regulator] * 1e-2
        loadings[edges] = vector * weights[edges]
    return _Activities(flat, knowledge, sums, loadings)
