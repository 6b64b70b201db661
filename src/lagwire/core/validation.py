"""What a `TimeSeries` asks of its arguments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lagwire.arrays import Floats
from lagwire.errors import InputError, listing, unknown

if TYPE_CHECKING:
    from lagwire.core.series import TimeSeries


def frozen(numbers: ArrayLike, *, copy: bool) -> Floats:
    try:
        array = np.array(numbers, dtype=np.float64, copy=copy or None)
    except (TypeError, ValueError) as error:
        raise InputError(f"Values and times must be numbers, or NaN if missing: {error}") from None
    array.flags.writeable = False
    return array


def names_of(given: Iterable[str] | None, count: int, kind: str, prefix: str) -> tuple[str, ...]:
    if given is None:
        return tuple(f"{prefix}{number + 1}" for number in range(count))
    names = tuple(str(name) for name in given)
    if len(names) != count:
        raise InputError(f"There are {count} {kind} but {len(names)} names. Give one name each.")
    if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
        raise InputError(f"Two {kind} are named {listing(repeated)}. Give each its own name.")
    return names


def check_design(data: TimeSeries) -> None:
    design = data.design
    data.columns([*design.inputs, *(each.variable for each in design.perturbations)])
    for name in {each.series for each in design.perturbations}.difference(data.series):
        raise unknown("series", name, data.series)
    slots = () if design.readings is None else design.readings.shape[-1:]
    for part, shape in (
        (design.replicates, data.values.shape),
        (design.spread, data.values.shape),
        (design.interpolated, data.times.shape),
        (design.readings, (*data.values.shape, *slots)),
    ):
        if part is not None and part.shape != shape:
            raise InputError(f"An array of the design has shape {part.shape}. Give {shape}.")


def check_numbers(data: TimeSeries) -> None:
    if data.times.shape != (len(data.values),) or not np.isfinite(data.times).all():
        raise InputError(f"Give one finite time for each of the {len(data.values)} rows.")
    earlier, later = data.pairs(1)
    for row in later[data.times[later] <= data.times[earlier]][:1]:
        raise InputError(
            f"Time does not rise at {data.place(row)}. Sort the rows, or start a series there."
        )
    for row, column in np.argwhere(np.isinf(data.values))[:1]:
        raise InputError(
            f"{data.variables[column]} is infinite at {data.place(row)}. "
            "Give a number, or leave the value missing."
        )
