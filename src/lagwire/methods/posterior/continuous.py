"""`posterior` on continuous data: rounds of search, each learning the priors of the next."""

from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.estimators.forms import evaluate_forms, list_forms
from lagwire.methods.common.job import Job
from lagwire.methods.common.links import Links, links
from lagwire.methods.posterior.beliefs import Beliefs, Findings, learn
from lagwire.methods.posterior.groups import Twins
from lagwire.methods.posterior.knowledge import Knowledge
from lagwire.methods.posterior.material import Material, fill_gaps, lay_out
from lagwire.methods.posterior.target import Round, search_targets

MAX_LAG = 3
MAX_REGULATORS = 10
# Chains per target in each round.
CHAINS = (1, 1, 1, 4)
# Small data can afford more.
SMALL_CHAINS = (2, 2, 2, 2, 2, 10)
_SMALL_CELLS = 15_000_000
_CHUNK_CELLS = 3_000_000
# Up to SEARCHED_IN_FULL candidates, none is screened out.
SEARCHED_IN_FULL = 100
KEPT_CANDIDATES = 48
KEPT_STEPS = 80
# In very long series a target's columns are limited to this many numbers. Screening is sure there.
_MOST_CELLS = 12_000_000


def continuous_links(
    job: Job, knowledge: Knowledge, *, max_regulators: int | None, max_lag: int | None
) -> tuple[list[Links], dict[str, Any]]:
    """Each edge's probability, sign and delay, and what was learnt about each target."""
    twins = Twins.among(job.data, knowledge)
    sources = twins.representatives
    most = min(max_regulators or max(MAX_REGULATORS, knowledge.most_required), len(sources))
    lag = max(1, job.usable_lag(max_lag) if max_lag else min(MAX_LAG, max(job.data.lengths) - 1))
    kept = _kept(job, len(sources), len(list_forms(lag)), most)
    _require(job, len(knowledge.targets), len(sources), len(list_forms(lag)), kept[0])
    material = lay_out(job.data, knowledge.knocked_out, lag)
    found = _rounds(job, twins.kept_apart(knowledge), material, sources, kept, most)
    beliefs = learn(material, found, len(sources))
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
        "hidden_inputs": found["step_ends"].sum(axis=1) + found["clock"],
    }
    return parts, {"targets": pd.DataFrame(learnt)}


def _kept(job: Job, candidates: int, forms: int, max_regulators: int) -> tuple[int, int]:
    """How many candidates and how many unrecorded steps each target's search is given."""
    columns = _MOST_CELLS // len(job.data.values)
    usual = candidates if candidates <= SEARCHED_IN_FULL else KEPT_CANDIDATES
    steps = max(KEPT_STEPS, 2 * len(job.data.lengths))
    return max(min(usual, columns // forms), max_regulators), min(steps, 8 + columns // 16)


def _require(job: Job, targets: int, candidates: int, forms: int, kept: int) -> None:
    rows = len(job.data.values)
    columns = kept * forms + 150
    searching = 6e-3 + columns * (8e-6 + 2e-8 * rows)
    screening = candidates * forms * (1e-8 + 2e-10 * rows)
    working = rows * columns * 16 * job.runner.threads
    job.require(
        core_seconds=targets * (searching + screening),
        memory=3e8 + rows * (candidates * (4 * forms + 60) + targets * 60) + working,
        remedy="List the possible regulators with --regulators, keep fewer variables with --most-variable",
    )


def _rounds(
    job: Job,
    knowledge: Knowledge,
    material: Material,
    sources: Ints,
    kept: tuple[int, int],
    max_regulators: int,
) -> Findings:
    found: Findings = {}
    forms = np.empty((len(material.elapsed), len(sources), len(material.forms)), dtype=np.float32)
    targets, cells = len(knowledge.targets), len(forms) * (kept[0] * len(material.forms) + 150)
    chunk = max(1, min(32, _CHUNK_CELLS // cells, -(-targets // 4)))
    is_small = targets * cells <= _SMALL_CELLS
    schedule = SMALL_CHAINS if is_small else CHAINS
    for number, chains in enumerate(schedule):
        denoised = _denoised(job, knowledge, material, found)[:, sources]
        # In place, because in long series these are most of the memory.
        evaluate_forms(
            material.forms, material.standard[:, sources], denoised, material.elapsed, forms
        )
        beliefs, seeds = learn(material, found, len(sources)), job.seeds(number)
        this = Round(
            material,
            knowledge,
            sources,
            forms,
            beliefs,
            found,
            seeds,
            *kept,
            max_regulators,
            chains,
        )
        parts = job.map(
            search_targets,
            this,
            chunk=chunk,
            over=knowledge.targets,
            label=f"posterior, round {number + 1} of {len(schedule)}",
        )
        found = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return found


def _denoised(job: Job, knowledge: Knowledge, material: Material, found: Findings) -> Floats:
    """Each variable's level as its own filter estimates it, given its own regulators."""
    if not found:
        return material.standard
    levels = np.where(np.isnan(job.data.values) & ~material.knocked_out, np.nan, material.standard)
    levels[:, knowledge.targets] -= found["reading_error"].T
    return fill_gaps(levels, job.data)


def _links(
    targets: Ints, found: Findings, beliefs: Beliefs, twins: Twins, knowledge: Knowledge
) -> Links:
    known = knowledge.log_weights(targets)
    # A candidate that screening left out is ranked by its prior, under the usual evidence.
    odds = found["rest"][:, None] * beliefs.regulators
    score = odds / (1 + odds)
    sign, delay = np.zeros(score.shape, dtype=np.int8), np.ones(score.shape, dtype=np.int16)
    for column, name in ((score, "probability"), (sign, "sign"), (delay, "delay")):
        np.put_along_axis(column, found["candidates"], found[name], axis=1)
    score = twins.shared(score)
    return links(
        targets,
        known > -np.inf,
        score=score,
        selected=score > 0.5,
        sign=sign[:, twins.place] * twins.orientation,
        lag=delay[:, twins.place],
    )
