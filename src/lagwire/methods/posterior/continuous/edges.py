"""The edges of continuous data: each kind of evidence, as far as it holds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.engine.links import Links
from lagwire.methods.posterior.continuous.activity import with_activities
from lagwire.methods.posterior.continuous.contrasts import Stabilised, find_contrasts
from lagwire.methods.posterior.continuous.delayed import delayed_evidence
from lagwire.methods.posterior.continuous.evidence import Evidence, Source
from lagwire.methods.posterior.continuous.fast import FastEffects
from lagwire.methods.posterior.continuous.mutants import with_mutants
from lagwire.methods.posterior.continuous.record import note_record, validation
from lagwire.methods.posterior.continuous.regime import Regime
from lagwire.methods.posterior.continuous.rounds import Regressions, regress
from lagwire.methods.posterior.continuous.steady import with_steady
from lagwire.methods.posterior.problem import Estimate, Problem
from lagwire.methods.posterior.support import Support, scored_links

# The half-width of a 90% interval, in standard errors.
_INTERVAL = 1.645
_SURE_SIGN = 0.975


def estimate_continuous(problem: Problem) -> Estimate:
    return weigh_evidence(problem, regress(problem))


def weigh_evidence(problem: Problem, found: Regressions) -> Estimate:
    targets = problem.knowledge.targets
    regime = Regime.learn(found, targets)
    fast = FastEffects.find(problem, found) if regime.needs_same_time else None

    def of_courses(rows: Ints) -> Evidence:
        delayed = delayed_evidence(found, rows).weighted(regime.trust)
        return _by_variable(
            problem, _with_fast(delayed, fast, regime, rows) if fast else delayed, rows
        )

    source: Source = of_courses
    data, hyper = problem.data, problem.settings.hyper
    if data.design.perturbations or data.is_steady.any():
        grows = found.fits.noise[:, 2].mean() > 0.5 and not data.layout.is_logged
        stable = Stabilised.of(data, hyper.noise_level_offset if grows else None)
        if data.is_steady.any():
            source = with_steady(problem, source, stable, regime.least_weight)
        if data.design.perturbations:
            own_baselines = bool(found.prepared.baselines.parameters)
            source = with_mutants(problem, source, find_contrasts(data, stable, own_baselines))
    support = None
    if len(problem.knowledge.known_sources):
        source = with_activities(problem, source, regime.stand_ins)
        support = Support.learn(
            problem.job, problem.knowledge, lambda rows: source(rows).probability
        )
    edges = problem.job.in_chunks(
        lambda rows: _links(problem, targets[rows], source(rows), support), len(targets)
    )
    _pair_up(edges, len(problem.job.data.variables))
    learnt = {
        "target": problem.job.names(targets),
        "memory": found.fits.noise[:, 0],
        "reading_noise": found.fits.noise[:, 1],
        "hidden_inputs": found.summaries.unrecorded.round(2),
    }
    details = {"targets": pd.DataFrame(learnt), "validation": validation(found, regime, fast)}
    why_empty = note_record(problem.job, found, regime, fast, edges)
    steps = np.count_nonzero(found.prepared.elapsed) / found.design_effect
    return Estimate(edges, details, found.model, why_empty, support, steps)


def _with_fast(delayed: Evidence, fast: FastEffects, regime: Regime, rows: Ints) -> Evidence:
    same_time, together, forward = fast.evidence(rows)
    # A delayed term that may be a stand-in counts as often as such terms recur, and only if its
    # source goes with the target at the same time too.
    weight = regime.fast_weight(fast.same.knowledge.targets[rows], fast.same.sources)
    doubt = regime.doubt(weight * together)
    suspect = delayed.weighted(doubt * regime.recurrence.rate * together)
    either_way = same_time.weighted(weight) | suspect
    linked = replace(same_time, probability=either_way.probability)
    sound = delayed.weighted(1 - doubt)
    either = sound | linked.weighted(forward)
    # A direction that is only a little likelier than its reverse makes no arrow.
    is_open = (forward < fast.same.hyper.sure_direction) & (sound.probability <= 0.5)
    under_half = np.interp(either.probability, (0, 0.45, 1), (0, 0.45, 0.5))
    probability = np.where(is_open, under_half, either.probability)
    return replace(
        either, probability=probability, is_open=(linked.probability > 0.5) & (forward < 1)
    )


def _by_variable(problem: Problem, evidence: Evidence, rows: Ints) -> Evidence:
    """From a column for each collinear group to one for each of the knowledge's sources."""
    knowledge, collinear = problem.knowledge, problem.collinear
    place, orientation = (x[knowledge.sources] for x in (collinear.place, collinear.orientation))
    is_allowed = knowledge.log_weights(knowledge.targets[rows], knowledge.sources) > -np.inf
    is_candidate = orientation != 0
    share = is_candidate / collinear.sizes[knowledge.sources]
    return Evidence(
        evidence.probability.take(place, axis=1) * share * is_allowed,
        evidence.effect.take(place, axis=1) * np.where(is_candidate, orientation, np.nan),
        evidence.error.take(place, axis=1),
        np.where(is_candidate, evidence.delay.take(place, axis=1), 1),
        evidence.is_open.take(place, axis=1) & is_candidate,
    )


def _links(problem: Problem, targets: Ints, evidence: Evidence, support: Support | None) -> Links:
    found = scored_links(
        problem.job,
        problem.knowledge,
        targets,
        support.raised(targets, evidence.probability) if support else evidence.probability,
        lag=evidence.delay,
        undirected=evidence.is_open,
        effect=evidence.effect,
        error=evidence.error,
    )
    effect, error = found.pop("effect"), found.pop("error")
    certainty = _normal_cdf(np.abs(effect) / (error + 1e-12))
    found["sign"] = np.sign(np.nan_to_num(effect))
    if "basis" in found:
        # An edge that only the user stands by has a sign only if the data show one.
        found["sign"] *= (found["basis"] == "new") | (certainty > _SURE_SIGN)
    described = {
        "effect": effect,
        "effect_low": effect - _INTERVAL * error,
        "effect_high": effect + _INTERVAL * error,
        "sign_probability": certainty,
    }
    return found | {name: column.round(3) for name, column in described.items()}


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
