"""The basis functions through which a continuous regulator may act."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import Basis, BasisScaling
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.jit import kernel

Level = TypeVar("Level", Floats, Singles)


def list_bases(max_lag: int, hyper: Hyperparameters) -> tuple[Basis, ...]:
    curves = (None, *hyper.hill_curves)
    slow = [Basis(round(1 / new - 0.5), new, curve) for new in hyper.smoothings for curve in curves]
    lagged = [Basis(lag, None, None) for lag in range(1, max_lag + 1)]
    return (*lagged, *(basis for basis in slow if basis.delay <= max_lag))


class Expansion:
    """Every basis function of every source, standardised: what may drive the step into each row.

    Attributes
    ----------
    columns
        Sources x bases x rows. In long series they are most of the memory, so they change in place.
    """

    def __init__(self, bases: Sequence[Basis], values: Singles, elapsed: Floats) -> None:
        self._bases, self._elapsed = bases, elapsed
        self.columns = np.empty((values.shape[1], len(bases), len(values)), dtype=np.float32)
        self.scaling = BasisScaling(*np.zeros((4, *self.columns.shape[:2])))
        self._fill(values, [n for n, basis in enumerate(bases) if basis.smoothing is None])

    def smooth(self, levels: Singles) -> None:
        """Enter the moving averages. They are of the estimated levels, which each round refines."""
        self._fill(levels, [n for n, basis in enumerate(self._bases) if basis.smoothing])

    def _fill(self, values: Singles, numbers: list[int]) -> None:
        elapsed, scaling, low = self._elapsed, self.scaling, values.min(axis=0)
        unit = np.subtract(values, low, dtype=np.float64, order="C")
        span = unit.max(axis=0) + 1e-300
        unit /= span
        speeds = {self._bases[number].smoothing for number in numbers}
        averages = {new: smoothed(unit, elapsed, new).astype(np.float32) for new in speeds if new}
        weights = (elapsed > 0) / np.count_nonzero(elapsed)
        for number in numbers:
            basis = self._bases[number]
            response: Floats | Singles
            if basis.smoothing is None:
                response = delayed(unit, elapsed, basis.delay)
            else:
                # It acts all through the step, so it counts at both ends.
                response = hill(averages[basis.smoothing], basis)
                response[1:] += response[:-1]
            centre = np.einsum("r,rv->v", weights, response)
            centred = response - centre
            spread = np.sqrt(np.einsum("r,rv,rv->v", weights, centred, centred)) + 1e-6
            self.columns[:, number] = np.divide(centred, spread, dtype=np.float32).T
            scaling.low[:, number], scaling.span[:, number] = low, span
            scaling.centre[:, number], scaling.spread[:, number] = centre, spread


def hill(level: Level, basis: Basis) -> Level:
    """The basis function's response to a level from 0 to 1, as a new array."""
    return (
        level.copy()
        if basis.curve is None
        else saturation(level, basis.curve).astype(level.dtype, copy=False)
    )


def saturation(level: ArrayLike, curve: tuple[float, int]) -> Floats:
    """A Hill curve with this half-way point and steepness."""
    response = (np.maximum(level, 0) / curve[0]) ** curve[1]
    return np.asarray(response / (1 + response))


@kernel
def smoothed(values: Floats, elapsed: Floats, new_weight: float) -> Floats:
    """An exponential moving average down each column, started afresh in each series."""
    out = np.empty(values.shape)
    for row in range(len(values)):
        old = (1 - new_weight) ** elapsed[row] if elapsed[row] > 0 else 0.0
        for column in range(values.shape[1]):
            before = out[row - 1, column] if old > 0 else 0.0
            out[row, column] = old * before + (1 - old) * values[row, column]
    return out


def delayed(values: Floats, elapsed: Floats, steps: int) -> Floats:
    """The values `steps` before each row, or at the row before it, or at its series' start."""
    rows = np.arange(len(values))
    start = np.maximum.accumulate(np.where(elapsed == 0, rows, 0))
    clock = np.cumsum(np.where(elapsed == 0, 1, elapsed))
    place = np.clip(np.interp(clock - steps, clock, rows), start, np.maximum(rows - 1, start))
    earlier: Ints = place.astype(np.int64)
    onward = (place - earlier)[:, None]
    if not onward.any():
        return values[earlier]
    return (1 - onward) * values[earlier] + onward * values[np.ceil(place).astype(np.int64)]  # type: ignore[no-any-return]
