"""What one regulator adds: its target fitted with it and without. The report shows the same."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.edge_kinds import has_basis
from lagwire.errors import counted
from lagwire.figures.marks import box_marks, findings
from lagwire.figures.relaxation import MEMORIES, fitted
from lagwire.numerics.correlation import standardise
from lagwire.regulons import activities, regulons

MOST_REGULATORS = 12
# The rows of longer data are left out, as no plot could show them.
MOST_ROWS = 2_000
# Where a caption names the source, which the reader of it fills in.
SOURCE = "{source}"
_LITTLE = 0.02


class Fit(NamedTuple):
    course: Floats  # NaN where the target was held, or not yet seen
    explained: float  # the share of the target's variance


class Evidence(NamedTuple):
    # The activity of the source's other targets, where that stands for the source.
    activity: Floats | None = None
    # With the source, and without. None for 0/1 data, a loop, or too few values.
    fits: tuple[Fit, Fit] | None = None
    caption: str = ""


class _Cause(NamedTuple):
    source: str
    steps: int


def estimated_sources(network: Network) -> set[str]:
    """Those whose edges may rest on their activity: the known regulators, and the unmeasured."""
    edges, marks = network.selected, box_marks(network.data)
    unmeasured = (name for name, mark in marks.items() if mark == "unmeasured")
    return {*edges["source"][has_basis(edges, "known")], *unmeasured}


class Refits:
    """The evidence for any edge, over `data`: the network's own, or its first rows.

    A target is fitted on its other selected regulators too, and gets as many unrecorded pushes as
    the method found. Its edges share those fits that are the same.
    """

    def __init__(self, network: Network, data: TimeSeries) -> None:
        self._data = data
        self._starts = np.flatnonzero(data.position_of_row == 0)
        self._kept = MEMORIES[:, None] ** (np.diff(data.times, prepend=0).clip(0) / data.step)
        selected = findings(network).query("selected")
        self._selected: dict[str, list[_Cause]] = defaultdict(list)
        for source, target, lag in selected[["source", "target", "lag"]].to_numpy().tolist():
            self._selected[target].append(self._cause(source, lag))
        learnt = pd.DataFrame(network.details.get("targets"), columns=["target", "hidden_inputs"])
        counts = learnt["hidden_inputs"].astype(float).fillna(0).round().astype(int)
        self._pushes = dict(zip(learnt["target"], counts.tolist(), strict=True))
        self._shares: dict[str, dict[str, float]] = defaultdict(dict)
        if estimated := estimated_sources(network):
            for source, target, share in regulons(network).to_numpy().tolist():
                if source in estimated:
                    self._shares[source][target] = share
            self._activities = activities(network).reindex(data.timeline().to_frame().index)
        self._activity, self._fit = cache(self._find_activity), cache(self._find_fit)
        self._standard, self._drive = cache(self._find_standard), cache(self._find_drive)
        self._rows = cache(self._find_rows)

    def of(self, source: str, target: str, lag: float) -> Evidence:
        activity = self._activity(source, target)
        if self._data.is_binary or source == target or not self._is_known(source, target):
            return Evidence(activity)
        others = [own for own in self._selected[target] if own.source not in (source, target)]
        others = [own for own in others[:MOST_REGULATORS] if self._is_known(own.source, target)]
        full = self._fit(target, frozenset([self._cause(source, lag), *others]))
        if not (full and (reduced := self._fit(target, frozenset(others)))):
            return Evidence(activity)
        pushes = self._pushes.get(target, 0)
        causes = [SOURCE]
        causes += [counted(len(others), "other regulator")] * bool(others)
        causes += [counted(pushes, "unrecorded input")] * bool(pushes)
        caption = (
            f"The fit is linear in {' and '.join(causes).replace(' and', ',', len(causes) > 2)}, "
            "and runs on from each first point. It is a simpler refit of the model, scored on all "
            "the data that it was fitted to."
        )
        if full.explained - reduced.explained < _LITTLE:
            caption += f" In this refit, {SOURCE} adds little."
        return Evidence(activity, (full, reduced), caption)

    def _cause(self, source: str, lag: float) -> _Cause:
        return _Cause(source, max(int(lag / self._data.step + 0.5), 1) if lag > 0 else 0)

    def _is_known(self, source: str, target: str) -> bool:
        is_measured = not np.isnan(self._standard(source)).all()
        return is_measured or self._activity(source, target) is not None

    def _find_standard(self, name: str) -> Floats:
        return _standardised(self._data.values[:, self._data.columns([name])[0]])

    def _find_activity(self, source: str, target: str) -> Floats | None:
        """The activity, if it goes better with the target than the source's own level does."""
        if source not in self._shares or abs(share := self._shares[source].get(target, 0)) > 0.999:
            return None
        wanted, whole = self._standard(target), self._activities[source].to_numpy()
        # A target must not be explained by itself, so its share is taken out.
        activity = np.where(np.isnan(wanted), whole, (whole - share * wanted) / (1 - abs(share)))
        own, borrowed = (
            -1 if np.isnan(course).all() else abs(np.nansum(course * wanted))
            for course in (self._standard(source), _standardised(activity))
        )
        return activity if borrowed > own else None

    def _find_drive(self, cause: _Cause, activity_for: str | None) -> Floats:
        """A source as its target feels it: delayed, and with gaps bridged by the last value."""
        activity = None if activity_for is None else self._activity(cause.source, activity_for)
        course = self._standard(cause.source) if activity is None else _standardised(activity)
        rows, position = np.arange(len(course)), self._data.position_of_row
        delayed = course[rows - np.minimum(position, cause.steps)]
        last = np.maximum.accumulate(rows * (~np.isnan(delayed) | (position == 0)))
        return np.nan_to_num(delayed[last])

    def _find_rows(self, column: int) -> tuple[Ints, Flags]:
        """The stretches to fit, and the rows to score. A held target is not fitted."""
        data = self._data
        scored = ~np.isnan(data.values[:, column]) & ~data.held[:, column]
        seen = np.flatnonzero(scored)
        series, firsts = np.unique(data.series_of_row[seen], return_index=True)
        starts, lengths = seen[firsts], np.array(data.lengths)[series]
        stops = self._starts[series] + lengths
        # A course starts at its first value, and one that is seen only at its end says nothing.
        scored[starts[lengths > 1]] = False
        return np.column_stack([starts, stops])[(stops - starts > 1) | (lengths == 1)], scored

    def _find_fit(self, target: str, causes: frozenset[_Cause]) -> Fit | None:
        column, pushes = int(self._data.columns([target])[0]), self._pushes.get(target, 0)
        (stretches, scored), values = self._rows(column), self._standard(target)
        count = int(scored.sum())
        if count <= len(causes) + 2 * pushes + 2 or not np.ptp(values[scored]):
            return None
        drives = [
            self._drive(own, target if own.source in self._shares else None)
            for own in sorted(causes)
        ]
        table = np.array([np.ones(len(values)), *drives])
        course, missed = fitted(values, table, self._kept, stretches, scored, pushes)
        read, standard = self._data.values[scored, column], values[scored]
        course = read[0] + (course - standard[0]) * (np.ptp(read) / np.ptp(standard))
        return Fit(course, 1 - missed / (count * float(values[scored].var())))


def _standardised(values: Floats) -> Floats:
    return np.asarray(standardise(values[:, None])[0])
