"""The search over all sets of regulators and all truth tables, which three methods share."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.core.minimise import from_table
from lagwire.core.model import BooleanModel
from lagwire.core.network import Network
from lagwire.core.rules import Rule
from lagwire.engine.job import Job
from lagwire.errors import counted
from lagwire.logic.transitions import Transitions
from lagwire.methods.boolean.exhaustive import BATCH, TOLERANCE, best_sets
from lagwire.methods.boolean.ranking import rule_network
from lagwire.options import Count, Range, Whole, checked

type Inputs = Annotated[int, Range(1, 16)]
# Of a target's errors with the best set of a size, its pairs, that size, and the candidates.
type Merit = Callable[[int, int, int, int], float]
# Per target: its number, how many rules tie, and a row of regulators per chosen or drawn rule.
type Found = list[tuple[int, float, Ints]]

_CHUNK_WORDS = 1e9


@dataclass(frozen=True)
class TableSearch:
    """A way to pick among all sets: by errors, or else by the information left open.

    The smallest of the best sets wins, unless `merit` weighs errors against size.
    """

    by_information: bool = False
    merit: Merit | None = None

    def infer(self, job: Job, most: int) -> Network:
        transitions = Transitions.of(job)
        rules, tied = transitions.constant_rules(), np.ones(len(transitions.names))
        no_marks = np.empty((len(rules), 0))
        for target, count, (regulators,) in self._run(job, transitions, most, no_marks):
            tied[target] = count
            if len(regulators):
                rules[target] = from_table(
                    job.names(regulators), _table(transitions, target, regulators)
                )
        model, details = transitions.states.described(rules, job.original.variables, tied=tied)
        inexact = int((details.rules["accuracy"] < 1).sum())
        job.note(
            f"The rules' dynamics accuracy is {details.dynamics_accuracy:.3f}"
            + (f", with no exact rule for {counted(inexact, 'variable')}." if inexact else ".")
        )
        if open_choices := int((tied > 1).sum()):
            job.note(
                f"Other rules fit just as well for {counted(open_choices, 'variable')}: "
                "`tied` in the table of rules counts them."
            )
        return rule_network(job, transitions, model, details)

    def models(
        self, job: Job, network: Network, *, count: int = 100, seed: int = 0
    ) -> list[BooleanModel]:
        """Draw models, each rule evenly from those that tie."""
        count = checked("count", count, Count)
        random = np.random.default_rng(checked("seed", seed, Whole))
        # The user has already waited for this search once.
        job.force = True
        transitions, most = Transitions.of(job), job.provenance.options["max_regulators"]
        marks = np.sort(random.random((len(transitions.names), count)), axis=1)
        drawn = [[rule] * count for rule in transitions.constant_rules()]
        for target, _, sets in self._run(job, transitions, most, marks):
            rules: list[Rule] = []
            for regulators, times in Counter(map(tuple, sets[1:].tolist())).items():
                table = _table(transitions, target, np.array(regulators, dtype=np.int64))
                filled = np.where(table < 0, random.integers(2, size=(times, len(table))), table)
                for entries, repeats in Counter(map(tuple, filled.tolist())).items():
                    rules += [from_table(job.names(regulators), entries)] * repeats
            drawn[target] = [rules[place] for place in random.permutation(count)]
        order = job.data.columns(network.variables)
        return [
            BooleanModel({transitions.names[target]: drawn[target][draw] for target in order})
            for draw in range(count)
        ]

    def _run(self, job: Job, transitions: Transitions, most: int, marks: Floats) -> Found:
        """`marks` has rising shares of the way through each variable's tied rules, to draw at."""
        candidates = len(transitions.sources)
        most = min(most, candidates)
        per_pattern = transitions.words + (7 if self.by_information else 1)
        patterns = sum(math.comb(candidates, size) * (2**size + 1) for size in range(most + 1))
        words = patterns * per_pattern / 2
        transitions.require(
            job,
            words=words,
            memory=8 * BATCH * 2**most * (transitions.words + 2) + 4 * 3**most,
            remedy="Lower `max_regulators=`, list `regulators=`, use `method='mibni'`",
        )
        chunk = int(np.clip(_CHUNK_WORDS / words, 4, 25))
        chunks = job.map(_search, _Search(self, transitions, most, marks), chunk=chunk)
        return [each for found in chunks for each in found]


class _Search(NamedTuple):
    way: TableSearch
    transitions: Transitions
    most: int
    marks: Floats


def _search(shared: _Search, targets: Ints) -> Found:
    way, transitions, most, marks = shared
    literals, on, off = transitions.literals, transitions.on[targets], transitions.off[targets]
    ons, offs = (np.bitwise_count(bits).sum(axis=1, dtype=np.int64) for bits in (on, off))
    terms = transitions.terms if way.by_information else transitions.terms[:0]
    cost = terms[ons + offs] - terms[ons] - terms[offs] if len(terms) else np.minimum(ons, offs)
    relevance = transitions.information(on, off)

    def merit(row: int, gain: float, size: int) -> float:
        if way.merit is None:
            return gain
        errors, pairs = round(cost[row] - gain), ons[row] + offs[row]
        return way.merit(errors, pairs, size, len(transitions.sources))

    no_inputs = np.empty((1 + marks.shape[1], 0), dtype=np.int64)
    found = [(int(t), 1.0 + (ons[row] == offs[row]), no_inputs) for row, t in enumerate(targets)]
    merits = [merit(row, 0, 0) for row in range(len(targets))]
    gains = np.zeros(len(targets))
    for size in range(1, most + 1):
        rows = np.flatnonzero(gains < cost - TOLERANCE)
        if not len(rows):
            break
        problem = (literals, size, on[rows], off[rows], terms, gains[rows], relevance[rows])
        gains[rows], tied, sets = best_sets(*problem, np.empty((len(rows), 0)))
        if marks.shape[1] and tied.any():
            sets = best_sets(*problem, marks[targets[rows]] * tied[:, None])[2]
        for row, count, members in zip(rows.tolist(), tied, sets, strict=True):
            if count and (reached := merit(row, gains[row], size)) > merits[row]:
                merits[row] = reached
                found[row] = (int(targets[row]), float(count), transitions.sources[members])
    return found


def _table(transitions: Transitions, target: int, regulators: Ints) -> Ints:
    """The commoner next value at each pattern, or -1 where either would do."""
    inputs, outcome = transitions.states.examples(target, regulators)
    entry = (1 << np.arange(len(regulators))) @ inputs
    lead = np.bincount(entry, weights=2 * outcome - 1, minlength=2 ** len(regulators))
    return np.where(lead == 0, -1, lead > 0)
