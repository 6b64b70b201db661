"""Run the chains of each target in a chunk."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.methods.posterior.continuous.families import FIXED
from lagwire.methods.posterior.continuous.inputs import Round
from lagwire.methods.posterior.continuous.matrix import DesignMatrix
from lagwire.methods.posterior.continuous.recurrence import Recurrence, compare_halves
from lagwire.methods.posterior.continuous.regression import (
    Regression,
    draw_coefficients,
    regression,
    search_regression,
)
from lagwire.methods.posterior.gibbs import EMPTY, Tally, new_tally
from lagwire.methods.posterior.settings import Budget
from lagwire.numerics.scratch import Scratch

# A term this likely makes a set more typical. It is low, as a regulator's bases share its odds.
_TYPICAL = 0.15


class Drawn(NamedTuple):
    """What the last round keeps of one target."""

    noise: Floats  # per draw
    sets: Ints  # draws x slots
    coefficients: Floats  # draws x the fixed terms and the slots
    recurrence: Floats  # `Recurrence`'s counts


def sample(
    this: Round, matrix: DesignMatrix, log_odds: Floats
) -> tuple[Tally, Singles, list[Drawn]]:
    """The tally, each target's mean drive, and in the last round its draws.

    Several short chains from the empty set see more modes than one long chain.
    """
    chunk, prepared = matrix.chunk, this.prepared
    hyper, budget = prepared.settings.hyper, prepared.settings.budget
    priors = matrix.priors(log_odds, this.max_regulators)
    slots = this.max_regulators + min(len(prepared.timeline.series), budget.hidden_input_slots) + 1
    tallies = [new_tally(p, this.chains * budget.sweeps, slots, 1 + this.is_last) for p in priors]
    counts = (chunk.filters.counts - prepared.baselines.parameters).clip(0) / this.design_effect
    stride = -(-len(this.knowledge.targets) // budget.tested_targets)
    is_drive = np.ones(matrix.width, dtype=np.float32)
    for family, block in zip(this.families, matrix.blocks, strict=True):
        is_drive[block] = not family.is_noise
    scratch, drives, drawn = Scratch(), [], []
    white = scratch("white", len(prepared.elapsed), matrix.width, dtype=np.float32)
    for row, (target, prior, tally) in enumerate(zip(chunk.targets, priors, tallies, strict=True)):
        columns = matrix.columns(row)
        chunk.filters.whiten(row, columns, white)
        model = regression(white, len(FIXED), counts[row], slots, hyper, scratch)
        generator = np.random.default_rng(this.seeds[target])
        uniforms = generator.random((this.chains, budget.sweeps, slots))
        search_regression(model, prior, uniforms, budget.burn_in, tally, scratch)
        effects = tally.effect.reshape(-1, matrix.width)[:2].sum(axis=0, dtype=np.float32)
        drives.append(columns @ (effects * is_drive))
        if not this.is_last:
            chunk.filters.choose_noise(row, columns, _typical(tally, budget.sweeps))
            continue
        drawn.append(_drawn(model, tally, budget, generator))
        if chunk.places[row] % stride == 0:
            drawn[-1].recurrence[:] = compare_halves(
                white, counts[row], prior, slots, len(this.sources), prepared, generator, scratch
            )
    return Tally(*map(np.stack, zip(*tallies, strict=True))), np.stack(drives), drawn


def _drawn(
    model: Regression, tally: Tally, budget: Budget, generator: np.random.Generator
) -> Drawn:
    settled = np.flatnonzero(np.arange(len(tally.draws)) % budget.sweeps >= budget.burn_in)
    kept = settled[np.arange(budget.draws) * (len(settled) - 1) // max(budget.draws - 1, 1)]
    sets = -np.sort(-tally.draws[kept])  # Empty slots last.
    noise, coefficients = draw_coefficients(model, sets, generator)
    return Drawn(noise, sets, coefficients, np.zeros(len(Recurrence._fields)))


def _typical(tally: Tally, sweeps: int) -> list[int]:
    """The set, of those in the last sweeps, whose terms are on the whole the likeliest."""
    draws = tally.draws[-sweeps:]
    merit = np.where(draws == EMPTY, 0, tally.term[draws] - _TYPICAL)
    return draws[merit.sum(axis=1).argmax()].tolist()  # type: ignore[no-any-return]
