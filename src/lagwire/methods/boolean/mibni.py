"""MIBNI: mutual-information feature selection, then swaps, then an AND or OR rule."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Ints, Words
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.method import Record, method
from lagwire.logic.and_or import and_or_rule
from lagwire.logic.and_or_search import search
from lagwire.logic.patterns import total
from lagwire.logic.transitions import Transitions
from lagwire.methods.boolean.ranking import rule_network
from lagwire.options import Count

# Each target is shuffled as often as fits into so many word operations in all: at least once.
_SHUFFLE_WORDS = 1e8
_MOST_SHUFFLES = 20
# The accuracy by which rules must beat those of shuffled data.
_CLEAR_LEAD = 0.01
# Word operations in one task of the runner.
_CHUNK_WORDS = 2e8


@method(
    Record(
        citation="Barman and Kwon 2017, PLoS ONE 12(2): e0171097",
        needs="time series; continuous values are split into off and on",
        gives="signed edges, an AND or OR rule per variable, and the rules' accuracy",
        cost="grows with the square of the variables and of the regulators",
        choose_when="states are 0/1 and nearly free of noise, and rules may have many inputs",
        uses_knockouts=True,
        gives_rules=True,
    )
)
def mibni(job: Job, *, max_regulators: Count = 10, swap: bool = True) -> Network:
    """Find an AND or OR rule for each variable, guided by mutual information.

    Parameters
    ----------
    max_regulators
        The most inputs that a rule may have.
    swap
        Improve each set of regulators by swapping its members for other candidates.
    """
    transitions = Transitions.of(job)
    most = min(max_regulators, len(transitions.sources))
    # Each place of each set is tried about twice, on the patterns that are large enough to win.
    places = most * (most + 1) if swap else 2 * most
    patterns = 1 + transitions.words**0.5
    words = 1 + places * patterns * transitions.words * (len(transitions.sources) + 70)
    shuffles = int(np.clip(_SHUFFLE_WORDS / words / len(transitions.names), 1, _MOST_SHUFFLES))
    words *= 1 + shuffles
    transitions.require(
        job, words=words, remedy="Lower `max_regulators=`, list `regulators=`, add `swap=False`"
    )
    shared = _Search(transitions, most, swap, shuffles, job.seeds())
    found = job.map(_search, shared, chunk=int(np.clip(_CHUNK_WORDS / words, 1, 16)))

    rules = transitions.constant_rules()
    by_chance = np.where((transitions.on | transitions.off).any(axis=1), 1.0, np.nan)
    for target, regulators, accuracy in (each for chunk in found for each in chunk):
        by_chance[target] = accuracy
        if len(regulators):
            rules[target] = and_or_rule(transitions, target, regulators)
    model, details = transitions.states.described(
        rules, job.original.variables, shuffled_accuracy=by_chance
    )
    details["shuffled_accuracy"] = float(details.rules["shuffled_accuracy"].mean())
    real, shuffled = details.dynamics_accuracy, details["shuffled_accuracy"]
    verdict = ", so the rules are no better than chance" if real < shuffled + _CLEAR_LEAD else ""
    job.note(
        f"The rules' dynamics accuracy is {real:.3f}. "
        f"On shuffled data, the same search scores {shuffled:.3f}{verdict}."
    )
    return rule_network(job, transitions, model, details)


class _Search(NamedTuple):
    transitions: Transitions
    most: int
    swap: bool
    shuffles: int
    seeds: Ints


def _search(shared: _Search, targets: Ints) -> list[tuple[int, Ints, float]]:
    """For each target, its regulators and the accuracy that its shuffles reach."""
    transitions, most, swap, shuffles, seeds = shared
    literals, terms = transitions.literals, transitions.terms
    found = []
    for target in targets.tolist():
        on, off = transitions.on[target], transitions.off[target]
        members, _ = search(literals, on, off, terms, most, swap)
        by_chance = [
            _accuracy(literals, on, off, *search(literals, on, off, terms, most, swap))
            for on, off in zip(*transitions.shuffled(target, shuffles, seeds[target]), strict=True)
        ]
        found.append((target, transitions.sources[members], sum(by_chance) / shuffles))
    return found


def _accuracy(literals: Words, on: Words, off: Words, members: Ints, gain: int) -> float:
    """A rule gets right what the better constant does on the same pairs, and its gain."""
    states = literals.reshape(len(literals), 2, -1)[:, :, members]
    known = np.bitwise_and.reduce(states[:, 0] | states[:, 1], axis=1)
    ons, offs = total(on & known), total(off & known)
    return (max(ons, offs) + gain) / (ons + offs) if ons + offs else np.nan
