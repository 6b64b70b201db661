"""The dynamic regression: rounds of search, each learning the priors of the next."""

from dataclasses import dataclass, replace
from math import isqrt
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import ContinuousModel
from lagwire.core.series import TimeSeries
from lagwire.methods.posterior.continuous.basis import Expansion, list_bases
from lagwire.methods.posterior.continuous.draws import fitted_model
from lagwire.methods.posterior.continuous.families import FAMILIES
from lagwire.methods.posterior.continuous.fits import Summaries, TargetFits
from lagwire.methods.posterior.continuous.hubs import Hubs
from lagwire.methods.posterior.continuous.inputs import Batch, Round
from lagwire.methods.posterior.continuous.prepared import Prepared, courses, fill_gaps, prepare
from lagwire.methods.posterior.continuous.replication import design_effect
from lagwire.methods.posterior.continuous.target import search_targets
from lagwire.methods.posterior.problem import Problem

MAX_LAG = 3
MAX_REGULATORS = 10
# Roughly, a target's columns that are no candidate's basis function.
_OTHER_COLUMNS = 150


class _Plan(NamedTuple):
    """The size of the search. It depends on the shape of the data alone."""

    chains: tuple[int, ...]
    candidates: tuple[int, ...]  # before the last round, and in it
    chunk: int


@dataclass(frozen=True)
class Regressions:
    """The result, with a row for each of the knowledge's targets."""

    prepared: Prepared
    fits: TargetFits
    summaries: Summaries
    hubs: Hubs
    design_effect: float
    model: ContinuousModel

    def probability(self, problem: Problem, sources: Ints, targets: Ints) -> Floats:
        """That of each of these edges, or 0 if it was not searched. The two arrays broadcast."""
        size, searched = len(problem.job.data.variables), self.fits.candidates
        keys = (
            problem.knowledge.targets[:, None] * size + problem.collinear.representatives[searched]
        ).ravel()
        wanted = targets * size + problem.collinear.representative_of[sources]
        place = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where(keys[place] == wanted, self.fits.probability.ravel()[place], 0)


def regress(problem: Problem) -> Regressions:
    job, settings, sources = problem.job, problem.settings, problem.collinear.representatives
    data, knowledge = courses(problem.data), problem.collinear.kept_apart(problem.knowledge)
    targets, asked = knowledge.targets, settings.max_lag
    most = min(
        settings.max_regulators or max(MAX_REGULATORS, knowledge.most_required), len(sources)
    )
    lag = max(1, job.usable_lag(asked) if asked else min(MAX_LAG, max(data.lengths) - 1))
    plan = _plan(problem, len(sources), len(list_bases(lag, settings.hyper)))
    prepared = prepare(data, lag, settings)
    expansion = Expansion(prepared.bases, prepared.standard, sources, prepared.elapsed)
    families, hubs, batch = [family(prepared) for family in FAMILIES], None, Batch(targets)
    repeats = 1.0
    for number, chains in enumerate(plan.chains, 1):
        is_last = number == len(plan.chains)
        this = Round(
            prepared=prepared,
            knowledge=knowledge,
            sources=sources,
            expansion=expansion,
            families=families,
            hubs=hubs,
            design_effect=repeats,
            seeds=job.seeds(number - 1),
            kept_candidates=plan.candidates[is_last],
            max_regulators=most,
            chains=chains,
            is_last=is_last,
        )
        label = f"posterior, round {number} of {len(plan.chains)}"
        found = job.map(search_targets, this, chunk=plan.chunk, over=batch, label=label)
        parts, usages, summaries, drawn = map(list, zip(*found, strict=True))
        fits = TargetFits.joined(parts)
        hubs = Hubs.learn(fits.candidates, fits.factor, fits.rest, len(sources), settings.hyper)
        repeats = design_effect(fits.residual.T, data)
        families = [
            family(prepared, sum(usage), fits.residual)
            for family, *usage in zip(FAMILIES, *usages, strict=True)
        ]
        if settings.hyper.denoise and not is_last:
            expansion.smooth(_denoised(data, prepared, targets, fits)[:, sources])
        # The next round has no use for the errors, which in long series are large.
        fits = replace(fits, reading_error=fits.reading_error[:, :0].copy())
        batch = Batch(targets, fits)
    assert hubs is not None
    summary = Summaries.joined(summaries)
    model = fitted_model(
        data.variables, prepared, targets, sources, expansion.scaling, fits, summary, drawn
    )
    return Regressions(prepared, fits, summary, hubs, repeats, model)


def _plan(problem: Problem, sources: int, bases: int) -> _Plan:
    """Size the search, and refuse one that cannot finish."""
    job, budget = problem.job, problem.settings.budget
    rows, targets = int((~problem.data.is_steady).sum()), len(problem.knowledge.targets)
    effort = next(each for each in budget.efforts if targets * rows <= each.most_readings)
    needed = problem.settings.max_regulators or problem.knowledge.most_required
    affordable = (min(each, budget.target_cells // rows // bases) for each in effort.candidates)
    candidates = [min(sources, max(each, needed, budget.fewest_candidates)) for each in affordable]
    if candidates[-1] == sources:  # Screening so few would save little, and lose some edges.
        candidates[0] = sources
    columns = candidates[-1] * bases + _OTHER_COLUMNS
    chunk = max(1, min(64, budget.chunk_cells // (rows * _OTHER_COLUMNS), isqrt(targets)))
    early = sum(effort.chains[:-1]) * (candidates[0] * bases + _OTHER_COLUMNS)
    searching = (early + effort.chains[-1] * columns) * (3e-7 + 3e-9 * rows)
    votes = 25 * targets * len(np.unique(problem.knowledge.known_sources))
    screening = sources * bases * (1e-8 + 1e-10 * rows)
    working = rows * (columns + chunk * _OTHER_COLUMNS) * 9 * job.runner.threads
    job.require(
        core_seconds=targets * (searching + screening),
        memory=3e8 + rows * (sources * (4 * bases + 20) + targets * 30) + working + votes,
        remedy="List the possible regulators with `regulators=`, use `most_variable=`",
    )
    return _Plan(effort.chains, tuple(candidates), chunk)


def _denoised(data: TimeSeries, prepared: Prepared, targets: Ints, fits: TargetFits) -> Singles:
    """Each variable's level as its own filter estimates it, given its own regulators."""
    levels = np.where(np.isnan(data.values) & ~data.held, np.nan, prepared.standard)
    levels[:, targets] -= fits.reading_error.T
    return fill_gaps(levels, data)
