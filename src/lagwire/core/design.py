"""How an experiment was done, as opposed to what it measured."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats, Ints
from lagwire.errors import InputError, unknown


@dataclass(frozen=True)
class Perturbation:
    """A variable that is held throughout one series: at `level`, or with None knocked out.

    One that was knocked down or over-expressed is held `as_measured`.
    """

    series: str
    variable: str
    level: float | None = None
    as_measured: bool = False


def knocked_out(text: str, conditions: Mapping[str, str], example: str) -> list[Perturbation]:
    """What `SERIES=VARIABLE` says, given each series' condition and a variable for the advice."""
    where, equals, variable = (part.strip() for part in text.rpartition("="))
    if not equals:
        raise InputError(
            "Write each knock-out as SERIES=VARIABLE, such as "
            f"{[*conditions.values()][-1]}={example}, not {text!r}."
        )
    if not (named := [own[0] for own in conditions.items() if where in own]):
        raise unknown("series", where, dict.fromkeys([*conditions.values(), *conditions]))
    return [Perturbation(series, variable) for series in named]


@dataclass(frozen=True, eq=False)
class Design:
    """The experiment behind a `TimeSeries`. Its arrays are laid out as the values are.

    Attributes
    ----------
    conditions
        The condition that a series is a replicate of. A series that is not listed is its own.
    perturbations
        What was knocked out or set, and where.
    inputs
        Variables that the experimenter controlled. They may be sources, but are never targets.
    replicates
        How many samples each value is the mean of. None if no samples were averaged.
    spread
        The standard deviation of those samples; NaN where there is only one.
    interpolated
        Which rows were filled in between others, and are not the nearest to any measurement.
        None if all were measured.
    readings
        Rows x variables x replicates: those samples themselves, filled up with NaN. They are kept
        to be drawn. None if no samples were averaged, or too many to draw.
    """

    conditions: Mapping[str, str] = field(default_factory=dict)
    perturbations: tuple[Perturbation, ...] = ()
    inputs: tuple[str, ...] = ()
    replicates: Ints | None = None
    spread: Floats | None = None
    interpolated: Flags | None = None
    readings: Floats | None = None

    def among(self, series: Collection[str], variables: Collection[str]) -> Design:
        """Without what is said of other series and variables."""
        return replace(
            self,
            conditions={name: own for name, own in self.conditions.items() if name in series},
            perturbations=tuple(
                each
                for each in self.perturbations
                if each.series in series and each.variable in variables
            ),
            inputs=tuple(name for name in self.inputs if name in variables),
        )

    def of_rows(self, rows: Ints | Flags) -> Design:
        interpolated = None if self.interpolated is None else self.interpolated[rows]
        return replace(self._of_cells(lambda cells: cells[rows]), interpolated=interpolated)

    def of_columns(self, columns: Ints) -> Design:
        return self._of_cells(lambda cells: cells.take(columns, axis=1))

    def widened(self, count: int) -> Design:
        """With more variables, which have no spread of their own."""
        wider = ((0, 0), (0, count))
        return replace(
            self,
            replicates=None if self.replicates is None else np.pad(self.replicates, wider, "edge"),
            spread=_padded(self.spread, 1, count, 0),
            readings=_padded(self.readings, 1, count, np.nan),
        )

    def lengthened(self, count: int) -> Design:
        """With more rows, each of one measured sample."""
        return replace(
            self,
            replicates=_padded(self.replicates, 0, count, 1),
            spread=_padded(self.spread, 0, count, np.nan),
            interpolated=_padded(self.interpolated, 0, count, False),
            readings=_padded(self.readings, 0, count, np.nan),
        )

    def _of_cells(self, pick: Callable[[NDArray[Any]], NDArray[Any]]) -> Design:
        return replace(
            self,
            replicates=None if self.replicates is None else pick(self.replicates),
            spread=None if self.spread is None else pick(self.spread),
            readings=None if self.readings is None else pick(self.readings),
        )


def _padded(part: NDArray[Any] | None, axis: int, count: int, value: float) -> NDArray[Any] | None:
    if part is None:
        return None
    return np.pad(
        part, [(0, count * (own == axis)) for own in range(part.ndim)], constant_values=value
    )
