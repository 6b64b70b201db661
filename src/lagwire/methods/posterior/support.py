"""How far the data bear out the known edges, and so how far to trust them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.engine.job import Job
from lagwire.engine.links import Links, links
from lagwire.errors import counted
from lagwire.methods.posterior.knowledge import REQUIRED, Knowledge

_SHARES = np.linspace(0.005, 0.995, 100)
# The rank r, from 0 to 1, of an edge that is at work has a density like r ** (a - 1) - 1, for one
# of these a. It never ranks last, which tells the two kinds apart.
_SHAPES = np.array([0.02, 0.05, 0.1, 0.2, 0.35])
_FEWEST_RIVALS = 30
_LEAST_FIT = 0.15


@dataclass(frozen=True)
class Support:
    """The known edges are a mixture: some are at work, and the rest rank like any other pair.

    Attributes
    ----------
    trust
        The share that are at work.
    probability
        Per known edge, that it is.
    """

    knowledge: Knowledge
    trust: float
    probability: Floats

    @classmethod
    def of_scores(cls, knowledge: Knowledge, scores: Singles) -> Support:
        """`scores` is targets x known regulators, from the data alone; NaN for no possible edge."""
        columns = np.unique(knowledge.known_sources, return_inverse=True)[1]
        rows = np.searchsorted(knowledge.targets, knowledge.known_targets)
        # Among its own regulator's pairs, since a hub's all rank high. Few are pooled.
        is_pooled = len(scores) < _FEWEST_RIVALS
        rivals = scores.reshape(1, -1) if is_pooled else scores.T
        rank = _ranks(rivals, columns * (not is_pooled), scores[rows, columns])
        at_work = (rank ** (_SHAPES[:, None] - 1) - 1) * (_SHAPES / (1 - _SHAPES))[:, None]
        logs = np.array([np.log(s * at_work + 1 - s).sum(axis=1) for s in _SHARES])
        weights = np.exp(logs - logs.max()) * _SHARES[:, None]
        weights /= weights.sum()
        trust = float(weights.sum(axis=1) @ _SHARES)
        likely = trust * (weights.sum(axis=0) @ at_work)
        return cls(knowledge, trust, likely / (likely + 1 - trust))

    @classmethod
    def learn(cls, job: Job, knowledge: Knowledge, score: Callable[[Ints], Floats]) -> Support:
        """`score` gives the edges' probabilities for some places among the targets."""
        regulators = np.unique(knowledge.known_sources)

        def of_regulators(rows: Ints) -> Singles:
            is_possible = knowledge.log_weights(knowledge.targets[rows], regulators) > -np.inf
            own = score(rows)[:, knowledge.places(regulators)]
            return np.where(is_possible, own, np.nan).astype(np.float32)

        scores = np.vstack(job.in_chunks(of_regulators, len(knowledge.targets)))
        return cls.of_scores(knowledge, scores)

    @property
    def fits(self) -> bool:
        return self.trust > _LEAST_FIT

    def raised(self, targets: Ints, score: Floats) -> Floats:
        """The scores of these targets, with the known edges at least as likely as their support."""
        (edges, cells), score = self.knowledge.known(targets), score.copy()
        score[cells] = np.maximum(score[cells], self.probability[edges] * self.fits)
        return score

    def note(self, job: Job) -> None:
        edges = counted(len(self.probability), "known edge")
        job.note(
            f"About {self.trust:.0%} of the prior's {edges} are at work in these data."
            if self.fits
            else f"The prior does not fit: its {edges} look no likelier here than other pairs, so "
            "it was not used. Check that it is for this organism, and names the same things."
        )


def _ranks(rivals: Singles, rows: Ints, scores: Singles) -> Floats:
    """Each score's rank in its row of the rivals, from 0 for the best to 1. NaN is no rival."""
    ranks = np.full(len(scores), 0.5)
    for row, members in enumerate(rivals):
        own, order = (rows == row) & ~np.isnan(scores), np.sort(members[~np.isnan(members)])
        below = sum(np.searchsorted(order, scores[own], side) for side in ("left", "right"))
        ranks[own] = 1 - below / (2 * max(len(order), 1))
    return ranks


def scored_links(
    job: Job, knowledge: Knowledge, targets: Ints, score: Floats, **columns: Floats | Ints | Flags
) -> Links:
    """The edge table's rows, from targets x the knowledge's sources. `basis` needs a prior."""
    weights = knowledge.log_weights(targets, knowledge.sources, self_edges=job.data.is_binary)
    is_assumed, is_known = weights == REQUIRED, np.zeros(weights.shape, dtype=np.bool_)
    is_known[knowledge.known(targets)[1]] = True
    # Freshly compiled and cached machine code can differ in the last bit.
    score = np.where(is_assumed, 1, score.round(12 if job.data.is_binary else 8))
    if job.provenance.options.get("prior") is not None:
        columns["basis"] = is_known + 2 * is_assumed
    found = links(
        targets,
        weights > -np.inf,
        len(job.data.variables),
        score=score,
        selected=score > 0.5,
        also=is_known,
        **columns,
    )
    assert not np.isnan(found["score"]).any()  # It would pass for the lack of an edge.
    found["source"] = knowledge.sources[found["source"]]
    if "basis" in found:
        found["basis"] = np.array(["new", "known", "assumed"], dtype=object)[found["basis"]]
    return found
