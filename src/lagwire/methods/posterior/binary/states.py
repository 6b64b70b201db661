"""0/1 readings, the true states behind them, and the three kinds of noise between.

A reading is *flipped* at one rate for all variables. At each step a variable may *hold* its value,
as in asynchronous runs. Otherwise it follows its rule, but for *slips*. Each variable has its own
rates of those two.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from lagwire.arrays import Bytes, Flags, Floats, Ints
from lagwire.logic.states import States
from lagwire.methods.posterior.binary.canalising import MIXED, Sums
from lagwire.methods.posterior.binary.regulators import Scene, draw_rules, gather_gains
from lagwire.methods.posterior.binary.true_states import (
    GRADES,
    Uses,
    count_steps,
    fill_patterns,
    redraw_states,
)
from lagwire.methods.posterior.settings import Hyperparameters

_FIRST_FLIPS, _FIRST_SLIPS = 0.03, 0.05
_SWEEPS = 4
_BURST_LAGS = range(1, 6)
# A pseudocount on the residuals' sum of squares, which shrinks their autocorrelation towards 0.
_SHRINKAGE = 20


@dataclass(frozen=True)
class Readings:
    """`States` as the sampler takes them: unknown rows lead each series, for lags to reach."""

    on: Flags
    seen: Flags
    ruled: Flags
    rows: Ints  # where the data's rows are
    usual: Floats  # per variable, how often it is on after a step
    hyper: Hyperparameters

    @classmethod
    def of(cls, states: States, max_lag: int, hyper: Hyperparameters) -> Readings:
        data = states.data
        rows = np.arange(len(data.values)) + (max_lag - 1) * (data.series_of_row + 1)
        on, seen, ruled = np.zeros((3, len(data.variables), rows[-1] + 1), dtype=np.bool_)
        on[:, rows], seen[:, rows], ruled[:, rows] = states.on, states.seen, states.ruled
        ruled &= (ruled & seen).any(axis=1, keepdims=True) & ~data.constant[:, None]
        usual = ((on & ruled).sum(axis=1) + 0.5) / ((seen & ruled).sum(axis=1) + 1)
        return cls(on, seen, ruled, rows, usual, hyper)

    def chance_of_on(self, flips: float) -> Floats:
        return np.where(self.seen, np.where(self.on, 1 - flips, flips), 0.5)

    def least_memory(self) -> float:
        """A low autocorrelation among the variables. Holding would raise them all."""
        centred = self.seen * (self.on - self.usual[:, None])
        pairs = (self.ruled & self.seen)[:, 1:] & self.seen[:, :-1]
        before, after = centred[:, :-1] * pairs, centred[:, 1:]
        some = pairs.any(axis=1)
        memory = (before * after).sum(axis=1)[some] / (before**2).sum(axis=1)[some]
        return float(np.clip(np.quantile(memory, 0.1), 0, 0.9)) if some.any() else 0.0


class Rules(NamedTuple):
    """A row per variable."""

    outputs: Bytes  # by cell
    is_free: Flags  # whether the rule is a free table
    gains: Floats  # outputs x cells: what the rule was drawn by
    evidence: Floats  # for its regulators


@dataclass
class ChainState:
    """One draw of the true states and the noise, with the share of rules that are free tables."""

    states: Bytes
    beliefs: Floats
    flips: float
    holds: Floats
    slips: Floats
    free_tables: float
    efficiency: float = 1.0  # the effective sample size of one step

    @classmethod
    def first(cls, readings: Readings, generator: Generator) -> ChainState:
        guesses = generator.random(readings.on.shape) < readings.usual[:, None]
        holds = np.array(readings.hyper.hold_rates)
        return cls(
            states=np.where(readings.seen, readings.on, guesses).T.astype(np.uint8, order="C"),
            beliefs=readings.chance_of_on(_FIRST_FLIPS),
            flips=_FIRST_FLIPS,
            holds=np.full(len(readings.on), holds[readings.least_memory() >= holds][-1]),
            slips=np.full(len(readings.on), _FIRST_SLIPS),
            free_tables=readings.hyper.free_table_share,
        )

    def scene(self, readings: Readings, weight: float = 1.0) -> Scene:
        chances = _chances(self.slips, readings.usual)
        return Scene(
            self.states,
            self.beliefs,
            readings.ruled,
            chances,
            self.holds,
            self.free_tables,
            weight * self.efficiency,
        )

    def advance(
        self, readings: Readings, uses: Uses, inputs: Ints, sums: Sums, generator: Generator
    ) -> Rules:
        """Draw rules on the given regulators, then the states, then the noise."""
        patterns = np.zeros(self.beliefs.shape, dtype=np.int64)
        fill_patterns(self.states, uses, patterns)
        gains = np.zeros((len(inputs), *sums.cells.shape[:2]))
        gather_gains(self.scene(readings), patterns >> 1, gains)
        uniforms = generator.random((len(inputs), gains.shape[2] + 1))
        rules = self.rules(gains, inputs, uniforms, sums)
        telling = rules.is_free[inputs > 1]
        self.free_tables = float(telling.sum() + 4 * readings.hyper.free_table_share) / (
            len(telling) + 4
        )
        self._redraw_states(readings, uses, patterns, rules.outputs, generator)
        self._redraw_noise(readings, patterns, rules.outputs, generator)
        return rules

    def rules(self, gains: Floats, inputs: Ints, uniforms: Floats, sums: Sums) -> Rules:
        """Draw each variable's rule, or with `LIKELIEST` for `uniforms` take the best."""
        outputs = np.zeros((len(gains), gains.shape[2]), dtype=np.uint8)
        is_free, evidence = np.zeros(len(gains), dtype=np.bool_), np.zeros(len(gains))
        draw_rules(gains, inputs, self.free_tables, uniforms, sums, outputs, is_free, evidence)
        return Rules(outputs, is_free, gains, evidence)

    def _redraw_states(
        self, readings: Readings, uses: Uses, patterns: Ints, rules: Bytes, generator: Generator
    ) -> None:
        chances = np.take_along_axis(_chances(self.slips, readings.usual), rules, axis=1)
        steps = _steps(chances, self.holds).reshape(len(rules), -1, 2)
        read = readings.chance_of_on(self.flips)
        for _ in range(_SWEEPS):
            uniforms = generator.random(read.shape)
            redraw_states(
                self.states, patterns, uses, readings.ruled, steps, read, uniforms, self.beliefs
            )
        self.efficiency = self._efficiency(readings, patterns, steps)

    def _efficiency(self, readings: Readings, patterns: Ints, steps: Floats) -> float:
        """Under 1 if slow variables' residuals are autocorrelated, as near a threshold.

        Any variable that is on during a burst of changes would otherwise seem to cause it.
        """
        slow = np.flatnonzero(self.holds > 0.5)
        residuals = self.states.T[slow] - np.take_along_axis(steps[slow, :, 1], patterns[slow], 1)
        residuals *= readings.ruled[slow] * (1 - 2 * (patterns[slow] & 1))
        shared = sum((residuals[:, lag:] * residuals[:, :-lag]).sum() for lag in _BURST_LAGS)
        # Twice the usual correction, since false regulators already explain a part of the bursts.
        excess = 4 * shared / (np.square(residuals).sum() + _SHRINKAGE)
        return float(1 / max(1, 1 + excess * len(slow) / max(readings.ruled.any(axis=1).sum(), 1)))

    def _redraw_noise(
        self, readings: Readings, patterns: Ints, rules: Bytes, generator: Generator
    ) -> None:
        # Where no rule speaks, nothing shows whether a reading is flipped.
        told = readings.seen & readings.ruled
        flipped = np.count_nonzero(told & (readings.on != self.states.T))
        flips = generator.beta(flipped + 0.5, np.count_nonzero(told) - flipped + 10)
        self.flips = float(np.clip(flips, *readings.hyper.flip_limits))

        slips, holds = np.array(readings.hyper.slip_rates), np.array(readings.hyper.hold_rates)
        counts = np.zeros((len(rules), 3, 2, GRADES, 2))
        count_steps(self.beliefs, patterns, readings.ruled, rules, counts)
        options = _steps(_chances(slips[:, None], readings.usual), self.holds)
        has_rule = (rules != MIXED).any(axis=1)
        prior = _popularity(self.slips, has_rule, slips, np.full(len(slips), 0.5))
        self.slips = slips[_draw(counts, options, prior, generator)]

        options = _steps(_chances(self.slips, readings.usual), holds[:, None])
        changes = (readings.ruled & (patterns & 1 != self.states.T)).any(axis=1)
        # Half of the prior is on synchronous updates.
        prior = _popularity(self.holds, changes, holds, np.where(holds == 0, 0.5, 0.5 / len(holds)))
        self.holds = holds[_draw(counts, options, prior, generator)]


