"""One round of search for a chunk of continuous targets."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import NOBODY
from lagwire.methods.posterior.continuous.basis import Expansion
from lagwire.methods.posterior.continuous.chunk import Chunk, best
from lagwire.methods.posterior.continuous.draws import drawn_terms
from lagwire.methods.posterior.continuous.families import FIXED
from lagwire.methods.posterior.continuous.families.base import Family
from lagwire.methods.posterior.continuous.families.regulators import Regulators
from lagwire.methods.posterior.continuous.filters import Filters
from lagwire.methods.posterior.continuous.fits import Summaries, TargetFits
from lagwire.methods.posterior.continuous.hubs import Hubs
from lagwire.methods.posterior.continuous.matrix import DesignMatrix
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.methods.posterior.continuous.recurrence import Recurrence, compare_halves
from lagwire.methods.posterior.continuous.regression import (
    draw_coefficients,
    regression,
    search_regression,
)
from lagwire.methods.posterior.continuous.screening import promise
from lagwire.methods.posterior.gibbs import EMPTY, Tally, new_tally
from lagwire.methods.posterior.knowledge import REQUIRED, Knowledge

# Sampling cannot tell probabilities past this one apart.
_SURE = 0.995
_WORTH_KEEPING = 0.05
# A term this likely makes a set more typical. It is low, as a regulator's bases share its odds.
_TYPICAL = 0.15

# As a checkpoint can hold them: the `TargetFits` and each family's usage, and from the last round
# the `Summaries` and each family's drawn terms.
Found: TypeAlias = tuple[dict[str, Any], list[Floats], dict[str, Any], list[Any]]


@dataclass(frozen=True)
class Round:
    prepared: Prepared
    knowledge: Knowledge
    sources: Ints  # the variables that may regulate
    expansion: Expansion
    families: list[Family]
    hubs: Hubs | None
    design_effect: float
    seeds: Ints
    kept_candidates: int
    max_regulators: int
    chains: int
    is_last: bool

    @property
    def regulators(self) -> Regulators:
        return next(family for family in self.families if isinstance(family, Regulators))


@dataclass(frozen=True)
class Batch:
    """Targets, with their fits of the round before. A worker is sent only those of its chunks."""

    targets: Ints
    earlier: TargetFits | None = None

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, part: slice) -> "Batch":
        return Batch(self.targets[part], self.earlier and self.earlier.of(part))


def search_targets(this: Round, batch: Batch) -> Found:
    """Search each target. NumPy works on all at once, so that threads seldom wait for the GIL."""
    targets, earlier = batch.targets, batch.earlier
    known = this.knowledge.log_weights(targets, this.sources)
    chunk = _screened(this, targets, earlier, known)
    known = np.take_along_axis(known, chunk.candidates, axis=1)
    log_odds = np.log(_prior_odds(this, chunk.candidates, earlier)) + known
    matrix, filters = DesignMatrix(this.families, chunk), chunk.filters

    tally, drives, drawn = _sample(this, matrix, log_odds)
    chances = tally.term.reshape(len(targets), 2, -1)
    moments = tally.effect.reshape(len(targets), -1, 2, chances.shape[2])
    probability = np.where(log_odds > REQUIRED / 2, 1, tally.owner[:, :-1].clip(0, 1))
    residual, reading_error = filters.residuals(drives[..., None])

    held = probability.clip(1e-12, _SURE)
    factor = np.where(log_odds > -np.inf, held / (1 - held) / np.exp(log_odds.clip(-20, 0)), 1)
    block = matrix.blocks[this.families.index(this.regulators)]
    merit = this.regulators.by_basis(chances[..., block]).sum(axis=1)
    merit[..., 0] += _WORTH_KEEPING  # Without evidence for another basis, the plain last value.
    fits = TargetFits(
        candidates=chunk.candidates,
        probability=probability,
        factor=factor,
        rest=np.minimum(np.sort(factor)[:, factor.shape[1] // 4], 1),
        best_basis=merit.argmax(axis=2).astype(np.int16),
        noise=filters.noise,
        residual=residual,
        reading_error=reading_error,
    )
    parts = zip(this.families, matrix.offers, matrix.blocks, strict=True)
    usage = [family.usage(offer, chances[..., block]) for family, offer, block in parts]
    if not this.is_last:
        return vars(fits), usage, {}, []
    noise, sets, coefficients, recurrence = map(np.stack, zip(*drawn, strict=True))
    summaries = _summaries(
        this, matrix, probability, chances.sum(axis=1), moments.sum(axis=2), noise, recurrence
    )
    return vars(fits), usage, vars(summaries), drawn_terms(matrix, sets, coefficients)


def _screened(this: Round, targets: Ints, earlier: TargetFits | None, known: Floats) -> Chunk:
    prepared = this.prepared
    noise = None if earlier is None else earlier.noise
    filters = Filters(prepared.readings(targets), noise, prepared.settings)
    residuals = np.stack([filters.alone, *([earlier.residual] if earlier else [])], axis=1)
    leading = bases = np.empty((len(targets), 0), dtype=np.int64)
    if earlier:
        top = best(earlier.probability, prepared.settings.budget.product_candidates)
        leading = np.take_along_axis(earlier.candidates, top, axis=1)
        bases = np.take_along_axis(earlier.best_basis, top, axis=1).astype(np.int64)
    scores = known
    if len(this.sources) > this.kept_candidates:
        scores = promise(residuals, this.expansion.columns, this.regulators.shares.sum(axis=0))
        scores += known + (np.log(this.hubs.odds()) if this.hubs else 0)
        if earlier:
            rows = np.arange(len(targets))[:, None]
            scores[rows, earlier.candidates] += 1e3 * (earlier.probability > _WORTH_KEEPING)
            scores[rows, leading] += 1e3
    candidates = best(scores, this.kept_candidates)
    allowed = np.take_along_axis(known, candidates, axis=1) > -np.inf
    variables = this.sources[candidates]
    return Chunk(
        prepared,
        targets,
        np.searchsorted(this.knowledge.targets, targets),
        filters,
        residuals,
        this.expansion.columns,
        candidates,
        variables,
        allowed,
        (leading, bases),
    )


def _prior_odds(this: Round, candidates: Ints, earlier: TargetFits | None) -> Floats:
    """The odds of each target's candidates. A target must not count its own evidence twice."""
    if this.hubs is None or earlier is None:
        return np.full(candidates.shape, 1 / (len(this.sources) + 1))
    own = np.repeat(earlier.rest[:, None], len(this.sources), axis=1)
    np.put_along_axis(own, earlier.candidates, earlier.factor, axis=1)
    return this.hubs.odds(candidates, np.take_along_axis(own, candidates, axis=1))


