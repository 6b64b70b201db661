"""From the options of `predict` to the variables and levels to hold."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, listing
from lagwire.options import Names, checked
from lagwire.prediction.observed import Holds, Observed


def perturbations(
    observed: Observed, kinds: Mapping[str, Any], values: Any, screen: Any
) -> dict[str, Holds]:
    """Each perturbation by its name. `kinds` has the names given to `knock_out` and the like."""
    data, held, words = observed.data, {}, []
    levels = {
        "knock_out": ("", np.zeros(len(data.variables))),
        "knock_down": (" down", observed.baseline / 2 * (not data.is_binary)),
        "overexpress": (" up", np.maximum(1, 2 * observed.baseline * (not data.is_binary))),
    }
    wanted = [
        (name, name + levels[kind][0], levels[kind][1][data.columns([name])[0]])
        for kind, names in kinds.items()
        for name in dict.fromkeys(checked(kind, names, Names | None) or ())
    ]
    for name, value in _values(values, data).items():
        wanted.append(
            (name, f"{name}={value:g}", observed.scale.unit(value, *data.columns([name])))
        )
    for name, word, level in wanted:
        if (column := int(data.columns([name])[0])) in held:
            raise InputError(f"{name} is perturbed in two ways. Choose one.")
        held[column] = float(level)
        words.append(word)
    if screen is False or screen is None:
        return {",".join(words) or "none": tuple(sorted(held.items()))}
    names = data.variables if screen is True else checked("screen", screen, Names)
    screened = {
        ",".join([*words, name]): tuple(sorted({**held, column: 0.0}.items()))
        for name, column in zip(names, data.columns(names).tolist(), strict=True)
        if column not in held
    }
    if not screened:
        raise InputError(
            "Nothing is left to screen. Name a variable that is not perturbed already."
        )
    return screened


def _values(
    given: Mapping[str, float] | Sequence[str] | None, data: TimeSeries
) -> dict[str, float]:
    if not isinstance(given, Mapping):
        given = dict(
            each.rpartition("=")[::2] for each in checked("set", given, Names | None) or ()
        )
    try:
        values = {str(name).strip(): float(value) for name, value in given.items()}
    except TypeError, ValueError:
        values = {"": np.nan}
    if "" in values or not np.isfinite(list(values.values())).all():
        raise InputError(f"Give `set=` a variable and a number, such as {data.variables[0]}=1.")
    if data.is_binary and (wrong := [name for name, on in values.items() if on not in (0, 1)]):
        raise InputError(f"The data are 0/1, so give `set=` 0 or 1 for {listing(wrong)}.")
    return values
