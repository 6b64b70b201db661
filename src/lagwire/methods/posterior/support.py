"""How far the data bear out the known edges, and so how far to trust them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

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


def in_chunks(targets: int) -> list[Ints]:
    """Places among the targets. All targets by all variables would be too large to hold."""
    return np.array_split(np.arange(targets), targets // 64 + 1)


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
        table = pd.DataFrame(scores.reshape(-1, 1) if is_pooled else scores, copy=False)
        ranks = ((table.rank(ascending=False) - 0.5) / table.count()).to_numpy()
        rank = np.nan_to_num(ranks.reshape(scores.shape)[rows, columns], nan=0.5)
        at_work = (rank ** (_SHAPES[:, None] - 1) - 1) * (_SHAPES / (1 - _SHAPES))[:, None]
        logs = np.array([np.log(s * at_work + 1 - s).sum(axis=1) for s in _SHARES])
        weights = np.exp(logs - logs.max()) * _SHARES[:, None]
        weights /= weights.sum()
        trust = float(weights.sum(axis=1) @ _SHARES)
        likely = trust * (weights.sum(axis=0) @ at_work)
        return cls(knowledge, trust, likely / (likely + 1 - trust))

    @classmethod
    def learn(cls, knowledge: Knowledge, score: Callable[[Ints], Floats]) -> Support:
        """`score` gives the edges' probabilities for some places among the targets."""
        regulators, parts = np.unique(knowledge.known_sources), []
        for rows in in_chunks(len(knowledge.targets)):
            is_possible = knowledge.log_weights(knowledge.targets[rows]) > -np.inf
            parts.append(np.where(is_possible, score(rows), np.nan)[:, regulators].astype("f"))
        return cls.of_scores(knowledge, np.vstack(parts))

    @property
    def fits(self) -> bool:
        return self.trust > _LEAST_FIT

    def raised(self, targets: Ints, score: Floats) -> Floats:
        """The scores of these targets, with the known edges at least as likely as their support."""
        edges = np.isin(self.knowledge.known_targets, targets) & self.fits
        rows = np.searchsorted(targets, self.knowledge.known_targets[edges])
        cells, score = (rows, self.knowledge.known_sources[edges]), score.copy()
        score[cells] = np.maximum(score[cells], self.probability[edges])
        return score

    def note(self, job: Job) -> None:
        edges = counted(len(self.probability), "known edge")
        job.note(
            f"About {self.trust:.0%} of the prior's {edges} are at work in these data."
            if self.fits
            else f"The prior does not fit: its {edges} look no likelier here than other pairs, so "
            "it was not used. Check that it is for this organism, and names the same things."
        )


def scored_links(
    job: Job, knowledge: Knowledge, targets: Ints, score: Floats, **columns: Floats | Ints | Flags
) -> Links:
    """The rows of the edge table. With a prior, `basis` says what each edge rests on."""
    weights = knowledge.log_weights(targets, self_edges=job.data.is_binary)
    is_assumed, is_known = weights == REQUIRED, knowledge.known(targets)
    # Freshly compiled and cached machine code can differ in the last bit.
    score = np.where(is_assumed, 1, score.round(12 if job.data.is_binary else 8))
    if job.provenance.options.get("prior") is not None:
        columns["basis"] = is_known + 2 * is_assumed
    found = links(
        targets, weights > -np.inf, score=score, selected=score > 0.5, also=is_known, **columns
    )
    if "basis" in found:
        found["basis"] = np.array(["new", "known", "assumed"], dtype=object)[found["basis"]]
    return found
