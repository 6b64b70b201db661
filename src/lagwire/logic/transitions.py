"""The data as the Boolean methods see them: off or on now, and off or on one step later."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats, Ints, Words
from lagwire.core.rules import Rule
from lagwire.engine.job import Job
from lagwire.engine.links import Links, allowed_sources, links
from lagwire.logic.patterns import pair_information, tally
from lagwire.logic.states import States
from lagwire.numerics.bits import pack
from lagwire.numerics.entropy import count_terms

# Packed words that one core counts in a second, roughly.
_WORDS_PER_SECOND = 4e9


@dataclass(frozen=True, eq=False)
class Transitions:
    """`States` as packed bits, laid out for `patterns`.

    `literals` has the `sources` at the earlier row of each step. `on` and `off` have every
    variable at the later row, where its rule shows.
    """

    states: States
    sources: Ints
    literals: Words
    on: Words
    off: Words
    terms: Floats

    @classmethod
    def of(cls, job: Job) -> Transitions:
        states, sources = States.of(job.data), np.flatnonzero(job.candidates)
        earlier, later = states.data.pairs(1)
        before, read = (flags[sources].take(earlier, axis=1) for flags in (states.on, states.seen))
        after, shows = (f.take(later, axis=1) for f in (states.on, states.seen & states.ruled))
        literals = pack(np.concatenate([read & ~before, before])).T.copy()
        on, off = pack(after & shows), pack(~after & shows)
        return cls(states, sources, literals, on, off, count_terms(len(later)))

    @property
    def names(self) -> tuple[str, ...]:
        return self.states.data.variables

    @property
    def words(self) -> int:
        return len(self.literals)

    def constant_rules(self) -> list[Rule]:
        """Each variable's commoner next value, or in a tie its commoner value. Inputs hold."""
        states = self.states
        earlier = states.data.pairs(1)[0]
        ons, offs = (np.bitwise_count(bits).sum(axis=1, dtype=int) for bits in (self.on, self.off))
        before = 2 * states.on[:, earlier].sum(axis=1) - states.seen[:, earlier].sum(axis=1)
        leads = np.where(ons == offs, before, ons - offs)
        return [
            name if is_input else bool(lead > 0)
            for name, is_input, lead in zip(self.names, states.data.is_input, leads, strict=True)
        ]

    def shuffled(self, target: int, count: int, seed: int) -> tuple[Words, Words]:
        """`on` and `off` for several random orders of the target's values. Gaps stay in place."""
        states, later = self.states, self.states.data.pairs(1)[1]
        shows = (states.seen[target] & states.ruled[target])[later]
        copies = np.tile(states.on[target, later] & shows, (count, 1))
        copies[:, shows] = np.random.default_rng(seed).permuted(copies[:, shows], axis=1)
        return pack(copies), pack(~copies & shows)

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
