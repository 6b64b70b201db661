"""Measurements of named variables over one or more series of time points."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core import outliers
from lagwire.core.design import Design, knocked_out
from lagwire.core.validation import check_design, check_numbers, frozen, names_of
from lagwire.errors import InputError, counted, listing, unknown

# Times as people type them (0.33, 0.67, 1.0) still count as evenly spaced.
STEP_TOLERANCE = 0.05


class Layout(dict[str, Any]):
    """How a file was understood. The properties are the keys that other modules rely on."""

    @property
    def read_options(self) -> dict[str, Any] | None:
        """The options given to `read`; None for data that did not pass through it."""
        return self.get("read_options")

    @property
    def is_logged(self) -> bool:
        """Whether lagwire took logarithms."""
        return bool(self.prepare_options.get("log") or self.get("normalised"))

    @property
    def prepare_options(self) -> dict[str, Any]:
        return dict(self.get("prepare_options", {}))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class TimeSeries:
    """One or more series, stacked in time order. `lagwire.read` builds one from anything.

    Parameters
    ----------
    values
        Time points in rows, variables in columns, NaN where missing.
    variables
        The columns' names; `X1`, `X2`, ... by default.
    times
        One time per row, rising within each series; 0, 1, 2, ... by default.
    lengths
        The number of rows in each series; one series by default.
    series
        The series' names; `1`, `2`, ... by default.
    design
        The experiment: its conditions, replicates, perturbations and inputs.
    display_names
        What figures and the report call a variable, where that is not its name.
    time_unit
        The unit of the times, where known.
    source
        The file that the data came from. Of several files or sheets, a list in words.
    origins
        What `source` lists, one by one and without sheets: paths, or such as `the DataFrame`.
    layout
        How the file was understood, in values that JSON can hold.
    notes
        What the user should know about the reading.
    copy
        False takes `values` over without copying, and makes that array read-only.
    """

    values: Floats
    variables: tuple[str, ...]
    times: Floats
    lengths: tuple[int, ...]
    series: tuple[str, ...]
    design: Design
    display_names: dict[str, str]
    time_unit: str | None
    source: str | None
    origins: tuple[str, ...]
    layout: Layout
    notes: tuple[str, ...]

    def __init__(
        self,
        values: ArrayLike,
        variables: Iterable[str] | None = None,
        *,
        times: ArrayLike | None = None,
        lengths: Iterable[int] | None = None,
        series: Iterable[str] | None = None,
        design: Design | None = None,
        display_names: Mapping[str, str] | None = None,
        time_unit: str | None = None,
        source: str | None = None,
        origins: Iterable[str] = (),
        layout: Mapping[str, Any] | None = None,
        notes: Iterable[str] = (),
        copy: bool = True,
    ) -> None:
        if isinstance(values, pd.DataFrame):
            raise InputError("Use lagwire.read(frame), which finds a DataFrame's names and times.")
        table = frozen(values, copy=copy)
        if table.ndim != 2 or 0 in table.shape:
            raise InputError(
                f"The values have shape {table.shape}. "
                "Give time points in rows and variables in columns, at least one of each."
            )
        sizes = (len(table),) if lengths is None else tuple(int(size) for size in lengths)
        if sum(sizes) != len(table) or min(sizes) < 1:
            raise InputError(
                f"Series of {listing(sizes)} rows do not divide the {len(table)} rows of the data. "
                "Give lengths above 0 that add up to the number of rows."
            )
        if times is None:
            times = np.concatenate([np.arange(size) for size in sizes])
        self.__dict__.update(
            values=table,
            variables=names_of(variables, table.shape[1], "variables", prefix="X"),
            times=frozen(times, copy=True),
            lengths=sizes,
            series=names_of(series, len(sizes), "series", prefix=""),
            design=design or Design(),
            time_unit=time_unit,
            source=source,
            origins=tuple(origins),
            layout=Layout(layout or {}),
            notes=tuple(notes),
        )
        known = set(self.variables) if display_names else ()
        self.__dict__["display_names"] = {
            name: own
            for name, own in (display_names or {}).items()
            if name in known and own not in ("", name)
        }
        check_numbers(self)
        check_design(self)

    def place(self, row: int) -> str:
        """A row in words."""
        return f"time {self.times[row]:g} of series {self.series[self.series_of_row[row]]}"

    @cached_property
    def series_of_row(self) -> Ints:
        """For each row, the number of its series, from 0."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def position_of_row(self) -> Ints:
        """For each row, how many rows of its series come before it."""
        return np.concatenate([np.arange(length) for length in self.lengths])

    @cached_property
    def since_start(self) -> Floats:
        """For each row, the time since its series began."""
        return np.asarray(
            self.times - self.times[np.arange(len(self.times)) - self.position_of_row]
        )

    def pairs(self, lag: int = 1) -> tuple[Ints, Ints]:
        """The earlier and the later row of every pair `lag` rows apart within one series."""
        later = np.flatnonzero(self.position_of_row >= lag)
        return later - lag, later

    @property
    def conditions(self) -> tuple[str, ...]:
        """Each series' condition, which its replicates share."""
        return tuple(self.design.conditions.get(name, name) for name in self.series)

    @property
    def is_steady(self) -> Flags:
        """For each row, whether it is a sample outside any course: a series of one point."""
        return np.repeat(np.equal(self.lengths, 1), self.lengths)

    @cached_property
    def is_input(self) -> Flags:
        """For each variable, whether the experimenter controlled it."""
        return np.isin(np.arange(len(self.variables)), self.columns(self.design.inputs))

    @cached_property
    def held(self) -> Flags:
        """Rows x variables: where a variable was knocked out or set, and so follows no rule."""
        held = np.zeros(self.values.shape, dtype=np.bool_)
        for each in self.design.perturbations:
            held[self.rows_of(each.series), self._columns[each.variable]] = True
        return held

    def rows_of(self, series: str) -> slice:
        number = self.series.index(series)
        return slice(start := sum(self.lengths[:number]), start + self.lengths[number])

    def with_design(
        self, *, knockouts: Iterable[str] = (), inputs: Iterable[str] = ()
    ) -> TimeSeries:
        """Add inputs, and knock-outs written `SERIES=VARIABLE`. A condition covers its series."""
        conditions = dict(zip(self.series, self.conditions, strict=True))
        added = [
            each for text in knockouts for each in knocked_out(text, conditions, self.variables[0])
        ]
        design = replace(
            self.design,
            perturbations=tuple(dict.fromkeys([*self.design.perturbations, *added])),
            inputs=tuple(dict.fromkeys([*self.design.inputs, *inputs])),
        )
        return self.replace(design=design)

    @cached_property
    def steps(self) -> Floats:
        """The time between the rows of each of `pairs(1)`."""
        earlier, later = self.pairs(1)
        return self.times[later] - self.times[earlier]

    @cached_property
    def step(self) -> float:
        """The median time between neighbouring rows."""
        return float(f"{np.median(self.steps):.12g}") if len(self.steps) else 1.0

    @property
    def is_even(self) -> bool:
        """Whether all time steps are the same."""
        return bool(np.allclose(self.steps, self.step, rtol=STEP_TOLERANCE, atol=0))

    @cached_property
    def is_binary(self) -> bool:
        """Whether every value that is present is 0 or 1."""
        return bool(((self.values == 0) | (self.values == 1) | np.isnan(self.values)).all())

    @cached_property
    def constant(self) -> Flags:
        """For each variable, whether it shows fewer than two different values."""
        varies: Flags = np.fmax.reduce(self.values) > np.fmin.reduce(self.values)
        return ~varies

    @cached_property
    def wild(self) -> Flags:
        """Rows x variables: values too far from the rest to be measurements of the same thing."""
        return outliers.wild_values(self)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.variables)}

    @cached_property
    def labels(self) -> dict[str, str]:
        """What to call each variable. Where display names coincide, its name is added."""
        shown = {name: self.display_names.get(name, name) for name in self.variables}
        uses = Counter(shown.values())
        return {
            n: own if uses[own] == 1 or own == n else f"{own} ({n})" for n, own in shown.items()
        }

    def columns(self, names: Iterable[str]) -> Ints:
        """The column of each named variable."""
        try:
            return np.array([self._columns[name] for name in names], dtype=np.int64)
        except KeyError as error:
            raise unknown("variable", str(error.args[0]), self.variables) from None

    def replace(self, **changes: Any) -> TimeSeries:
        """A copy with some of the constructor's arguments changed.

        Unless a `design` is given, the copy keeps as much of this one as still applies.
        """
        current = {field.name: getattr(self, field.name) for field in fields(self)}
        if "source" in changes:
            del current["origins"]
        if "design" in changes or {"values", "variables", "series"}.isdisjoint(changes):
            return TimeSeries(**{**current, "copy": "values" in changes, **changes})
        changed = self.replace(**changes, design=None)
        design = self.design.among(changed.series, changed._columns)
        if "values" in changes:
            design = replace(design, spread=None, readings=None)
        if changed.values.shape != self.values.shape:
            design = replace(design, replicates=None, interpolated=None)
        return changed.replace(design=design)

    def select(self, variables: Sequence[str]) -> TimeSeries:
        """Only the named variables, in the order given."""
        columns = self.columns(variables)
        return self.replace(
            values=self.values.take(columns, axis=1),
            variables=variables,
            design=self.design.of_columns(columns).among(self.series, set(variables)),
            copy=False,
        )

    def with_columns(self, names: Sequence[str], values: ArrayLike) -> TimeSeries:
        """With more variables, which have no spread of their own."""
        design = self.design.widened(len(names))
        values = np.hstack([self.values, np.broadcast_to(values, (len(self.values), len(names)))])
        return self.replace(values=values, variables=[*self.variables, *names], design=design)

    def timeline(self) -> TimeSeries:
        """The rows with one variable only: all that a task needs in order to pair them."""
        return self.select(self.variables[:1])

    def subset(self, rows: Flags) -> TimeSeries:
        """Only the flagged rows, without the series that lose all of theirs."""
        lengths = np.bincount(self.series_of_row[rows], minlength=len(self.series))
        series = [name for name, length in zip(self.series, lengths, strict=True) if length]
        return self.replace(
            values=self.values[rows],
            times=self.times[rows],
            lengths=lengths[lengths > 0],
            series=series,
            design=self.design.of_rows(rows).among(series, self._columns),
            copy=False,
        )

    def with_skipped_rows(self) -> TimeSeries:
        """Put rows of missing values where an otherwise even grid of times skips a point."""
        spans = np.maximum(np.rint(self.steps / self.step), 1).astype(np.int64)
        on_grid = np.allclose(self.steps / self.step, spans, rtol=0, atol=STEP_TOLERANCE)
        if self.is_even or not on_grid or np.mean(spans == 1) < 0.7 or spans.mean() > 2:
            return self
        advance = np.ones(len(self.values), dtype=np.int64)
        advance[self.pairs(1)[1]] = spans
        rows = np.cumsum(advance) - 1
        values = np.full((rows[-1] + 1, len(self.variables)), np.nan)
        values[rows] = self.values
        return self.replace(
            values=values,
            times=np.interp(np.arange(len(values)), rows, self.times),
            lengths=np.bincount(self.series_of_row, weights=advance),
            design=self.design.of_rows(np.repeat(np.arange(len(rows)), advance)),
            copy=False,
        )

    def to_frame(self) -> pd.DataFrame:
        """The values, indexed by series and time."""
        labels = [np.repeat(self.series, self.lengths), self.times]
        index = pd.MultiIndex.from_arrays(labels, names=["series", "time"])
        return pd.DataFrame(self.values, index=index, columns=list(self.variables))

    def __eq__(self, other: object) -> bool:
        """Series are equal if their names and numbers are, wherever they came from."""
        return (
            isinstance(other, TimeSeries)
            and (self.variables, self.lengths) == (other.variables, other.lengths)
            and np.array_equal(self.times, other.times)
            and np.array_equal(self.values, other.values, equal_nan=True)
        )

    def __repr__(self) -> str:
        return (
            f"<TimeSeries: {counted(len(self.variables), 'variable')}, "
            f"{counted(len(self.values), 'time point')} in {len(self.lengths):,} series>"
        )
