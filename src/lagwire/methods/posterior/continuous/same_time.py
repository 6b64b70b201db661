"""Correlation at the same time point, without the programmes that move everything."""

from dataclasses import dataclass

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.series import TimeSeries
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.methods.posterior.continuous.recurrence import Recurrence
from lagwire.methods.posterior.continuous.regime import Halves
from lagwire.methods.posterior.knowledge import MOST_LOG_WEIGHT, Knowledge
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.deconfounding import flattened
from lagwire.numerics.power import whole_power

_CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class SameTime:
    """The deconfounded data.

    Attributes
    ----------
    flat
        Rows x variables. The product of two columns is their deconfounded correlation.
    error
        The standard error of such a correlation.
    """

    flat: Singles
    error: float
    recurrence: Recurrence
    timeline: TimeSeries
    knowledge: Knowledge
    sources: Ints
    hyper: Hyperparameters
    neighbours: int

    @classmethod
    def of(
        cls, prepared: Prepared, values: Singles, knowledge: Knowledge, sources: Ints
    ) -> SameTime:
        settings = prepared.settings
        halves = Halves.of(values, prepared.first_half, settings.hyper)
        error, again = (halves.error, halves.recurrence) if halves else (1.0, Recurrence(0, 0, 0))
        flat, count = flattened(values, settings.hyper.spectrum_cap), settings.budget.neighbours
        return cls(flat, error, again, prepared.timeline, knowledge, sources, settings.hyper, count)

    @property
    def chunk(self) -> int:
        """How many targets to take at a time."""
        rows, variables = self.flat.shape
        return max(1, min(256, _CHUNK_CELLS // max(variables, rows * self.neighbours)))

    def correlations(self, targets: Ints, others: Ints) -> Singles:
        return self.flat[:, targets].T @ self.flat[:, others]

    def odds(self, correlations: Singles | Floats) -> Floats:
        """The odds that two variables are linked, directly or not."""
        half_way, steepness = self.hyper.linked_correlation
        half_way = max(half_way, self.hyper.linked_errors * self.error)
        return np.asarray(whole_power(np.abs(correlations) / half_way, steepness), np.float64)

    def source_odds(self, targets: Ints) -> tuple[Singles, Floats]:
        """Targets x sources: the correlations, and the odds with what the user knows."""
        correlations = self.correlations(targets, self.sources)
        known = self.knowledge.log_weights(targets, self.sources)
        return correlations, self.odds(correlations) * np.exp(known.clip(max=MOST_LOG_WEIGHT))
