"""Terms for what many variables, or all series, have in common, so that no variable stands in."""

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import Terms
from lagwire.methods.posterior.continuous.basis import smoothed
from lagwire.methods.posterior.continuous.chunk import Chunk
from lagwire.methods.posterior.continuous.course import Course
from lagwire.methods.posterior.continuous.families.base import WIDE_ONLY, Family, Offer
from lagwire.methods.posterior.continuous.prepared import Prepared

_MOST_PROBES = 400


class Programmes(Family):
    """Latent factors: fluctuations that many targets' residuals share, now and a step before."""

    name = "programme"
    is_noise = True

    def __init__(
        self, prepared: Prepared, usage: Floats | float = 0, residuals: Singles | None = None
    ) -> None:
        super().__init__(prepared, usage, residuals)
        self.loadings = np.zeros((len(prepared.mean), 0), dtype=np.float32)
        self.factors = np.zeros((len(prepared.elapsed), 0), dtype=np.float32)
        if residuals is None:
            return
        stride = -(-len(residuals) // _MOST_PROBES)
        probes = residuals[::stride].astype(np.float64)
        eigenvalues, vectors = np.linalg.eigh(probes @ probes.T)
        of_noise = (1 + np.sqrt(len(probes) / np.count_nonzero(prepared.elapsed))) ** 2
        is_factor = eigenvalues > self.hyper.programme_eigenvalue * of_noise
        is_factor &= (vectors**4).sum(axis=0) < 1 / self.hyper.programme_variables
        vectors = vectors[:, is_factor][:, -prepared.settings.budget.programmes :]
        self.loadings = np.zeros((len(residuals), vectors.shape[1]), dtype=np.float32)
        self.loadings[::stride], self.factors = vectors, (probes.T @ vectors).astype(np.float32)

    def offer(self, chunk: Chunk) -> Offer:
        # A target's own residual is taken out, or it would explain itself.
        own = chunk.residuals[:, -1, :, None] * self.loadings[chunk.places, None]
        factors = self.factors - own
        factors /= factors.std(axis=1, keepdims=True) + 1e-12
        columns = np.concatenate([factors, np.roll(factors, 1, axis=1)], axis=2)
        return Offer(columns, WIDE_ONLY)

    def value(self, course: Course, terms: Terms) -> Floats:
        return np.zeros(len(terms.target))


class SharedCourse(Family):
    """The target's mean course in the other series.

    What a target does in every series needs no regulator: a stimulus or a clock could do it. So
    an edge must explain how the series differ. Known inputs keep what they can explain.
    """

    name = "shared course"
    unrecorded = True

    def _drives(self, variables: Ints, memory: Floats) -> Floats:
        """Rows x variables: what drives a level with this memory in the other series."""
        prepared = self.prepared
        values, steps = prepared.standard[:, variables], prepared.elapsed[:, None] > 0
        decay = memory ** np.where(steps, prepared.elapsed[:, None], 1)
        own = (values - decay * np.roll(values, 1, axis=0)) * (1 - memory) / (1 - decay)
        known = np.ones((len(values), 1))
        if len(prepared.inputs):
            inputs = np.ascontiguousarray(prepared.standard[:, prepared.inputs], np.float64)
            slow = [smoothed(inputs, prepared.elapsed, new) for new in self.hyper.smoothings]
            known = np.hstack([known, inputs, *slow, np.roll(inputs, 1, axis=0)])
        own = (own - known @ np.linalg.lstsq(known * steps, own * steps)[0]) * steps
        means, count = prepared.in_other_series(own)
        means, count = means * steps, count.clip(1)
        # Means that could be noise are shrunk away, or any smooth stand-in would fit better.
        variance = np.square(own - means).sum(axis=0) / (steps * (1 + 1 / count)).sum() / count
        kept = 1 - self.hyper.shared_errors**2 * variance / (means**2 + 1e-12)
        means *= kept.clip(0) ** 0.5
        return np.asarray(
            means * (means.var(axis=0) > self.hyper.shared_variance * own.var(axis=0))
        )

    def offer(self, chunk: Chunk) -> Offer:
        if not self.prepared.shares_times:
            return Offer(np.zeros((len(self.prepared.elapsed), 0), dtype=np.float32), WIDE_ONLY)
        drives = self._drives(chunk.targets, chunk.filters.noise[:, 0]).T
        scale = 1 / (drives.std(axis=1, keepdims=True) + 1e-6)
        rate = self.per_target(self.hyper.expected_shared_courses).clip(max=0.9)
        columns = (drives * scale)[..., None].astype(np.float32)
        return Offer(columns, rate / (1 - rate) * WIDE_ONLY, scale=scale)

    def value(self, course: Course, terms: Terms) -> Floats:
        targets, place = np.unique(terms.target, return_inverse=True)
        drives = self._drives(targets.astype(np.int64), course.model.memory[targets])
        return np.asarray(drives[course.first_row + course.row, place])
