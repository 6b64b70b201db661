"""One round of search for a chunk of continuous targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.estimators import gaussian, kalman
from lagwire.estimators.search import EMPTY, Prior, Tally, new_tally
from lagwire.methods.posterior import design as designs
from lagwire.methods.posterior.beliefs import Beliefs, Findings
from lagwire.methods.posterior.design import FIXED, Block, Design
from lagwire.methods.posterior.knowledge import REQUIRED, Knowledge
from lagwire.methods.posterior.material import Material
from lagwire.methods.posterior.screening import best, candidate_promise, step_promise

SWEEPS = 15
BURN_IN = 3
PRODUCT_CANDIDATES = 5
# Sampling cannot tell probabilities past this one apart.
_SURE = 0.995
_WORTH_KEEPING = 0.05
_MOST_STEP_SLOTS = 8
_ROWS_FOR_NOISE = 2000


@dataclass(frozen=True)
class Round:
    material: Material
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
    known = this.knowledge.log_weights(targets)[:, this.sources]
    searches = [_Target(this, target) for target in targets]
    promise = known
    if len(this.sources) > this.kept_candidates:
        residuals = np.stack([search.residuals for search in searches])
        promise = known + candidate_promise(residuals, this.forms, this.beliefs)
    found = [search.run(*rows) for search, *rows in zip(searches, known, promise, strict=True)]
    return {name: np.stack([one[name] for one in found]) for name in found[0]}


class _Target:
    def __init__(self, this: Round, target: int) -> None:
        self.round, self.material, self.target = this, this.material, target
        self.readings = this.material.readings(target)
        self.count = float(self.readings.seen @ (self.readings.elapsed > 0))
        self.fixed = designs.fixed(self.readings)
        place = np.searchsorted(this.knowledge.targets, target)
        self.earlier = {name: rows[place] for name, rows in this.earlier.items()}
        self.noise = self.earlier["noise"] if self.earlier else self._noise(self.fixed.columns, ())
        alone = self._residual(np.zeros(len(self.readings.values)))[0]
        # Judged without regulators, so that two outliers which coincide cannot excuse each other.
        inflation = kalman.outlier_inflation(alone, self.count)
        self.readings = self.readings._replace(inflation=inflation)
        self.residuals = np.stack([alone, self.earlier["residual"]] if self.earlier else [alone])

    def run(self, known: Floats, promise: Floats) -> Findings:
        this, beliefs, earlier = self.round, self.round.beliefs, self.earlier
        if earlier:
            promise = promise.copy()
            promise[earlier["candidates"][earlier["probability"] > _WORTH_KEEPING]] += 1e3
        candidates = best(promise, this.kept_candidates)
        log_odds = np.log(beliefs.regulator_odds(candidates, earlier)) + known[candidates]
        steps = best(step_promise(self.residuals, self.material, beliefs), this.kept_steps)
        design, offered = self._design(candidates, log_odds > -np.inf, steps)
        prior = beliefs.prior(design, log_odds, offered, steps, this.max_regulators)
        tally = self._sample(design, prior)
        self.noise = self._noise(design.columns, [t for t in tally.draws[-1] if t != EMPTY])
        effects = tally.effect.reshape(2, -1).sum(axis=0).astype(np.float32)
        residual, reading_error = self._residual(design.columns @ effects)
        return {
            "candidates": candidates,
            "noise": self.noise,
            "residual": residual,
            "reading_error": reading_error,
            **_edges(design, tally, log_odds),
            **_uses(design, tally, offered.shape, steps, len(beliefs.step_ends)),
        }

    def _whiten(self, columns: Singles) -> tuple[Singles, Floats]:
        white, reading_error = np.empty_like(columns), np.empty(len(columns))
        kalman.whiten(self.readings, self.noise, columns, white, reading_error)
        return white, reading_error

    def _residual(self, drive: Floats | Singles) -> tuple[Singles, Singles]:
        """The innovations that a drive leaves, at unit length, and the errors of the readings."""
        columns = np.concatenate([self.fixed.columns, drive[:, None]], axis=1, dtype=np.float32)
        white, reading_error = self._whiten(columns)
        residual, fixed = white[:, 0] - white[:, -1], white[:, 1:-1]
        residual -= fixed @ np.linalg.lstsq(fixed, residual)[0]
        size = np.linalg.norm(residual) + np.float32(1e-20)
        return residual / size, (residual * reading_error).astype(np.float32)

    def _noise(self, columns: Singles, terms: Sequence[int]) -> Floats:
        """The noise model that best suits these terms."""
        widths, used = np.divmod(np.array(terms, dtype=np.int64), columns.shape[1])
        start = int(self.readings.seen.argmax())
        rows = slice(start, start + _ROWS_FOR_NOISE)
        readings = kalman.Readings(*(part[rows].copy() for part in self.readings))
        readings.elapsed[0] = 0
        evidence = np.empty(len(kalman.NOISE_MODELS))
        kalman.noise_evidence(
            readings,
            kalman.NOISE_MODELS,
            columns[rows].take(np.append([0, 1], used), axis=1),
            np.append([0, 1e-6], np.take(gaussian.RIDGES, widths)),
            evidence,
        )
        return kalman.NOISE_MODELS[evidence.argmax()]  # type: ignore[no-any-return]

    def _design(self, candidates: Ints, allowed: Flags, steps: Ints) -> tuple[Design, Flags]:
        """The columns, and which forms of each candidate are on offer."""
        material, forms = self.material, self.round.forms
        if len(candidates) < forms.shape[1]:
            forms = forms.take(candidates, axis=1)
        variables = self.round.sources[candidates]
        leads = designs.leadership(material, self.target, variables) * allowed
        offered = designs.offered_forms(material, leads)
        places = best_forms = np.empty(0, dtype=np.int64)
        if self.earlier:
            leading = best(self.earlier["probability"], PRODUCT_CANDIDATES)
            _, places, again = np.intersect1d(
                candidates, self.earlier["candidates"][leading], True, return_indices=True
            )
            best_forms = self.earlier["best_form"][leading[again]]
        design = designs.assemble(
            fixed=self.fixed,
            regulators=designs.regulators(material, forms),
            products=designs.products(material, forms, places, best_forms),
            lockstep=designs.lockstep(material, variables, leads),
            own_past=designs.own_past(self.readings),
            clock=Block(material.clock),
            steps=designs.steps(material, steps),
        )
        return design, offered

    def _sample(self, design: Design, prior: Prior) -> Tally:
        """Several short chains from the empty set see more modes than one long chain."""
        this = self.round
        slots = this.max_regulators + min(len(self.material.step_starts), _MOST_STEP_SLOTS) + 1
        model = gaussian.regression(self._whiten(design.columns)[0], FIXED, self.count, slots)
        tally = new_tally(prior, SWEEPS, slots)
        generator = np.random.default_rng(this.seeds[self.target])
        for uniforms in generator.random((this.chains, SWEEPS, slots)):
            empty = np.full(slots, EMPTY)
            gaussian.search_regression(model, prior, empty, uniforms, BURN_IN, tally)
        owner, term, effect = (total / this.chains for total in tally[:3])
        return Tally(owner, term, effect, tally.draws)


def _edges(design: Design, tally: Tally, log_odds: Floats) -> Findings:
    """Each candidate's probability, Bayes factor, sign and delay."""
    count = len(log_odds)
    chances, effects = (total.reshape(2, -1).sum(axis=0) for total in (tally.term, tally.effect))
    probability = np.where(log_odds > REQUIRED / 2, 1, tally.owner[:count].clip(0, 1))
    held = probability.clip(1e-12, _SURE)
    factor = np.where(log_odds > -np.inf, held / (1 - held) / np.exp(log_odds.clip(-20, 0)), 1)
    owners, lags = design.owners % (count + 1), design.delays.max() + 1
    cells = (owners * lags + design.delays).ravel()
    delays = np.bincount(cells, np.tile(chances, 2), (count + 1) * lags).reshape(-1, lags)
    single = owners[1] == count
    alone, effect = (np.bincount(owners[0], of * single)[:count] for of in (chances, effects))
    return {
        "probability": probability,
        "factor": factor,
        # What stands for the factors of the candidates that screening left out.
        "rest": np.minimum(np.sort(factor)[count // 4], 1),
        # A regulator that acts only through a product has no one sign.
        "sign": (np.sign(effect) * (alone > probability / 4)).astype(np.int8),
        "delay": delays[:count].argmax(axis=1).astype(np.int16),
    }


def _uses(design: Design, tally: Tally, shape: tuple[int, ...], steps: Ints, ends: int) -> Findings:
    """How much each sort of term was used, for the next round's beliefs."""
    terms = {name: tally.term.reshape(2, -1)[:, block] for name, block in design.blocks.items()}
    by_form = terms["regulators"].reshape(2, *shape)
    return {
        "best_form": by_form.sum(axis=0).argmax(axis=1).astype(np.int16),
        "forms": by_form.sum(axis=1),
        "step_ends": np.bincount(steps % ends, terms["steps"][0], ends),
        "clock": terms["clock"].sum(),
        "own_past": terms["own_past"].sum(),
    }
