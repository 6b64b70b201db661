"""The forms in which a continuous regulator may act: when, and through what response curve."""

from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.estimators.jit import kernel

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


def evaluate_forms(
    forms: list[Form], raw: Floats, denoised: Floats, elapsed: Floats, out: Singles
) -> None:
    """Fill rows x variables x forms with what may drive the step into each row, standardised."""
    stepped = elapsed > 0
    timing, unit = None, raw
    for number, form in enumerate(forms):
        if timing != (form.delay, form.smoothing):
            timing = (form.delay, form.smoothing)
            if form.smoothing is None:
                unit = delayed(_unit(raw), elapsed, form.delay)
            else:
                unit = smoothed(_unit(denoised), elapsed, form.smoothing)
        response = unit.astype(np.float32)
        if form.curve is not None:
            response = (response / form.curve[0]) ** form.curve[1]
            response /= 1 + response
        if form.smoothing is not None:
            response[1:] += response[:-1]  # A smoothed regulator acts all through the step.
        response -= response[stepped].mean(axis=0, dtype=np.float64)
        out[:, :, number] = response / (response[stepped].std(axis=0, dtype=np.float64) + 1e-6)


def _unit(values: Floats) -> Floats:
    return (values - values.min(axis=0)) / (np.ptp(values, axis=0) + 1e-300)  # type: ignore[no-any-return]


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
