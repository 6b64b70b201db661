"""The edges of continuous data: each kind of evidence, as far as it holds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints
from lagwire.engine.links import Links, links
from lagwire.methods.posterior.continuous.delayed import delayed_evidence
from lagwire.methods.posterior.continuous.evidence import Evidence
from lagwire.methods.posterior.continuous.fast import FastEffects
from lagwire.methods.posterior.continuous.record import note_record, validation
from lagwire.methods.posterior.continuous.regime import Regime
from lagwire.methods.posterior.continuous.rounds import Regressions, regress
from lagwire.methods.posterior.knowledge import REQUIRED
from lagwire.methods.posterior.problem import Estimate, Problem

# The half-width of a 90% interval, in standard errors.
_INTERVAL = 1.645
_NEGLIGIBLE = 1e-3


def estimate_continuous(problem: Problem) -> Estimate:
    return weigh_evidence(problem, regress(problem))


def weigh_evidence(problem: Problem, found: Regressions) -> Estimate:
    targets, regime = problem.knowledge.targets, Regime.learn(found)
    fast = FastEffects.find(problem, found) if regime.fast_weight > _NEGLIGIBLE else None
    edges = []
    for rows in np.array_split(np.arange(len(targets)), len(targets) // 64 + 1):
        evidence = delayed_evidence(found, rows).weighted(regime.trust)
        is_unsure = np.zeros(evidence.probability.shape, dtype=np.bool_)
        if fast:
            evidence, is_unsure = _with_fast(evidence, fast, regime, rows)
        edges.append(_links(problem, targets[rows], evidence, is_unsure))
    _pair_up(edges, len(problem.job.data.variables))
    learnt = {
        "target": problem.job.names(targets),
        "memory": found.fits.noise[:, 0],
        "reading_noise": found.fits.noise[:, 1],
        "hidden_inputs": found.summaries.unrecorded.round(2),
    }
    details = {"targets": pd.DataFrame(learnt), "validation": validation(found, regime, fast)}
    why_empty = note_record(problem.job, found, regime, fast, edges)
    return Estimate(edges, details, found.model, why_empty)


def _with_fast(
    delayed: Evidence, fast: FastEffects, regime: Regime, rows: Ints
) -> tuple[Evidence, Flags]:
    """Both kinds of evidence, and which pairs are linked in a direction that is open."""
    same_time, together, forward = fast.evidence(rows)
    # A delayed term that may be a stand-in counts as often as such terms recur, and only if its
    # source goes with the target at the same time too.
    doubt = regime.doubt(together)
    suspect = delayed.weighted(doubt * regime.recurrence.rate * together)
    either_way = same_time.weighted(regime.fast_weight) | suspect
    linked = replace(same_time, probability=either_way.probability)
    sound = delayed.weighted(1 - doubt)
    either = sound | linked.weighted(forward)
    # A direction that is only a little likelier than its reverse makes no arrow.
    is_open = (forward < fast.same.hyper.sure_direction) & (sound.probability <= 0.5)
    under_half = np.interp(either.probability, (0, 0.45, 1), (0, 0.45, 0.5))
    probability = np.where(is_open, under_half, either.probability)
    return replace(either, probability=probability), (linked.probability > 0.5) & (forward < 1)


def _links(problem: Problem, targets: Ints, evidence: Evidence, is_unsure: Flags) -> Links:
    collinear, known = problem.collinear, problem.knowledge.log_weights(targets)
    # Freshly compiled and cached machine code can differ in the last bit.
    score = np.where(known == REQUIRED, 1, collinear.shared(evidence.probability).round(8))
    found = links(
        targets,
        known > -np.inf,
        score=score,
        selected=score > 0.5,
        lag=evidence.delay[:, collinear.place],
        effect=evidence.effect[:, collinear.place] * collinear.orientation,
        error=evidence.error[:, collinear.place],
        undirected=is_unsure[:, collinear.place],
    )
    effect, error, undirected = (found.pop(name) for name in ("effect", "error", "undirected"))
    described = {
        "effect": effect,
        "effect_low": effect - _INTERVAL * error,
        "effect_high": effect + _INTERVAL * error,
        "sign_probability": _normal_cdf(np.abs(effect) / (error + 1e-12)),
    }
    found["sign"] = np.sign(np.nan_to_num(effect))
    return found | {"undirected": undirected} | {k: v.round(3) for k, v in described.items()}


def _normal_cdf(z: Floats) -> Floats:
    """To three decimals, which spares every run the import of scipy.special."""
    return np.asarray((1 + np.tanh(0.79788 * (z + 0.044715 * z**3))) / 2)


def _pair_up(edges: list[Links], variables: int) -> None:
    """Mark both rows of an undirected pair, and neither row of a pair that has an arrow."""

    def pairs(part: Links) -> Ints:
        ends = part["source"], part["target"]
        return np.asarray(np.minimum(*ends) * variables + np.maximum(*ends))

    unsure, arrows = (
        np.concatenate([pairs(part)[part[column]] for part in edges])
        for column in ("undirected", "selected")
    )
    undirected = np.setdiff1d(unsure, arrows)
    for part in edges:
        part["undirected"] = np.isin(pairs(part), undirected)
