"""`posterior` on continuous data: rounds of search, each learning the priors of the next."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints, Singles
from lagwire.engine.job import Job
from lagwire.engine.links import Links, links
from lagwire.methods.posterior.collinear import CollinearGroups
from lagwire.methods.posterior.continuous.basis import fill_lagged, fill_smoothed, list_forms
from lagwire.methods.posterior.continuous.beliefs import Beliefs, Findings, learn
from lagwire.methods.posterior.continuous.prepared import Prepared, fill_gaps, lay_out
from lagwire.methods.posterior.continuous.target import Round, search_targets
from lagwire.methods.posterior.knowledge import Knowledge

MAX_LAG = 3
MAX_REGULATORS = 10


class Effort(NamedTuple):
    chains: tuple[int, ...]  # per target, in each round
    candidates: int  # per target; screening leaves out the rest


# By the most readings (targets x rows) that get this much: smaller data can afford more.
EFFORTS = {
    20_000: Effort((2, 2, 2, 2, 2, 12), 160),
    50_000: Effort((1, 1, 1, 2, 8), 160),
    1_500_000: Effort((1, 1, 1, 4), 160),
    math.inf: Effort((1, 1, 1, 4), 48),
}
KEPT_STEPS = 80
# The model is never quite the truth, so odds over 1 are raised to this power.
MODESTY = 0.75
_FEWEST_KEPT = 8
# Limits on the numbers in one target's columns, and in a chunk's. The first binds only in very
# long series, where screening is sure.
_TARGET_CELLS = 9_000_000
_CHUNK_CELLS = 3_000_000
# Roughly, a target's columns that are no candidate's form.
_OTHER_COLUMNS = 150


@dataclass(frozen=True)
class Plan:
    """The size of the search. It depends on the shape of the data alone."""

    chains: tuple[int, ...]
    candidates: int
    steps: int
    chunk: int


def continuous_links(
    job: Job, knowledge: Knowledge, *, max_regulators: int | None, max_lag: int | None
) -> tuple[list[Links], dict[str, Any]]:
    """Each edge's probability, sign and delay, and what was learnt about each target."""
    twins = CollinearGroups.among(job.data, knowledge)
    sources = twins.representatives
    most = min(max_regulators or max(MAX_REGULATORS, knowledge.most_required), len(sources))
    lag = max(1, job.usable_lag(max_lag) if max_lag else min(MAX_LAG, max(job.data.lengths) - 1))
    needed = max_regulators or knowledge.most_required
    plan = _plan(job, len(knowledge.targets), len(sources), len(list_forms(lag)), needed)
    prepared = lay_out(job.data, lag)
    found = _rounds(job, twins.kept_apart(knowledge), prepared, sources, plan, most)
    beliefs = learn(prepared, found, len(sources))
    targets = knowledge.targets
    parts = [
        _links(
            targets[rows], {name: found[name][rows] for name in found}, beliefs, twins, knowledge
        )
        for rows in np.array_split(np.arange(len(targets)), len(targets) // 64 + 1)
    ]
    learnt = {
        "target": job.names(targets),
        "memory": found["noise"][:, 0],
        "reading_noise": found["noise"][:, 1],
        "hidden_inputs": (found["step_ends"].sum(axis=1) + found["clock"].sum(axis=1)).round(2),
    }
    return parts, {"targets": pd.DataFrame(learnt)}


def _plan(job: Job, targets: int, sources: int, forms: int, needed: int) -> Plan:
    """Size the search, and refuse one that cannot finish."""
    rows = len(job.data.values)
    effort = next(effort for most, effort in EFFORTS.items() if targets * rows <= most)
    room = _TARGET_CELLS // rows
    candidates = min(sources, max(min(effort.candidates, room // forms), needed, _FEWEST_KEPT))
    steps = min(max(KEPT_STEPS, 2 * len(job.data.lengths)), 8 + room // 16)
    columns = candidates * forms + _OTHER_COLUMNS
    chunk = max(1, min(32, _CHUNK_CELLS // (rows * columns), -(-targets // 4)))
    searching = sum(effort.chains) * columns * (7e-7 + 3e-9 * rows)
    screening = sources * forms * (1e-8 + 1e-10 * rows)
    working = chunk * rows * columns * 9 * job.runner.threads
    job.require(
        core_seconds=targets * (searching + screening),
        memory=3e8 + rows * (sources * (4 * forms + 20) + targets * 30) + working,
        remedy="List the possible regulators with `regulators=`, use `most_variable=`",
    )
    return Plan(effort.chains, candidates, steps, chunk)


def _rounds(
    job: Job,
    knowledge: Knowledge,
    prepared: Prepared,
    sources: Ints,
    plan: Plan,
    max_regulators: int,
) -> Findings:
    found: Findings = {}
    forms = np.empty((len(prepared.elapsed), len(sources), len(prepared.forms)), dtype=np.float32)
    fill_lagged(prepared.forms, prepared.standard[:, sources], prepared.elapsed, forms)
    for number, chains in enumerate(plan.chains):
        # In place, because in long series these are most of the memory.
        fill_smoothed(
            prepared.forms,
            _denoised(job, knowledge, prepared, found)[:, sources],
            prepared.elapsed,
            forms,
        )
        beliefs, seeds = learn(prepared, found, len(sources)), job.seeds(number)
        this = Round(
            prepared,
            knowledge,
            sources,
            forms,
            beliefs,
            found,
            seeds,
            plan.candidates,
            plan.steps,
            max_regulators,
            chains,
        )
        parts = job.map(
            search_targets,
            this,
            chunk=plan.chunk,
            over=knowledge.targets,
            label=f"posterior, round {number + 1} of {len(plan.chains)}",
        )
        found = {name: np.concatenate([part.pop(name) for part in parts]) for name in [*parts[0]]}
    return found


def _denoised(job: Job, knowledge: Knowledge, prepared: Prepared, found: Findings) -> Singles:
    """Each variable's level as its own filter estimates it, given its own regulators.

    Takes the errors of the readings out of `found`, which has no further use for them.
    """
    if not found:
        return prepared.standard
    levels = np.where(np.isnan(job.data.values) & ~prepared.knocked_out, np.nan, prepared.standard)
    levels[:, knowledge.targets] -= found.pop("reading_error").T
    return fill_gaps(levels, job.data)


def _links(
    targets: Ints, found: Findings, beliefs: Beliefs, twins: CollinearGroups, knowledge: Knowledge
) -> Links:
    known = knowledge.log_weights(targets)
    # A candidate that screening left out is ranked by its prior, under the usual evidence.
    odds = found["rest"][:, None] * beliefs.regulators
    score = odds / (1 + odds)
    sign, delay = np.zeros(score.shape, dtype=np.int8), np.ones(score.shape, dtype=np.int16)
    for column, name in ((score, "probability"), (sign, "sign"), (delay, "delay")):
        np.put_along_axis(column, found["candidates"], found[name], axis=1)
    # Freshly compiled and cached machine code can differ in the last bit.
    score = twins.shared(_modest(score)).round(8)
    return links(
        targets,
        known > -np.inf,
        score=score,
        selected=score > 0.5,
        sign=sign[:, twins.place] * twins.orientation,
        lag=delay[:, twins.place],
    )


def _modest(probability: Floats) -> Floats:
    likely = probability > 0.5
    chance, against = probability[likely] ** MODESTY, (1 - probability[likely]) ** MODESTY
    probability[likely] = chance / (chance + against)
    return probability
