"""One round of search for a chunk of continuous targets."""

from dataclasses import dataclass

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.methods.posterior.continuous import design as designs
from lagwire.methods.posterior.continuous import regression as gaussian
from lagwire.methods.posterior.continuous.beliefs import Beliefs, Findings
from lagwire.methods.posterior.continuous.design import FIXED, Block, Design
from lagwire.methods.posterior.continuous.filters import Filters
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.methods.posterior.continuous.screening import best, candidate_promise, step_promise
from lagwire.methods.posterior.gibbs import EMPTY, Prior, Tally, new_tally
from lagwire.methods.posterior.knowledge import REQUIRED, Knowledge

SWEEPS = 15
BURN_IN = 3
PRODUCT_CANDIDATES = 5
# Sampling cannot tell probabilities past this one apart.
_SURE = 0.995
_WORTH_KEEPING = 0.05
# A term this likely makes a set more typical. It is low, as a regulator's forms share its odds.
_TYPICAL = 0.15
_MOST_STEP_SLOTS = 8


@dataclass(frozen=True)
class Round:
    prepared: Prepared
    knowledge: Knowledge
    sources: Ints  # the candidates' variables
    forms: Singles  # rows x candidates x forms
    beliefs: Beliefs
    earlier: Findings  # a row for each of the knowledge's targets; empty in the first round
    seeds: Ints
    kept_candidates: int
    kept_steps: int
    max_regulators: int
    chains: int


def search_targets(this: Round, targets: Ints) -> Findings:
    """Search each target. NumPy works on all at once, so that threads seldom wait for the GIL."""
    places = np.searchsorted(this.knowledge.targets, targets)
    earlier = {name: rows[places] for name, rows in this.earlier.items()}
    filters = Filters(this.prepared.readings(targets), earlier.get("noise"))
    residuals = np.stack([filters.alone, *([earlier["residual"]] if earlier else [])], axis=1)

    known = this.knowledge.log_weights(targets)[:, this.sources]
    candidates = _screen(this, earlier, residuals, known)
    log_odds = np.log(this.beliefs.regulator_odds(candidates, earlier))
    log_odds += np.take_along_axis(known, candidates, axis=1)
    steps = best(step_promise(residuals, this.prepared, this.beliefs), this.kept_steps)
    design = _design(this, earlier, filters, targets, candidates, log_odds > -np.inf, steps)

    priors = this.beliefs.priors(design, log_odds, steps, this.max_regulators)
    tally = _sample(this, filters, targets, design, priors)
    filters.choose_noise(design.columns, _typical(tally))
    effects = tally.effect.reshape(len(targets), 2, -1).sum(axis=1, dtype=np.float32)
    residual, reading_error = filters.residuals(design.columns @ effects[..., None])
    return {
        "candidates": candidates,
        "noise": filters.noise,
        "residual": residual,
        "reading_error": reading_error,
        **_edges(design, tally, log_odds),
        **_uses(design, tally, candidates, steps, len(this.beliefs.step_ends)),
    }


def _screen(this: Round, earlier: Findings, residuals: Singles, known: Floats) -> Ints:
    if len(this.sources) <= this.kept_candidates:
        return best(known, this.kept_candidates)
    promise = known + candidate_promise(residuals, this.forms, this.beliefs)
    if earlier:
        rows = np.arange(len(known))[:, None]
        promise[rows, earlier["candidates"]] += 1e3 * (earlier["probability"] > _WORTH_KEEPING)
        promise[rows, _leading(earlier)[0]] += 1e3
    return best(promise, this.kept_candidates)


def _leading(earlier: Findings) -> tuple[Ints, Ints]:
    """The likeliest candidates of the round before, and the best form of each."""
    top = best(earlier["probability"], PRODUCT_CANDIDATES)
    return (
        np.take_along_axis(earlier["candidates"], top, axis=1),
        np.take_along_axis(earlier["best_form"], top, axis=1),
    )


def _design(
    this: Round,
    earlier: Findings,
    filters: Filters,
    targets: Ints,
    candidates: Ints,
    allowed: Flags,
    steps: Ints,
) -> Design:
    prepared, variables = this.prepared, this.sources[candidates]
    leads = designs.leadership(prepared, targets, variables) * allowed
    forms = this.forms[None]
    if candidates.shape[1] < len(this.sources):
        forms = this.forms.take(candidates, axis=1).transpose(1, 0, 2, 3)
    leading, best_forms = _leading(earlier) if earlier else (candidates[:, :0], candidates[:, :0])
    factors = this.forms[:, leading, best_forms].transpose(1, 0, 2)
    places = (leading[..., None] == candidates[:, None]).argmax(axis=2)
    return designs.assemble(
        fixed=filters.fixed,
        regulators=designs.regulators(prepared, forms, leads),
        products=designs.products(prepared, factors, places, best_forms),
        lockstep=designs.lockstep(prepared, variables, leads),
        own_past=designs.own_past(prepared, filters.readings),
        clock=Block(prepared.clock),
        steps=designs.steps(prepared, steps),
    )


