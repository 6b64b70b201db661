"""Time courses from the start of a series, and how well they match series that were held out."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.series import TimeSeries
from lagwire.numerics.interpolation import between_rows
from lagwire.prediction.equations import Equations, run
from lagwire.prediction.fitting import Fitted
from lagwire.prediction.long_run import DOUBT, SAMPLES, Outcome
from lagwire.prediction.observed import Holds, filled, known_beforehand, timing

_FOLDS, _PASSES = 3, 2
# A series counts as alike by this negative power of the squared distance between the starts.
_CLOSENESS = 3
# The ways to share a course among the four forecasts, in tenths.
_BLENDS = np.array([each for each in product(range(11), repeat=4) if sum(each) == 10]) / 10


@dataclass(frozen=True)
class Course:
    """One series on the equations' scale. `own` flags its rows among those that were fitted."""

    timeline: TimeSeries
    levels: Floats
    given: Flags
    own: Flags

    @classmethod
    def fitted(cls, fitted: Fitted, rows: Flags) -> Course:
        observed = fitted.observed
        timeline = observed.data.timeline().subset(rows)
        return cls(timeline, observed.levels[rows], observed.given[rows], rows)

    @classmethod
    def new(cls, fitted: Fitted, data: TimeSeries) -> Course:
        """Of a new series, only what is known beforehand is read."""
        observed, given = fitted.observed, known_beforehand(data) | fitted.observed.data.is_input
        levels = filled(
            np.where(given, observed.scale.levels(data), np.nan), data, observed.baseline
        )
        return cls(data.timeline(), levels, given, np.zeros(len(observed.levels), np.bool_))


def _runs(fitted: Fitted, model: Equations, course: Course, holds: Holds) -> Floats:
    """Draws x rows x variables. The holds begin after the first row."""
    values = fitted.held_levels(holds)
    runs = np.tile(course.levels, (len(model.level), 1, 1))
    runs[:, 1:] = np.where(np.isnan(values), runs[:, 1:], values)
    times = timing(course.timeline, fitted.observed.data.step, fitted.wiring.longest)
    moving, limits = np.flatnonzero(np.isnan(values)), fitted.limits(holds)
    for draw, levels in enumerate(runs):
        run(model, draw, levels, course.given, moving, *times, limits, _PASSES)
    return runs


def _forecasts(fitted: Fitted, model: Equations, course: Course) -> Floats:
    """The equations' course, "nothing changes", "as the other series", and as those most alike."""
    observed, data = fitted.observed, fitted.observed.data
    others = ~course.own & ~data.is_steady
    totals, counts = np.zeros((2, 2, *course.levels.shape))
    # A lone series cannot show that courses repeat, so only its mean counts.
    is_repeated = sum(length > 1 for length in data.lengths) > 1
    for series in np.unique(data.series_of_row[others & is_repeated]):
        rows = np.flatnonzero(data.series_of_row == series)
        place = np.interp(course.timeline.since_start, data.since_start[rows], rows)
        distance = np.square(observed.levels[rows[0]] - course.levels[0]).mean() + 1e-6
        weights = np.array([1, distance**-_CLOSENESS])[:, None, None] * ~data.held[rows[0]]
        totals += weights * between_rows(observed.levels, place)
        counts += weights
    mean = observed.levels[others].mean(axis=0) if others.any() else observed.baseline
    as_others = np.where(counts > 0, totals / (counts + 1e-300), mean)
    own = np.median(_runs(fitted, model, course, ()), axis=0)
    return np.array([own, np.broadcast_to(course.levels[0], own.shape), *as_others])


@dataclass(frozen=True)
class HeldOut:
    """Forecasts of series, or of a lone series' thirds, by equations fitted without them."""

    fitted: Fitted
    targets: Ints

    @cached_property
    def _products(self) -> Floats:
        """Targets x 4 x 4: the mean products of the four forecasts' errors."""
        fitted, observed, data = self.fitted, self.fitted.observed, self.fitted.observed.data
        piece = np.cumsum(~data.is_steady & (data.position_of_row == 0)) - 1
        if piece.max() == 0:
            piece = data.position_of_row * _FOLDS // max(data.lengths)
        piece[data.is_steady] = -1
        sources = fitted.wiring.source[np.isin(fitted.wiring.target, self.targets)]
        products, count = np.zeros((len(self.targets), 4, 4)), np.zeros(len(self.targets))
        for fold in range(min(_FOLDS, piece.max() + 1)):
            left_out = (piece % _FOLDS == fold) & ~data.is_steady
            model = fitted.equations(np.union1d(self.targets, sources), without=left_out)
            for number in np.unique(piece[left_out]):
                course = Course.fitted(fitted, piece == number)
                scored = observed.scored[course.own][1:, self.targets]
                errors = (_forecasts(fitted, model, course) - course.levels)[:, 1:, self.targets]
                products += np.einsum("arv,brv->vab", errors * scored, errors)
                count += scored.sum(axis=0)
        return np.asarray(products / np.maximum(count, 1)[:, None, None])

    @cached_property
    def _pooled(self) -> Floats:
        """The same over all targets, each in units of its own variance."""
        variance = self.fitted.observed.levels[:, self.targets].var(axis=0) + 1e-12
        return np.asarray((self._products / variance[:, None, None]).mean(axis=0))

    @cached_property
    def blend(self) -> Floats:
        """The shares of the forecasts that erred least."""
        return np.asarray(
            _BLENDS[np.einsum("na,ab,nb->n", _BLENDS, self._pooled, _BLENDS).argmin()]
        )

    @property
    def errors(self) -> Floats:
        """The root mean squared error of the first three forecasts, in standard deviations."""
        return np.sqrt(self._pooled.diagonal()[:3])

    def outcome(self, model: Equations, course: Course, holds: Holds) -> Outcome:
        """The blended course, plus what the holds add in each draw. All variables are targets."""
        blended = np.tensordot(self.blend, _forecasts(self.fitted, model, course), 1)
        baseline = np.where(course.given, course.levels, blended)
        usual, perturbed = (_runs(self.fitted, model, course, each) for each in ((), holds))
        is_lost = np.abs(perturbed) == self.fitted.limits(holds)[1]
        change = np.where(is_lost.any(axis=1, keepdims=True), 0, perturbed - usual)
        generator = np.random.default_rng(self.fitted.seed)
        size, noise = generator.standard_normal((2, SAMPLES, 1, change.shape[2]))
        changes = change[np.arange(SAMPLES) % len(change)] * (1 + DOUBT.size * size)
        error = np.sqrt(self._products @ self.blend @ self.blend) * ~course.given
        samples = baseline + changes + error * noise
        ran_away = float(is_lost.any(axis=(1, 2)).mean())
        return Outcome(baseline, baseline + change.mean(axis=0), samples, changes, ran_away)
