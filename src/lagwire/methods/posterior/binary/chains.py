"""Sample the regulators, rules, true states and noise of all 0/1 variables together."""

import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lagwire.arrays import Bytes, Floats, Ints
from lagwire.engine.job import Job
from lagwire.errors import InputError
from lagwire.methods.posterior.binary.canalising import new_sums
from lagwire.methods.posterior.binary.regulators import redraw_regulators
from lagwire.methods.posterior.binary.states import ChainState, Readings
from lagwire.methods.posterior.binary.terms import SEARCHING, Terms, held
from lagwire.methods.posterior.binary.true_states import uses_of
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.knowledge import Knowledge
from lagwire.methods.posterior.problem import Problem
from lagwire.methods.posterior.settings import Budget

# The sum over rules takes 3**regulators steps.
DEFAULT_REGULATORS, MOST_REGULATORS = 6, 8

_BURN_IN = 1 / 3
_FIRST_ROWS = 300
# Times are estimated from the data's shape alone, so no result depends on the machine.
_SECONDS_PER_STAGE = 1.0

# Arrays and numbers by name, as a checkpoint can hold them.
type _Plain = dict[str, Any]


@dataclass(frozen=True)
class Round:
    """What one chain drew in one round. The arrays have a row per variable."""

    slots: Ints
    rules: Bytes
    flips: float
    hold: float


@dataclass(frozen=True)
class Sample:
    """The rounds after the burn-in, and each term's mean probability over them."""

    terms: Terms
    readings: Readings
    probabilities: Floats
    rounds: list[Round]


class _Stage(NamedTuple):
    readings: Readings
    terms: Terms
    chains: list[_Plain]
    rounds: range
    burn_in: int
    seed: int


def sample(problem: Problem, seed: int) -> Sample:
    """Run the chains. Stages, each a pass of `job.map`, let a long run report and resume."""
    job, knowledge, settings = problem.job, problem.knowledge, problem.settings
    slots = _slots(job, knowledge, settings.max_regulators)
    lags = job.usable_lag(settings.max_lag or 1) or 1
    readings = Readings.of(problem.states, lags, settings.hyper)
    offered = int(knowledge.candidates.sum()) * lags
    count, rounds, per_stage = _plan(job, settings.budget, readings, offered, slots)
    terms = Terms.of(problem, readings, lags, slots)

    chains: list[_Plain] = [{} for _ in range(count)]
    probabilities, kept = np.zeros(terms.odds.shape), []
    for first in range(0, rounds, per_stage):
        stage = range(first, min(first + per_stage, rounds))
        shared = _Stage(readings, terms, chains, stage, int(_BURN_IN * rounds), seed)
        label = f"posterior, round {stage.stop} of {rounds}"
        results = job.map(_advance, shared, chunk=1, over=np.arange(count), label=label)
        chains = [chain for chain, _, _ in results]
        for _, summed, drawn in results:
            probabilities += summed
            kept += [Round(**each) for each in drawn]
    return Sample(terms, readings, probabilities / len(kept), kept)


def _slots(job: Job, knowledge: Knowledge, asked: int | None) -> int:
    if knowledge.most_required > MOST_REGULATORS:
        raise InputError(
            f"The prior requires {knowledge.most_required} regulators of one variable, but a rule "
            f"for 0/1 data takes {MOST_REGULATORS} at most. Require fewer."
        )
    if asked is not None and asked > MOST_REGULATORS:
        job.note(f"A rule for 0/1 data takes {MOST_REGULATORS} regulators at most.")
    return min(max(asked or DEFAULT_REGULATORS, knowledge.most_required), MOST_REGULATORS)


def _plan(
    job: Job, budget: Budget, readings: Readings, terms: int, slots: int
) -> tuple[int, int, int]:
    """State the cost. Returns the numbers of chains, of their rounds, and of rounds per stage."""
    variables, rows = readings.on.shape
    screening = 0.0
    if terms > budget.most_terms:
        screening, terms = variables * terms * (1e-6 + 1e-8 * rows), budget.shortlist
    one_round = variables * (terms * (1.5e-9 * 3**slots + 2e-9 * rows) + 1.5e-7 * rows)
    is_ordinary = one_round * np.prod(budget.ordinary_chains) < budget.ordinary_seconds
    chains, rounds = budget.ordinary_chains if is_ordinary else budget.large_chains
    job.require(
        core_seconds=screening + chains * rounds * one_round,
        memory=chains * variables * (80 * rows + 100 * terms + (rounds + 100) * 2**slots),
        remedy="List the possible sources with `regulators=`, or keep fewer variables",
    )
    return chains, rounds, max(1, int(_SECONDS_PER_STAGE / one_round))


def _advance(shared: _Stage, chunk: Ints) -> tuple[_Plain, Floats, list[_Plain]]:
    """Take one chain through a stage: where it ends, its summed probabilities, and its draws."""
    readings, terms, chains, stage, burn_in, seed = shared
    chain = int(chunk[0])
    variables, most = len(readings.on), terms.sizes.shape[1] - 1
    generator = np.random.default_rng([seed, chain, stage.start])
    if chains[chain]:
        saved = copy.deepcopy(chains[chain])
        slots, state = saved.pop("slots"), ChainState(**saved)
    else:
        slots, state = np.full((variables, most), EMPTY), ChainState.first(readings, generator)

    sums, wiring = new_sums(most), terms.wiring(np.arange(variables), slots)
    summed, drawn = np.zeros(terms.odds.shape), []
    for number in stage:
        # At first no variable may rest without regulators, or it would miss those that only tell
        # together. Sets that are no likelier than none are then dropped.
        is_searching = number <= burn_in // 2
        odds = terms.odds_given(slots) if number else terms.odds
        unruled = SEARCHING if is_searching else _unruled(readings, slots)
        sizes = terms.size_priors(readings.usual, unruled)
        uniforms = generator.random((variables, 1, most))
        tally = summed if number >= burn_in else np.zeros_like(summed)
        scene = state.scene(readings, _weight(readings, number / burn_in))
        redraw_regulators(scene, wiring, odds, sizes, uniforms, sums, tally)
        uses = uses_of(held(terms.representatives, slots), held(terms.lags, slots))
        rules = state.advance(readings, uses, (slots != EMPTY).sum(axis=1), sums, generator)
        if number == burn_in // 2:
            slots[rules.evidence + terms.log_prior_odds(slots, readings.usual) < 0] = EMPTY
        if number >= burn_in:
            hold = float(np.median(state.holds))
            drawn.append(vars(Round(slots.copy(), rules.outputs, state.flips, hold)))
    return {"slots": slots, **vars(state)}, summed, drawn


def _weight(readings: Readings, progress: float) -> float:
    """The weight of a row, which rises to 1 over the second half of the burn-in.

    Until the states are cleaned, long data support false regulators that stand in for misread
    true ones. Once in, those would shape the states and stay.
    """
    first = min(1.0, _FIRST_ROWS / readings.on.shape[1])
    return float(first ** np.clip(2 - 2 * progress, 0, 1))


def _unruled(readings: Readings, slots: Ints) -> Floats:
    """Each variable's prior chance of having no regulator, learnt from the others."""
    ruled = readings.ruled.any(axis=1)
    without = ruled & (slots[:, 0] == EMPTY)
    # A few variables teach little, so among them the chance stays nearer to a half.
    assumed = min(1.0, 5 / max(int(ruled.sum()), 1))
    chances: Floats = (without.sum() - without + assumed) / (ruled.sum() - ruled + 1.5)
    return chances
