"""Where the levels settle after a perturbation, and how far off that may be."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats
from lagwire.prediction.equations import Equations, settle
from lagwire.prediction.fitting import Fitted
from lagwire.prediction.observed import Holds

_STEPS = 48
# Slower variables are hurried. That leaves steady states where they are.
_MOST_MEMORY = 0.6
SAMPLES = 200
_USUAL_READINGS = 4


class Doubt(NamedTuple):
    """How the truth may differ from the equations."""

    # The standard deviation of a change, as a share of it.
    size: float = 0.2
    # The hazard of an unseen path, per unit of a source's change and of its mean edge score.
    missed: float = 0.35
    # That hazard for any perturbation, if no variable has a known regulator.
    blind: float = 1.5
    # A measured outcome overrides the equations beyond this many squared standard errors.
    surprise: float = 3.0
    # The equations run without fluctuations. Those shift a mean by about this multiple of their
    # size: for an amount, and under joint control.
    bias: float = 0.7
    joint_bias: float = 1.1


DOUBT = Doubt()


class Outcome(NamedTuple):
    """The expected levels, samples of them on the first axis, and the share of runaway draws."""

    baseline: Floats
    expected: Floats
    samples: Floats
    changes: Floats
    ran_away: float


@dataclass(frozen=True)
class LongRun:
    fitted: Fitted
    model: Equations

    @cached_property
    def _anchored(self) -> Equations:
        """The equations, shifted to agree with the baseline, which is measured better."""
        level = self.fitted.observed.baseline - self.model.usual_effect
        return self.model._replace(level=level, memory=self.model.memory.clip(0.2, _MOST_MEMORY))

    @cached_property
    def _chance(self) -> tuple[Floats, Floats]:
        """Normal and uniform numbers, shared by all perturbations so that they compare alike."""
        generator = np.random.default_rng(self.fitted.seed)
        shape = SAMPLES, len(self.fitted.observed.baseline)
        return generator.standard_normal((3, *shape)), generator.random((3, *shape))

    @cached_property
    def _reading_variance(self) -> Floats:
        """A few readings may agree by luck, so each variable's is shrunk towards the usual one."""
        observed = self.fitted.observed
        variance, weight = observed.scatter**2, _USUAL_READINGS / observed.resting.sum()
        return np.asarray((variance + weight * variance.mean()) / (1 + weight))

    def _change(self, holds: Holds) -> Floats:
        observed, values = self.fitted.observed, self.fitted.held_levels(holds)
        lags = np.arange(self.fitted.wiring.longest + 1)
        back = (np.arange(_STEPS)[:, None] - lags).clip(0)
        start = (observed.baseline + observed.levels[~observed.data.is_steady][-1]) / 2
        change = settle(
            self._anchored, values, observed.baseline, start, back, self.fitted.limits(holds)
        )
        return np.where(np.isnan(values), change, values - observed.baseline)

    def outcome(self, holds: Holds) -> Outcome:
        observed, (normal, uniform) = self.fitted.observed, self._chance
        baseline, change = observed.baseline, self._change(holds)
        is_lost = np.isnan(change)
        change[is_lost] = 0
        draw = np.arange(SAMPLES) % len(change)
        # What the equations alone answer for, and what was measured.
        unseen, seen = change.copy(), np.zeros(len(baseline))
        sampled_unseen, sampled_seen = change[draw], np.zeros(normal[1].shape)
        parts = [holds] if holds in observed.experiments else [(hold,) for hold in holds]
        known = [part for part in parts if part in observed.experiments]
        for number, part in enumerate(known):
            rows = observed.experiments[part]
            own = change if part == holds else np.nan_to_num(self._change(part))
            measured = observed.levels[rows].mean(axis=0) - baseline
            noise = self._reading_variance / np.sqrt(len(rows)) + observed.baseline_error**2
            spread = own.var(axis=0) + np.square(DOUBT.size * own).mean(axis=0)
            surprise = (measured - own.mean(axis=0)) ** 2 / noise
            gain = np.maximum(spread / (spread + noise), 1 - DOUBT.surprise / (surprise + 1e-12))
            gain *= observed.scored[rows].any(axis=0) | observed.data.held[rows[0]]
            unseen, seen = unseen - gain * own, seen + gain * measured
            # The same on average. Were all samples moved a little, mere noise would give a verdict.
            taken = np.sqrt(gain) * (uniform[2] ** 2 < gain)
            reading = measured + np.sqrt(noise) * np.roll(normal[1], number, axis=0)
            sampled_unseen, sampled_seen = (
                sampled_unseen - taken * own[draw],
                sampled_seen + taken * reading,
            )
        hazard = DOUBT.missed * np.abs(unseen).mean(axis=0) @ self.fitted.reach
        hazard += DOUBT.blind * self.fitted.blindness * (1 - len(known) / len(parts))
        # What a regulator without readings does to its targets has no size.
        wiring, constant = self.fitted.wiring, observed.data.constant
        unread = np.isin(wiring.source, [column for column, _ in holds if constant[column]])
        hazard += np.bincount(wiring.target, DOUBT.blind * wiring.chance * unread, len(baseline))
        missed = np.where(is_lost, 1, -np.expm1(-hazard)) * ~observed.data.is_input
        # Through an unseen path, or in a draw that ran away, a level may end anywhere.
        is_amount = observed.scale.is_amount & ~constant
        lowest = np.where(is_amount, 0, baseline - 2 * observed.scatter)
        highest = np.where(is_amount, 1, baseline + 2 * observed.scatter)
        usual = baseline + seen + unseen
        expected = (usual + missed / 2 * ((lowest + highest) / 2 - usual)).mean(axis=0)
        sampled = baseline + sampled_seen + sampled_unseen
        anywhere = lowest + (highest - lowest) * uniform[1]
        part = (1 - uniform[0] / (missed[draw] + 1e-12)).clip(0)
        changes = (
            sampled
            + DOUBT.size * sampled_unseen * normal[0]
            + part * (anywhere - sampled)
            - baseline
        )
        bias = observed.scatter * np.maximum(
            DOUBT.bias * is_amount, DOUBT.joint_bias * self.fitted.joint_control
        )
        samples = baseline + changes + np.hypot(observed.baseline_error, bias) * normal[2]
        return Outcome(baseline, expected, samples, changes, float(is_lost.any(axis=1).mean()))
