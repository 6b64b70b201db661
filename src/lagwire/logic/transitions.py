"""The data as the Boolean methods see them: off or on now, and off or on one step later."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats, Ints, Words
from lagwire.engine.job import Job
from lagwire.engine.links import Links, allowed_sources, links
from lagwire.logic.binarise import binarise, kmeans_thresholds
from lagwire.logic.patterns import pair_information, tally
from lagwire.numerics.bits import pack
from lagwire.numerics.entropy import count_terms

MISSING = -1
# Packed words that one core counts in a second, roughly.
_WORDS_PER_SECOND = 4e9


@dataclass(frozen=True, eq=False)
class Transitions:
    """Every pair of neighbouring time points, binarised.

    `before` and `after` have a row of 0, 1 or `MISSING` per variable. `literals`, `on` and `off`
    are the same as packed bits, laid out for `patterns`: the first for the `sources`
    alone, and the other two for all variables.
    """

    names: tuple[str, ...]
    thresholds: Floats
    before: NDArray[np.int8]
    after: NDArray[np.int8]
    sources: Ints
    literals: Words
    on: Words
    off: Words
    terms: Floats

    @classmethod
    def of(cls, job: Job) -> Transitions:
        data = job.data
        cuts = kmeans_thresholds(data.values)
        states = np.nan_to_num(binarise(data.values, cuts), nan=MISSING).astype(np.int8)
        before, after = (np.ascontiguousarray(states[rows].T) for rows in data.pairs(1))
        sources = np.flatnonzero(job.candidates)
        literals = pack(np.concatenate([before[sources] == 0, before[sources] == 1])).T.copy()
        on, off, terms = pack(after == 1), pack(after == 0), count_terms(after.shape[1])
        return cls(data.variables, cuts, before, after, sources, literals, on, off, terms)

    @property
    def words(self) -> int:
        return len(self.literals)

    def levels(self, job: Job) -> dict[str, float]:
        """The thresholds by name, in the order of the user's columns."""
        names = job.original.variables
        return dict(zip(names, self.thresholds[job.data.columns(names)].tolist(), strict=True))

    def complete(self, target: int, regulators: Ints) -> tuple[Flags, Flags]:
        """The regulators, a row each, and the target's next value, where none is missing."""
        inputs, outcome = self.before[regulators], self.after[target]
        known = (inputs != MISSING).all(axis=0) & (outcome != MISSING)
        return inputs[:, known] == 1, outcome[known] == 1

    def shuffled(self, target: int, count: int, seed: int) -> tuple[Words, Words]:
        """`on` and `off` for several random orders of the target's values. Gaps stay in place."""
        copies = np.tile(self.after[target], (count, 1))
        known = self.after[target] != MISSING
        copies[:, known] = np.random.default_rng(seed).permuted(copies[:, known], axis=1)
        return pack(copies == 1), pack(copies == 0)

    def counts(self, on: Words, off: Words) -> Ints:
        """For each row of targets, the 2 x 2 tables: by target, its value, the source's, source."""
        counts = np.empty((len(on), 2, 2 * len(self.sources)), dtype=np.int64)
        for row, (offs, ons) in enumerate(counts):
            tally(self.literals, on[row], off[row], ons, offs)
        return counts.reshape(len(on), 2, 2, len(self.sources))

    def information(self, on: Words, off: Words) -> Floats:
        """For each row of targets, the bits that each source tells of it. Gaps tell nothing."""
        pairs = np.bitwise_count(on | off).sum(axis=1).tolist()
        bits = np.empty((len(on), len(self.sources)))
        for row, (offs, ons) in enumerate(self.counts(on, off)):
            bits[row] = pair_information(ons.ravel(), offs.ravel(), self.terms, pairs[row], 0.0)
        return bits

    def association(self, targets: Ints) -> Ints:
        """Above 0 where a target follows a source, and below 0 where it does the opposite."""
        table = self.counts(self.on[targets], self.off[targets])
        return table[:, 0, 0] * table[:, 1, 1] - table[:, 0, 1] * table[:, 1, 0]

    def links(self, targets: Ints, **columns: NDArray[np.generic]) -> Links:
        """Links from columns that have a row per target and a column per source."""
        spread = {}
        for name, column in columns.items():
            spread[name] = np.zeros((len(targets), len(self.names)), dtype=column.dtype)
            spread[name][:, self.sources] = column
        candidates = np.zeros(len(self.names), dtype=np.bool_)
        candidates[self.sources] = True
        allowed = allowed_sources(targets, candidates, self_edges=True)
        return links(targets, allowed, lag=1, **spread)

    def require(self, job: Job, *, words: float, remedy: str, memory: float = 0) -> None:
        """State the cost of so many word operations per target, with the ranking's on top."""
        pairs = len(job.targets) * len(self.sources)
        job.require(
            core_seconds=words * len(job.targets) / _WORDS_PER_SECOND + 3e-8 * pairs,
            memory=memory * job.runner.threads + 150 * min(pairs, 1e6 + 40 * len(job.targets)),
            remedy=remedy,
        )
