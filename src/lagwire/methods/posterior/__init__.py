"""The default method: each edge's probability, averaged over sets of regulators."""

from typing import Annotated, Any

import pandas as pd

from lagwire.core.network import Deferred, Network
from lagwire.engine.blas import one_blas_thread
from lagwire.engine.job import Job
from lagwire.engine.method import Method, Record, method
from lagwire.errors import InputError, counted
from lagwire.methods.posterior import rules
from lagwire.methods.posterior.binary.edges import estimate_binary
from lagwire.methods.posterior.collinear import find_groups
from lagwire.methods.posterior.continuous.edges import estimate_continuous
from lagwire.methods.posterior.continuous.forward import fitted_course
from lagwire.methods.posterior.knowledge import gather
from lagwire.methods.posterior.prior import opened
from lagwire.methods.posterior.problem import Estimate, Problem
from lagwire.methods.posterior.settings import Budget, Hyperparameters, Settings
from lagwire.methods.posterior.verdict import give_verdict
from lagwire.options import Range

_USUAL = Settings()
RECORD = Record(
    citation="lagwire's own; it averages the entropy reduction of MIDER and the SWAP of MIBNI",
    needs="time series, continuous or 0/1; uneven steps and gaps are used as they are",
    gives="a probability, a sign and a delay for each edge, and Boolean rules of any form",
    cost="grows with variables x time points",
    choose_when="you want the most accurate network, and to know how sure each edge is",
    gives_rules=True,
    gives_probabilities=True,
    uses_knockouts=True,
    opened=opened,
    counts_steps=lambda options: False,
    derived={"models": rules.draw_models, "rules": rules.fit_later, "course": fitted_course},
)


def variant(hyper: Hyperparameters = _USUAL.hyper, budget: Budget = _USUAL.budget) -> Method[...]:
    """`posterior` with other hyperparameters or another budget, as for an ablation."""

    @method(RECORD)
    def posterior(
        job: Job,
        *,
        max_lag: Annotated[int, Range(1, 100)] | None = None,
        max_regulators: Annotated[int, Range(1, 100)] | None = None,
        prior: Any = None,
        prior_sheet: str | None = None,
    ) -> Network:
        """The probability of each edge, averaged over all sets of regulators.

        Parameters
        ----------
        max_lag
            The longest delay, in time steps. By default 3, or 1 for 0/1 data.
        max_regulators
            The most regulators of one target. By default 10, or 6 for 0/1 data.
        prior
            Known edges: a list of `source` and `target`, a matrix, GMT or a NetworkX graph. How far
            to trust them is learnt. A `weight` may instead be `required`, `forbidden`, or a number
            that multiplies the edge's odds.
        prior_sheet
            The sheet that holds the prior, if several in its workbook might.
        """
        return _infer(job, Settings(hyper, budget, max_lag, max_regulators), prior)

    return posterior


posterior = variant()


def _infer(job: Job, settings: Settings, prior: pd.DataFrame | None) -> Network:
    job.require_pairs()
    knowledge = gather(job, prior)
    if knowledge.most_required > (settings.max_regulators or knowledge.most_required):
        raise InputError(
            f"The prior requires {counted(knowledge.most_required, 'regulator')} of one target. "
            "Raise `max_regulators=` to that number."
        )
    problem = Problem(job, knowledge, settings)
    found, groups = Estimate(), []
    if len(knowledge.targets) and knowledge.candidates.any():
        # The matrices between the searches are small, and BLAS's threads only spin over them.
        with one_blas_thread():
            found = (estimate_binary if job.data.is_binary else estimate_continuous)(problem)
        groups = find_groups(job.data, problem.collinear, found.edges)
    if found.support:
        found.support.note(job)
        found.details["prior_trust"] = round(found.support.trust, 3)
    why_empty = give_verdict(job, found, groups)
    model, about_rules = rules.fit(problem, found.edges) if job.data.is_binary else (Deferred(), {})
    details = {**found.details, "groups": groups, **about_rules}
    return job.network(
        found.edges, model=model, fit=found.fit, details=details, why_empty=why_empty
    )