def _sample(
    this: Round, filters: Filters, targets: Ints, design: Design, priors: list[Prior]
) -> Tally:
    """Several short chains from the empty set see more modes than one long chain."""
    slots = this.max_regulators + min(len(this.prepared.step_starts), _MOST_STEP_SLOTS) + 1
    tallies = [new_tally(prior, SWEEPS, slots) for prior in priors]
    for row, target in enumerate(targets):
        white = filters.whiten(row, design.columns[row])[0]
        model = gaussian.regression(white, FIXED, filters.counts[row], slots)
        uniforms = np.random.default_rng(this.seeds[target]).random((this.chains, SWEEPS, slots))
        gaussian.search_regression(model, priors[row], uniforms, BURN_IN, tallies[row])
    owner, term, effect, draws = map(np.stack, zip(*tallies, strict=True))
    return Tally(owner / this.chains, term / this.chains, effect / this.chains, draws)


def _typical(tally: Tally) -> Ints:
    """Each target's drawn set whose terms are, on the whole, the likeliest."""
    rows = np.arange(len(tally.draws))
    merit = np.where(
        tally.draws == EMPTY, 0, tally.term[rows[:, None, None], tally.draws] - _TYPICAL
    )
    return tally.draws[rows, merit.sum(axis=2).argmax(axis=1)]  # type: ignore[no-any-return]


def _edges(design: Design, tally: Tally, log_odds: Floats) -> Findings:
    """Each candidate's probability, Bayes factor, sign and delay."""
    targets, count = log_odds.shape
    probability = np.where(log_odds > REQUIRED / 2, 1, tally.owner[:, :count].clip(0, 1))
    held = probability.clip(1e-12, _SURE)
    factor = np.where(log_odds > -np.inf, held / (1 - held) / np.exp(log_odds.clip(-20, 0)), 1)

    def by_owner(side: int, values: Floats, bins: Ints | int = 0, size: int = 1) -> Floats:
        owners = design.owners[:, side] % (count + 1) + np.arange(targets)[:, None] * (count + 1)
        cells = (owners * size + bins).ravel()
        totals = np.bincount(cells, values.ravel(), targets * (count + 1) * size)
        return totals.reshape(targets, count + 1, size)[:, :count].astype(np.float64)

    chances, effects = (of.reshape(targets, 2, -1).sum(axis=1) for of in (tally.term, tally.effect))
    lags = int(design.delays.max()) + 1
    delays = by_owner(0, chances, design.delays, lags) + by_owner(1, chances, design.delays, lags)
    alone, effect = (
        by_owner(0, of * (design.owners[:, 1] < 0))[..., 0] for of in (chances, effects)
    )
    return {
        "probability": probability,
        "factor": factor,
        # What stands for the factors of the candidates that screening left out.
        "rest": np.minimum(np.sort(factor)[:, count // 4], 1),
        # A regulator that acts only through a product has no one sign.
        "sign": (np.sign(effect) * (alone > probability / 4)).astype(np.int8),
        "delay": delays.argmax(axis=2).astype(np.int16),
    }


def _uses(design: Design, tally: Tally, candidates: Ints, steps: Ints, ends: int) -> Findings:
    """How much each sort of term was used, for the next round's beliefs."""
    targets, count = candidates.shape
    by_width = tally.term.reshape(targets, 2, -1)
    terms = {name: by_width[..., block] for name, block in design.blocks.items()}
    by_form = terms["regulators"].reshape(targets, 2, count, -1)
    by_end = np.zeros((targets, ends))
    np.add.at(by_end, (np.arange(targets)[:, None], steps % ends), terms["steps"][:, 0])
    merit = by_form.sum(axis=1)
    merit[..., 0] += _WORTH_KEEPING  # Without evidence for another form, the plain last value.
    return {
        "best_form": merit.argmax(axis=2).astype(np.int16),
        "forms": by_form.sum(axis=2),
        "step_ends": by_end,
        "clock": terms["clock"].sum(axis=1),
        "own_past": terms["own_past"].sum(axis=(1, 2)),
    }
