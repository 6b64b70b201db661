"""Relevance networks: pairs that share more information than shuffled data do."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.logic.transitions import Transitions
from lagwire.options import Share

# Unrelated variables then beat all of the shuffles in at most one data set of twenty.
_SHUFFLES = 19
_CHUNK = 16


@method(
    Record(
        citation="Butte and Kohane 2000, as described by Barman and Kwon 2017",
        needs="time series; continuous values are split into off and on",
        gives="signed edges, direct or not, scored in bits",
        cost="grows with the square of the variables",
        choose_when="you want the plainest baseline on 0/1 states",
        uses_knockouts=True,
    )
)
def relnet(job: Job, *, threshold: Share | None = None) -> Network:
    """Link each variable to those whose next state it tells enough about.

    Parameters
    ----------
    threshold
        The bits of information that an edge must exceed. By default, the most that any pair
        reaches in shuffled data.
    """
    transitions = Transitions.of(job)
    passes = 1 + _SHUFFLES * (threshold is None)
    words = passes * len(transitions.sources) * (transitions.words + 20)
    transitions.require(job, words=words, remedy="Give a `threshold=`, list `regulators=`")
    if threshold is None:
        shared = _Shuffling(transitions, job.seeds())
        threshold = max(job.map(_by_chance, shared, chunk=_CHUNK, label="shuffling"), default=0.0)
    return job.network(
        job.map(_links, _Test(transitions, threshold), chunk=_CHUNK),
        details={
            "thresholds": transitions.states.levels(job.original.variables),
            "information_threshold": threshold,
        },
        why_empty=f"no pair shares over {threshold:.3g} bits. Give a lower `threshold=` for more",
    )


class _Shuffling(NamedTuple):
    transitions: Transitions
    seeds: Ints


def _by_chance(shared: _Shuffling, targets: Ints) -> float:
    transitions, seeds = shared
    shuffles = (transitions.shuffled(target, _SHUFFLES, seeds[target]) for target in targets)
    return max(float(transitions.information(*bits).max(initial=0)) for bits in shuffles)


class _Test(NamedTuple):
    transitions: Transitions
    threshold: float


def _links(shared: _Test, targets: Ints) -> Links:
    transitions, threshold = shared
    bits = transitions.information(transitions.on[targets], transitions.off[targets])
    sign = np.sign(transitions.association(targets))
    return transitions.links(targets, score=bits, selected=bits > threshold, sign=sign)
