"""The basis functions through which a continuous regulator may act."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import Basis, BasisScaling
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.interpolation import between_rows
from lagwire.numerics.jit import kernel
from lagwire.numerics.power import whole_power

# The sources are expanded a block at a time.
_CACHED_CELLS, _FEWEST_COLUMNS = 30_000, 16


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

    def __init__(
        self,
        bases: Sequence[Basis],
        standard: Singles,
        sources: Ints,
        elapsed: Floats,
        levels: Singles | None = None,
    ) -> None:
        self._bases, self._standard, self._sources = bases, standard, sources
        self._elapsed, self._levels = elapsed, levels
        self.columns = np.empty((len(sources), len(bases), len(standard)), dtype=np.float32)
        self.scaling = BasisScaling(*np.zeros((4, *self.columns.shape[:2])))
        values = standard.take(sources, axis=1)
        self._fill(values, smooth=False)
        self._fill(values if levels is None else levels, smooth=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's worker builds its own columns, which are many times as large as the data."""
        return Expansion, (self._bases, self._standard, self._sources, self._elapsed, self._levels)

    def smooth(self, levels: Singles) -> None:
        """Renew the moving averages, from the sources' levels as a round has estimated them."""
        self._levels = levels
        self._fill(levels, smooth=True)

    def _fill(self, values: Singles, *, smooth: bool) -> None:
        numbers = [n for n, basis in enumerate(self._bases) if bool(basis.smoothing) == smooth]
        width = max(_FEWEST_COLUMNS, _CACHED_CELLS // len(values))
        for block in (slice(start, start + width) for start in range(0, values.shape[1], width)):
            self._fill_block(values[:, block], block, numbers)

    def _fill_block(self, values: Singles, block: slice, numbers: list[int]) -> None:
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
            self.columns[block, number] = np.divide(centred, spread, dtype=np.float32).T
            scaling.low[block, number], scaling.span[block, number] = low, span
            scaling.centre[block, number], scaling.spread[block, number] = centre, spread


def hill[Level: (Floats, Singles)](level: Level, basis: Basis) -> Level:
    """The basis function's response to a level from 0 to 1, as a new array."""
    return (
        level.copy()
        if basis.curve is None
        else saturation(level, basis.curve).astype(level.dtype, copy=False)
    )


def saturation(level: ArrayLike, curve: tuple[float, int]) -> Floats:
    """A Hill curve with this half-way point and steepness."""
    response = whole_power(np.maximum(level, 0) / curve[0], curve[1])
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
    return between_rows(values, place)
