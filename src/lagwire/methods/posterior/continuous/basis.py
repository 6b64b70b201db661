"""The forms in which a continuous regulator may act: when, and through what response curve."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.numerics.jit import kernel

# Half-way points and steepness of the Hill curves, on a variable scaled from 0 to 1.
HILL_CURVES = ((0.15, 2), (0.35, 4), (0.6, 6))
# The weight of the newest value in a smoothed regulator, such as a protein that follows its mRNA.
SMOOTHINGS = (0.6, 0.3)


class Form(NamedTuple):
    delay: int  # in steps; for a smoothed form, its mean delay, rounded
    smoothing: float | None
    curve: tuple[float, int] | None


def list_forms(max_lag: int) -> list[Form]:
    curves = (None, *HILL_CURVES)
    smoothed = [Form(round(1 / new - 0.5), new, curve) for new in SMOOTHINGS for curve in curves]
    lagged = [Form(lag, None, None) for lag in range(1, max_lag + 1)]
    return lagged + [form for form in smoothed if form.delay <= max_lag]


def fill_lagged(forms: list[Form], values: Singles, elapsed: Floats, out: Singles) -> None:
    """Enter the plain lags in rows x variables x forms: what may drive the step into each row."""
    unit = _unit(values)
    for number, form in enumerate(forms):
        if form.smoothing is None:
            out[:, :, number] = _standard(delayed(unit, elapsed, form.delay), elapsed)


def fill_smoothed(forms: list[Form], values: Singles, elapsed: Floats, out: Singles) -> None:
    """Enter the other forms. Each acts all through the step, so it counts at both its ends."""
    unit = _unit(values)
    levels = {new: smoothed(unit, elapsed, new).astype(np.float32) for new in SMOOTHINGS}
    for number, form in enumerate(forms):
        if form.smoothing is not None:
            response = levels[form.smoothing].copy()
            if form.curve is not None:
                response = (response / form.curve[0]) ** form.curve[1]
                response /= 1 + response
            response[1:] += response[:-1]
            out[:, :, number] = _standard(response, elapsed)


def _unit(values: Singles) -> Floats:
    unit: Floats = np.subtract(values, values.min(axis=0), dtype=np.float64, order="C")
    unit /= unit.max(axis=0) + 1e-300
    return unit


def _standard(response: Floats | Singles, elapsed: Floats) -> Singles:
    weights = (elapsed > 0) / np.count_nonzero(elapsed)
    centred = response - np.einsum("r,rv->v", weights, response)
    spread = np.sqrt(np.einsum("r,rv,rv->v", weights, centred, centred))
    return np.divide(centred, spread + 1e-6, dtype=np.float32)  # type: ignore[no-any-return]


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
