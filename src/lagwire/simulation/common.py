"""What the simulators share."""

import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lagwire.arrays import Floats, Ints
from lagwire.core.model import BooleanModel
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError
from lagwire.memory import free_memory
from lagwire.options import Range, checked

type Points = Annotated[int, Range(2)]
type Size = Annotated[float, Range(0, 100)]

# The values, their noise and the finished table are in memory at once.
_BYTES_PER_VALUE = 32


@dataclass(frozen=True, eq=False)
class Simulation:
    """Data and the network behind them. Unpacks as `data, truth`.

    Attributes
    ----------
    data
        The simulated readings.
    truth
        The true edges: `source`, `target` and `sign` (0 if it varies), then the simulator's own.
    model
        The true rules, for Boolean data.
    knockouts
        `SERIES=VARIABLE` for each knock-out series, as `posterior` takes them.
    """

    data: TimeSeries
    truth: pd.DataFrame
    model: BooleanModel | None = None
    knockouts: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.data, self.truth))


def simulator[**P](function: Callable[P, Simulation]) -> Callable[P, Simulation]:
    """Check a simulator's options against their annotations before it runs."""
    parameters = inspect.signature(function, eval_str=True).parameters

    @functools.wraps(function)
    def run(*arguments: P.args, **options: P.kwargs) -> Simulation:
        for name in options.keys() & parameters.keys():
            options[name] = checked(name, options[name], parameters[name].annotation)
        return function(*arguments, **options)

    return run


def require_memory(points: int, series: int, variables: int) -> None:
    """Refuse a table that cannot fit, before any of it is simulated."""
    needed = _BYTES_PER_VALUE * points * series * variables
    if needed > free_memory():
        raise InputError(
            f"{series:,} series of {points:,} points and {variables:,} variables need about "
            f"{needed / 2**30:,.1f} GiB, more than is free. Ask for fewer."
        )


def numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number + 1}" for number in range(count)]


def other_variables(generator: np.random.Generator, variables: int, each: int) -> Ints:
    """For every variable, a row of `each` distinct others, drawn evenly."""
    if each >= variables:
        raise InputError(f"{each} regulators each need over {each} variables. Ask for fewer.")
    offsets = np.array([generator.choice(variables - 1, each, False) for _ in range(variables)])
    return (np.arange(variables)[:, None] + 1 + offsets) % variables


def knockout_series(names: Sequence[str] | None) -> dict[str, str]:
    """Name one series for each knock-out."""
    return {f"{name}_off": name for name in names or ()}


def labelled(knockouts: dict[str, str]) -> tuple[str, ...]:
    return tuple(f"{series}={name}" for series, name in knockouts.items())


def stacked(
    runs: NDArray[Any], names: Sequence[str], step: float = 1, knockouts: Sequence[str] = ()
) -> TimeSeries:
    """A table from runs shaped (time, series, variable). The last ones are the named knock-outs."""
    points, series, variables = runs.shape
    return TimeSeries(
        runs.swapaxes(0, 1).reshape(-1, variables),
        names,
        times=np.tile(np.round(np.arange(points) * step, 10), series),
        lengths=[points] * series,
        series=[*numbered("", series - len(knockouts)), *knockouts],
        copy=False,
    )


def true_edges(
    names: Sequence[str], source: ArrayLike, target: ArrayLike, sign: ArrayLike, **own: ArrayLike
) -> pd.DataFrame:
    """The truth, from columns of indices that broadcast against each other."""
    given = {"source": source, "target": target, "sign": np.asarray(sign, dtype=np.int64), **own}
    flat = map(np.ravel, np.broadcast_arrays(*given.values()))
    columns = dict(zip(given, flat, strict=True))
    named = {end: np.array(names)[columns[end]] for end in ("source", "target")}
    return pd.DataFrame(columns | named)


def advance(
    slope: Callable[[Floats], Floats], state: Floats, span: float, longest_step: float
) -> Floats:
    """Integrate over `span` by the classical Runge-Kutta method."""
    steps = int(np.ceil(span / longest_step))
    step = span / steps
    for _ in range(steps):
        first = slope(state)
        second = slope(state + step / 2 * first)
        third = slope(state + step / 2 * second)
        fourth = slope(state + step * third)
        state = state + step / 6 * (first + 2 * (second + third) + fourth)
    return state