def _chances(slips: Floats, usual: Floats) -> Floats:
    """The chance of on after an update, along a new last axis: for off, mixed and on."""
    return np.stack(np.broadcast_arrays(slips, usual, 1 - slips), axis=-1)


def _steps(chances: Floats, holds: Floats) -> Floats:
    """The chance of each step, along two new last axes: the previous state and the next."""
    hold = holds[..., None, None]
    on = hold * np.arange(2) + (1 - hold) * chances[..., None]
    return np.stack([1 - on, on], axis=-1)


def _popularity(rates: Floats, telling: Flags, grid: Floats, prior: Floats) -> Floats:
    """A variable's prior over a grid of rates follows what the other variables have."""
    has = (rates[:, None] == grid) & telling[:, None]
    popularity: Floats = has.sum(axis=0) - has + prior
    return popularity


def _draw(counts: Floats, options: Floats, prior: Floats, generator: Generator) -> Any:
    """For each variable, one of the options along the first axis, given its counts of steps."""
    steps = counts.sum(axis=-1)
    beliefs = np.where(steps > 0, counts[..., 1], 0.5) / np.where(steps > 0, steps, 1)
    likelihoods = options[..., :1] * (1 - beliefs) + options[..., 1:] * beliefs
    fits = (steps * np.log(likelihoods)).sum(axis=(2, 3, 4)).T + np.log(prior)
    return np.argmax(fits + generator.gumbel(size=fits.shape), axis=1)
