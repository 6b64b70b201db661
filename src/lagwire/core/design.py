"""How an experiment was done, as opposed to what it measured."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Perturbation:
    """A variable that is held throughout one series: at `level`, or with None knocked out.

    One that was knocked down or over-expressed is held `as_measured`.
    """

    series: str
    variable: str
    level: float | None = None
    as_measured: bool = False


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
    """

    conditions: Mapping[str, str] = field(default_factory=dict)
    perturbations: tuple[Perturbation, ...] = ()
    inputs: tuple[str, ...] = ()
    replicates: Ints | None = None
    spread: Floats | None = None
    interpolated: Flags | None = None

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

    def _of_cells(self, pick: Callable[[NDArray[Any]], NDArray[Any]]) -> Design:
        return replace(
            self,
            replicates=None if self.replicates is None else pick(self.replicates),
            spread=None if self.spread is None else pick(self.spread),
        )
