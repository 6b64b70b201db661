"""Several methods' networks, averaged into one."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import CANDIDATES_KEPT, MOST_VARIABLES_RANKED_IN_FULL
from lagwire.engine.method import Method, Record, method
from lagwire.engine.quiet import quiet_notes
from lagwire.errors import InputError, listing
from lagwire.methods import get
from lagwire.options import Count, Names, Share

PAPERS_FIVE = ("aracne", "clr", "mrnet", "tdaracne", "mider")


@method(
    Record(
        citation="Villaverde, Ross, Mor\u00e1n and Banga 2014, PLoS ONE 9: e96732",
        needs="whatever its members need",
        gives="the members' mean strength or mean rank, and how many of them select each edge",
        cost="the sum of its members' costs",
        choose_when="you want the edges that different methods agree on",
        # Each member that does not says so itself.
        uses_knockouts=True,
        # Each member pairs the rows in its own way.
        counts_steps=lambda options: False,
    )
)
def community(
    job: Job,
    *,
    methods: Names = PAPERS_FIVE,
    combine: Literal["strength", "rank"] = "strength",
    threshold: Share | None = None,
    max_lag: Count | None = None,
    max_regulators: Count | None = None,
) -> Network:
    """Combine several methods, by mean strength or by mean rank.

    Parameters
    ----------
    methods
        The members. By default, the five of the MIDER paper.
    combine
        Average each member's scores as shares of its best one, or average their ranks.
    threshold
        Select the edges whose mean reaches this. By default, those that most members select.
    max_lag
        Passed to the members that have this option. By default each keeps its own.
    max_regulators
        Passed on likewise.
    """
    members = list(dict.fromkeys(map(get, methods)))
    if not members or any(member.name == "community" for member in members):
        raise InputError("Give `methods=` the names of other methods, such as clr,mider.")
    passed = {"max_lag": max_lag, "max_regulators": max_regulators}
    given = {name: value for name, value in passed.items() if value is not None}
    networks = {member.name: _run(job, member, given) for member in members}
    _relay_notes(job, networks)

    # A column per member, and a row for each pair that any member ranks.
    by_member = {name: _by_pair(job, found, combine) for name, found in networks.items()}
    table = pd.concat(by_member, axis=1)
    scores, selected, signs, lags = (
        pd.DataFrame({name: table[name, column] for name in networks}, dtype=float)
        for column in ("score", "selected", "sign", "lag")
    )
    strengths = _strengths(scores, combine)
    score, votes = strengths.mean(axis=1), selected.sum(axis=1).astype(int)
    timed = (strengths + selected).where(lags > 0, -1).to_numpy().argmax(axis=1)
    edges = pd.DataFrame(
        {
            "score": score,
            "selected": votes > len(members) / 2 if threshold is None else score >= threshold,
            "sign": np.sign((signs * (strengths + selected)).sum(axis=1)),
            "lag": lags.fillna(0).to_numpy()[np.arange(len(lags)), timed] / job.data.step,
            "votes": votes,
        }
    )
    edges = edges.sort_index().reset_index()
    if len(job.data.variables) > MOST_VARIABLES_RANKED_IN_FULL:
        place = edges.groupby("target")["score"].rank(method="first", ascending=False)
        edges = edges[edges["selected"] | (place <= CANDIDATES_KEPT)]
    return job.network(
        [{name: edges[name].to_numpy() for name in edges.columns}],
        directed=any(found.directed for found in networks.values()),
        why_empty="most members select none in common"
        if threshold is None
        else "no mean reaches the threshold",
    )


def _run(job: Job, member: Method[...], given: dict[str, int]) -> Network:
    own = {name: value for name, value in given.items() if name in member.options}
    options = member.checked({**own, "regulators": job.provenance.options["regulators"]})
    provenance = replace(job.provenance, method=member.name, options=options)
    with quiet_notes():
        return member.run(job.original, provenance, job.runner, force=job.force)


def _relay_notes(job: Job, networks: dict[str, Network]) -> None:
    """Give each of the members' notes once, with the names of those that made it."""
    for note in dict.fromkeys(note for found in networks.values() for note in found.notes):
        if note not in job.notes:
            makers = [name for name, found in networks.items() if note in found.notes]
            job.note(f"{listing(makers)}: {note}")


def _by_pair(job: Job, network: Network, combine: str) -> pd.DataFrame:
    edges = network.edges
    if combine == "strength" and "strength" in edges:
        # The paper averages MIDER's entropy reduction, which its score discounts.
        edges = edges.assign(score=edges["strength"])
    ends = {end: job.data.columns(edges[end].tolist()) for end in ("source", "target")}
    return edges.assign(**ends).set_index(list(ends))


def _strengths(scores: pd.DataFrame, combine: str) -> pd.DataFrame:
    """Each member's scores from 0 to 1. Pairs that it leaves out come last."""
    if combine == "rank":
        return scores.fillna(-np.inf).rank(pct=True)
    scores = scores - scores.min().clip(upper=0)
    return (scores / scores.max()).fillna(0)
