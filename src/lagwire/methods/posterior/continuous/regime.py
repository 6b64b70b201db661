"""What kind of evidence these data can give, learnt from how well each holds in unseen rows."""

from dataclasses import dataclass

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.methods.posterior.continuous.basis import saturation
from lagwire.methods.posterior.continuous.recurrence import Recurrence
from lagwire.methods.posterior.continuous.rounds import Regressions
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.deconfounding import flattened, half_ranked

_PROBES = 256
_FEWEST_ROWS, _MOST_ROWS = 4, 10_000
_COPY = 0.9
_NEGLIGIBLE = 1e-3
# Where the delayed effects fail, same-time correlation is still a better guess at an order.
_LAST_RESORT = 0.1


@dataclass(frozen=True)
class Regime:
    """What the halves of the data say about the model.

    Attributes
    ----------
    trust
        The probability that the delayed effects hold beyond the rows that they were fitted to.
    fast
        The probability that there are effects faster than the sampling. The regression leaves
        those in its residuals, where they show as correlations that recur in the other half.
    widespread
        The probability that they touch most variables.
    resolved
        The probability that the sampling is dense enough to follow the dynamics.
    """

    recurrence: Recurrence
    trust: float
    fast: float
    widespread: float
    resolved: float
    residuals: Halves | None

    @classmethod
    def learn(cls, found: Regressions, targets: Ints) -> Regime:
        prepared = found.prepared
        hyper, steps = prepared.settings.hyper, prepared.elapsed > 0
        recurrence = Recurrence(*found.summaries.recurrence.sum(axis=0).tolist())
        residuals = np.zeros_like(prepared.standard)
        # An input has no equation, so its residual is what its last value leaves.
        before, now = (
            prepared.standard[:-1, prepared.inputs],
            prepared.standard[1:, prepared.inputs],
        )
        residuals[1:, prepared.inputs] = now - before * (before * now).mean(axis=0)
        residuals[:, targets] = found.fits.residual.T
        halves = Halves.of(residuals[steps], prepared.first_half[steps], hyper)
        earlier, later = (
            rows[:: len(rows) // _MOST_ROWS + 1] for rows in prepared.timeline.pairs(2)
        )
        probes = prepared.standard[:, :: -(-prepared.standard.shape[1] // _PROBES)]
        smoothness = 0.0
        if len(later) >= _FEWEST_ROWS:
            changes = probes[later - 1] - probes[earlier], probes[later] - probes[later - 1]
            first, second = (half_ranked(each) for each in changes)
            smoothness = float(np.median((first * second).sum(axis=0)))
        return cls(
            recurrence,
            recurrence.trust(hyper),
            float(saturation(halves.held_out if halves else 0.0, hyper.fast_residual)),
            float(saturation(halves.typical if halves else 0.0, hyper.widespread_residual)),
            float(saturation(smoothness, hyper.resolved_smoothness)),
            halves,
        )

    @property
    def least_weight(self) -> float:
        """How far same-time evidence counts, for any pair."""
        return max(self.fast, _LAST_RESORT * (1 - self.trust) ** 2)

    @property
    def stand_ins(self) -> float:
        """The `doubt` about any delayed term."""
        return self.widespread * (1 - self.resolved)

    @property
    def needs_same_time(self) -> bool:
        return self.least_weight > _NEGLIGIBLE or bool(self.residuals and self.residuals.has_pairs)

    def fast_weight(self, targets: Ints, sources: Ints) -> Floats:
        """Targets x sources. A lone pair may be fast where the rest are not."""
        is_fast = self.residuals.pairs(targets, sources) if self.residuals else False
        return np.asarray(np.maximum(self.least_weight, is_fast))

    def doubt(self, together: Floats) -> Floats:
        """The probability that a delayed term stands in for a fast effect or a hidden cause.

        `together` is the probability that a fast effect links its two variables.
        """
        return np.asarray(np.maximum(self.widespread, together) * (1 - self.resolved))


@dataclass(frozen=True)
class Halves:
    """Deconfounded correlations of some variables with all others, from each half of the rows.

    Attributes
    ----------
    held_out
        What the other half makes of one half's strongest correlations, less a standard error.
    typical
        The same of the median variable's strongest, unless that is with a near copy.
    error
        The standard error of a correlation from all the rows.
    recurrence
        Of those strongest, how many have their sign in the other half, by two standard errors.
    has_pairs
        Whether any pair passes the `bar` in both halves.
    """

    held_out: float
    typical: float
    error: float
    recurrence: Recurrence
    flat: list[Singles]
    bar: float
    has_pairs: bool

    def pairs(self, variables: Ints, others: Ints) -> Flags:
        """Which pairs pass the `bar` in both halves."""
        one, other = (each[:, variables].T @ each[:, others] for each in self.flat)
        return _passes(one, other, self.bar)

    @classmethod
    def of(cls, values: Singles, first: Flags, hyper: Hyperparameters) -> Halves | None:
        variables = values.shape[1]
        if min(first.sum(), (~first).sum()) < _FEWEST_ROWS or values.any(axis=0).sum() < 2:
            return None
        varying = np.flatnonzero(values.any(axis=0))
        probes = varying[:: -(-variables // _PROBES)]
        flat = [flattened(values[rows], hyper.spectrum_cap) for rows in (first, ~first)]
        both = np.array([each[:, probes].T @ each for each in flat])
        both[:, np.arange(len(probes)), probes] = 0
        error = np.sqrt(np.square(both[0] - both[1]).sum() / len(probes) / (variables - 1)) / 2
        closest = np.abs(both).argmax(axis=2)[..., None]
        each = _again(both, closest)[..., 0].mean(axis=0)
        each[each > _COPY] = 0
        typical = float(np.median(each) - each.std() / np.sqrt(len(each)) / 2)
        both = both.reshape(2, -1)
        # A pair of probes is there twice.
        count = min(max(4, len(probes)), len(probes) * (variables - 1))
        top = np.argpartition(-np.abs(both), count - 1)[:, :count]
        again = _again(both, top)
        clear = 2 * np.sqrt(2) * error
        by_chance = again.size * np.mean(np.abs(both) > clear) / 2
        recurrence = Recurrence(again.size, int((again > clear).sum()), float(by_chance))
        held_out = float(again.mean() - again.std() / np.sqrt(count / 2))
        bar = max(hyper.lone_pair[0], hyper.lone_pair[1] * float(np.sqrt(2) * error))
        has_pairs = bool(_passes(both[0], both[1], bar).any())
        return cls(held_out, typical, float(error), recurrence, flat, bar, has_pairs)


def _passes(one: Singles, other: Singles, bar: float) -> Flags:
    return np.asarray((np.minimum(one, other) > bar) | (np.maximum(one, other) < -bar))


def _again(both: Singles, places: Ints) -> Singles:
    """Each half's chosen correlations in the other half, positive where the signs agree."""
    own, other = (np.take_along_axis(each, places, axis=-1) for each in (both, both[::-1]))
    return np.asarray(np.sign(own) * other)
