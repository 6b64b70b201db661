"""The Kalman filters of a chunk of targets."""

from collections.abc import Sequence

import numpy as np

from lagwire.arrays import Floats, Singles
from lagwire.methods.posterior.continuous import kalman
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.settings import Settings


class Filters:
    """Each target's readings and noise model.

    Attributes
    ----------
    counts
        How many steps of each target were read.
    fixed
        Targets x rows x 3: a place for the target, a constant, and the target's last value.
    alone
        Each target's innovations without regulators, at unit length.
    """

    def __init__(self, readings: kalman.Readings, noise: Floats | None, settings: Settings) -> None:
        self.readings, self.settings = readings, settings
        self.counts = (readings.seen * (readings.elapsed > 0)).sum(axis=1)
        self.fixed = np.ones((*readings.values.shape, 3), dtype=np.float32)
        self.fixed[:, 1:, 2] = readings.values[:, :-1]
        self.noise = np.empty((len(self.counts), 3)) if noise is None else noise.copy()
        if noise is None:
            for target, columns in enumerate(self.fixed):
                self.choose_noise(target, columns)
        self.alone = self.residuals(np.zeros((*readings.values.shape, 1), dtype=np.float32))[0]
        # Judged without regulators, so that two outliers which coincide cannot excuse each other.
        limit = settings.hyper.outlier_deviations
        readings.inflation[:] = kalman.outlier_inflation(self.alone, self.counts, limit)

    def whiten(self, target: int, columns: Singles, white: Singles) -> Floats:
        """Fill in `white`. Returns the shares of the innovations that are errors of reading."""
        reading_error = np.empty(len(columns))
        kalman.whiten(self.readings.of(target), self.noise[target], columns, white, reading_error)
        return reading_error

    def residuals(self, drives: Singles) -> tuple[Singles, Singles]:
        """The innovations that the drives leave, at unit length, and the readings' errors."""
        columns = np.concatenate([self.fixed, drives], axis=2)
        white = np.empty_like(columns)
        reading_error = np.stack([self.whiten(n, own, white[n]) for n, own in enumerate(columns)])
        residual, fixed = white[..., :1] - white[..., -1:], white[..., 1:-1].astype(np.float64)
        slopes = np.linalg.solve(fixed.mT @ fixed + 1e-6 * np.eye(2), fixed.mT @ residual)
        left = (residual - fixed @ slopes)[..., 0]
        unit = left / (np.linalg.norm(left, axis=1, keepdims=True) + 1e-20)
        return unit.astype(np.float32), (left * reading_error).astype(np.float32)

    def choose_noise(self, target: int, columns: Singles, terms: Sequence[int] = ()) -> None:
        """Give a target the noise model that best suits these terms."""
        evidence = np.empty(len(kalman.NOISE_MODELS))
        precisions = self.settings.hyper.slab_precisions
        used = [divmod(term, columns.shape[1]) for term in terms if term != EMPTY]
        start = int(self.readings.seen[target].argmax())
        rows = slice(start, start + self.settings.budget.rows_for_noise)
        readings = kalman.Readings(*(part[target, rows].copy() for part in self.readings))
        readings.elapsed[0] = 0
        drives = columns[rows].take([0, 1, *(column for _, column in used)], axis=1)
        ridges = np.array([0, 1e-6, *(precisions[width] for width, _ in used)])
        kalman.noise_evidence(readings, kalman.NOISE_MODELS, drives, ridges, evidence)
        self.noise[target] = kalman.NOISE_MODELS[evidence.argmax()]