def _sample(
    this: Round, matrix: DesignMatrix, log_odds: Floats
) -> tuple[Tally, Singles, list[tuple[Floats, Ints, Floats, Floats]]]:
    """The tally, the mean drives, and in the last round the draws and counts of recurring edges.

    Several short chains from the empty set see more modes than one long chain.
    """
    chunk, settings = matrix.chunk, this.prepared.settings
    budget, priors = settings.budget, matrix.priors(log_odds, this.max_regulators)
    slots = (
        this.max_regulators + min(len(this.prepared.timeline.series), budget.hidden_input_slots) + 1
    )
    sweeps = this.chains * budget.sweeps
    tallies = [new_tally(prior, sweeps, slots, 1 + this.is_last) for prior in priors]
    settled = np.flatnonzero(np.arange(sweeps) % budget.sweeps >= budget.burn_in)
    kept = settled[np.linspace(0, len(settled) - 1, budget.draws).astype(np.int64)]
    counts = (chunk.filters.counts - this.prepared.baselines.parameters).clip(
        0
    ) / this.design_effect
    stride = -(-len(this.knowledge.targets) // budget.tested_targets)
    is_tested = np.searchsorted(this.knowledge.targets, chunk.targets) % stride == 0
    is_drive = np.ones(matrix.width, dtype=np.float32)
    for family, block in zip(this.families, matrix.blocks, strict=True):
        is_drive[block] = not family.is_noise
    drives, drawn = [], []
    for row, target in enumerate(chunk.targets):
        columns = matrix.columns(row)
        white = chunk.filters.whiten(row, columns)[0]
        model = regression(white, len(FIXED), counts[row], slots, settings.hyper)
        generator = np.random.default_rng(this.seeds[target])
        uniforms = generator.random((this.chains, budget.sweeps, slots))
        search_regression(model, priors[row], uniforms, budget.burn_in, tallies[row])
        effects = tallies[row].effect.reshape(-1, matrix.width)[:2].sum(axis=0, dtype=np.float32)
        drives.append(columns @ (effects * is_drive))
        if not this.is_last:
            chunk.filters.choose_noise(row, columns, _typical(tallies[row], budget.sweeps))
        else:
            sets = -np.sort(-tallies[row].draws[kept])  # Empty slots last, to be left out.
            filled = int((sets != EMPTY).sum(axis=1).max())
            noise, coefficients = draw_coefficients(model, sets[:, :filled], generator)
            coefficients = np.pad(coefficients, ((0, 0), (0, slots - filled)))
            recurrence = np.zeros(len(Recurrence._fields))
            if is_tested[row]:
                recurrence += compare_halves(
                    white,
                    counts[row],
                    priors[row],
                    slots,
                    len(this.sources),
                    this.prepared,
                    generator,
                )
            drawn.append((noise, sets, coefficients, recurrence))
    return Tally(*map(np.stack, zip(*tallies, strict=True))), np.stack(drives), drawn


def _typical(tally: Tally, sweeps: int) -> list[int]:
    """The set, of those in the last sweeps, whose terms are on the whole the likeliest."""
    draws = tally.draws[-sweeps:]
    merit = np.where(draws == EMPTY, 0, tally.term[draws] - _TYPICAL)
    return draws[merit.sum(axis=1).argmax()].tolist()  # type: ignore[no-any-return]


def _summaries(
    this: Round,
    matrix: DesignMatrix,
    probability: Floats,
    chances: Floats,
    moments: Floats,
    noise: Floats,
    recurrence: Floats,
) -> Summaries:
    lags = int(matrix.delay.max()) + 1
    delays = matrix.summed(chances, matrix.source, matrix.delay, lags)
    delays += matrix.summed(chances, matrix.partner, matrix.delay, lags)
    lone = np.where(matrix.partner == NOBODY, matrix.source, NOBODY)
    alone, first, second = (
        matrix.summed(values, lone)[..., 0]
        for values in (chances, moments[:, 0] * matrix.scale, moments[:, 1] * matrix.scale**2)
    )
    # A regulator that acts only through a product has no one sign or effect.
    share = np.where(alone > probability / 4, alone, np.nan)
    blocks = zip(this.families, matrix.blocks, strict=True)
    unrecorded = np.r_[*(block for family, block in blocks if family.unrecorded)]
    return Summaries(
        delay=delays.argmax(axis=2).astype(np.int16),
        # A source's terms add up where it has several at once.
        effect=first / np.minimum(share, probability + 1e-300),
        effect_error=np.sqrt(np.maximum(second / share - (first / share) ** 2, 0)),
        recurrence=recurrence,
        unrecorded=chances[:, unrecorded].sum(axis=1),
        drawn_noise=noise,
    )
