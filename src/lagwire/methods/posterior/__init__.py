"""The default method: each edge's probability, averaged over sets of regulators."""

from typing import Annotated, Any

import pandas as pd

from lagwire.core.network import Network
from lagwire.engine.job import Job
from lagwire.engine.links import Links
from lagwire.engine.method import Record, method
from lagwire.errors import InputError, counted
from lagwire.methods.posterior import rules
from lagwire.methods.posterior.binary.edges import boolean_links
from lagwire.methods.posterior.collinear import find_groups
from lagwire.methods.posterior.continuous.rounds import continuous_links
from lagwire.methods.posterior.knowledge import gather
from lagwire.methods.posterior.verdict import give_verdict
from lagwire.options import Names, Range

RECORD = Record(
    citation="lagwire's own; it averages the entropy reduction of MIDER and the SWAP of MIBNI",
    needs="time series, continuous or 0/1; uneven steps and gaps are used as they are",
    gives="a probability, a sign and a delay for each edge, and Boolean rules of any form",
    cost="grows with variables x time points",
    choose_when="you want the most accurate network, and to know how sure each edge is",
    gives_rules=True,
    gives_probabilities=True,
    counts_steps=lambda options: False,
    derived={"models": rules.draw_models},
)


@method(RECORD)
def posterior(
    job: Job,
    *,
    max_lag: Annotated[int, Range(1, 100)] | None = None,
    max_regulators: Annotated[int, Range(1, 100)] | None = None,
    inputs: Names | None = None,
    knockouts: Names | None = None,
    prior: pd.DataFrame | None = None,
) -> Network:
    """The probability of each edge, averaged over all sets of regulators.

    Parameters
    ----------
    max_lag
        The longest delay, in time steps. By default 3, or 1 for 0/1 data.
    max_regulators
        The most regulators of one target. By default 10, or 6 for 0/1 data.
    inputs
        Variables that the experimenter set. They may be sources, but are never targets.
    knockouts
        Known knock-outs, each written `SERIES=VARIABLE`.
    prior
        A table of `source`, `target` and `weight`: `required`, `forbidden`, or a number that
        multiplies the edge's prior odds.
    """
    job.require_pairs()
    knowledge = gather(job, inputs, knockouts, prior)
    if max_regulators is not None and knowledge.most_required > max_regulators:
        raise InputError(
            f"The prior requires {counted(knowledge.most_required, 'regulator')} of one target. "
            "Raise --max-regulators to that number."
        )
    edges: list[Links] = []
    details: dict[str, Any] = {}
    groups = []
    if len(knowledge.targets) and knowledge.candidates.any():
        estimate = boolean_links if job.data.is_binary else continuous_links
        edges, details = estimate(job, knowledge, max_regulators=max_regulators, max_lag=max_lag)
        groups = find_groups(job.data, knowledge, edges)
    why_empty = give_verdict(job, groups)
    model, about_rules = rules.fit(job, knowledge, edges)
    details |= {"groups": groups, **about_rules}
    return job.network(edges, model=model, details=details, why_empty=why_empty)
