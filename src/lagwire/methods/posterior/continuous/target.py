"""One round of search for a chunk of continuous targets."""

from typing import Any

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.core.fit import NOBODY
from lagwire.methods.posterior.continuous.chunk import Chunk, best
from lagwire.methods.posterior.continuous.draws import drawn_terms
from lagwire.methods.posterior.continuous.filters import Filters
from lagwire.methods.posterior.continuous.fits import Summaries, TargetFits
from lagwire.methods.posterior.continuous.inputs import Batch, Round
from lagwire.methods.posterior.continuous.matrix import DesignMatrix
from lagwire.methods.posterior.continuous.sampling import sample
from lagwire.methods.posterior.continuous.screening import promise
from lagwire.methods.posterior.knowledge import REQUIRED

# Sampling cannot tell probabilities past this one apart.
_SURE = 0.995
_WORTH_KEEPING = 0.05

# As a checkpoint can hold them: the `TargetFits` and each family's usage, and from the last round
# the `Summaries` and each family's drawn terms.
type Found = tuple[dict[str, Any], list[Floats], dict[str, Any], list[Any]]


def search_targets(this: Round, batch: Batch) -> Found:
    """Search each target. NumPy works on all at once, so that threads seldom wait for the GIL."""
    targets, earlier = batch.targets, batch.earlier
    known = this.knowledge.log_weights(targets, this.sources)
    chunk = _screened(this, targets, earlier, known)
    known = np.take_along_axis(known, chunk.candidates, axis=1)
    log_odds = np.log(_prior_odds(this, chunk.candidates, earlier)) + known
    matrix, filters = DesignMatrix(this.families, chunk), chunk.filters

    tally, drives, drawn = sample(this, matrix, log_odds)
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
