"""The chi-square test of a variable's state against another's next state."""

from typing import NamedTuple

import numpy as np
from scipy.special import erfc

from lagwire.arrays import Ints
from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.logic.transitions import Transitions
from lagwire.options import Share

_CHUNK = 16


@method(
    Record(
        citation="as described by Barman and Kwon 2017",
        needs="time series; continuous values are split into off and on",
        gives="signed edges, direct or not, each with a p-value",
        cost="grows with the square of the variables",
        choose_when="you want a classical test of each pair of 0/1 states",
        uses_knockouts=True,
    )
)
def cst(job: Job, *, alpha: Share = 0.05, bonferroni: bool = True) -> Network:
    """Link the pairs for which a chi-square test rejects independence one step apart.

    Parameters
    ----------
    alpha
        The level of the test.
    bonferroni
        Share `alpha` out among all the pairs that are tested.
    """
    transitions = Transitions.of(job)
    words = len(transitions.sources) * (transitions.words + 100)
    transitions.require(job, words=words, remedy="List `regulators=`")
    level = alpha / (max(len(job.targets) * len(transitions.sources), 1) if bonferroni else 1)
    return job.network(
        job.map(_links, _Test(transitions, level), chunk=_CHUNK),
        details={"thresholds": transitions.states.levels(job.original.variables)},
        why_empty=f"no pair has a p-value under {level:.3g}"
        + ". Add `bonferroni=False` to test each pair on its own" * bonferroni,
    )


class _Test(NamedTuple):
    transitions: Transitions
    level: float


def _links(shared: _Test, targets: Ints) -> Links:
    transitions, level = shared
    table = transitions.counts(transitions.on[targets], transitions.off[targets]).astype(float)
    association, pairs = transitions.association(targets), table.sum(axis=(1, 2))
    margins = table.sum(axis=1).prod(axis=1) * table.sum(axis=2).prod(axis=1)
    # With Yates's correction, since a rare state makes some expected counts tiny.
    score = pairs * np.maximum(abs(association) - pairs / 2, 0) ** 2 / np.maximum(margins, 1)
    p_value = erfc(np.sqrt(score / 2))
    return transitions.links(
        targets, score=score, selected=p_value < level, sign=np.sign(association), p_value=p_value
    )
