"""Truth tables on given regulators: what the data show of them, and how to write them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.minimise import from_table
from lagwire.core.rules import And, Not, Or, Rule
from lagwire.core.series import TimeSeries
from lagwire.logic.binarise import kmeans_thresholds
from lagwire.methods.posterior.gibbs import EMPTY
from lagwire.methods.posterior.knowledge import Knowledge

_FOLDS = 5
_VALUES_AT_ONCE, _MOST_TARGETS_AT_ONCE = 2**21, 256


@dataclass(frozen=True)
class Regulators:
    """A row per variable. `EMPTY` sources fill up a row."""

    sources: Ints
    lags: Ints
    signs: Ints

    @property
    def numbers(self) -> Ints:
        numbers: Ints = (self.sources != EMPTY).sum(axis=1)
        return numbers


@dataclass(frozen=True)
class Steps:
    """The binarised data. `on`, `seen` and `ruled` have a row per variable."""

    data: TimeSeries
    thresholds: Floats
    on: Flags
    seen: Flags
    ruled: Flags  # whether the step into that row shows the variable's rule
    fold_of_row: Ints

    @classmethod
    def of(cls, data: TimeSeries, knowledge: Knowledge) -> Steps:
        thresholds = kmeans_thresholds(data.values)
        on, seen = (data.values > thresholds).T.copy(), ~np.isnan(data.values).T.copy()
        ruled = seen & np.roll(seen, 1, axis=1) & (data.position_of_row > 0)
        ruled &= ~knowledge.knocked_out[data.series_of_row].T
        # Whole series are held out, or blocks if only one series has any steps.
        stepping = np.cumsum(np.array(data.lengths) > 1)
        if stepping[-1] > 1:
            folds = (stepping[data.series_of_row] - 1) % min(stepping[-1], _FOLDS)
        else:
            folds = data.position_of_row * _FOLDS // max(data.lengths)
        return cls(data, thresholds, on, seen, ruled, folds)

    @property
    def folds(self) -> int:
        return int(self.fold_of_row.max()) + 1

    def counted(self, regulators: Regulators) -> Iterator[tuple[Ints, int, Ints]]:
        """Groups of targets with equally many inputs: the targets, that number, and the counts.

        The counts' axes are the fold, the target, the input pattern, the previous value and the
        next. A target without regulators has one pattern.
        """
        numbers = regulators.numbers
        size = int(np.clip(_VALUES_AT_ONCE // len(self.fold_of_row), 1, _MOST_TARGETS_AT_ONCE))
        for inputs in np.unique(numbers).tolist():
            alike = np.flatnonzero(numbers == inputs)
            for targets in np.split(alike, range(size, len(alike), size)):
                yield targets, inputs, self._count(regulators, targets, inputs)

    def _count(self, regulators: Regulators, targets: Ints, inputs: int) -> Ints:
        on, usable = self.on[targets], self.ruled[targets]
        codes = self.fold_of_row * len(targets) + np.arange(len(targets))[:, None]
        for slot in reversed(range(inputs)):
            lags = regulators.lags[targets, slot, None]
            earlier = regulators.sources[targets, slot, None], np.arange(on.shape[1]) - lags
            usable &= self.seen[earlier] & (self.data.position_of_row >= lags)
            codes = 2 * codes + self.on[earlier]
        codes = 4 * codes + 2 * np.roll(on, 1, axis=1) + on
        shape = self.folds, len(targets), 2**inputs, 2, 2
        return np.bincount(codes[usable], minlength=int(np.prod(shape))).reshape(shape)


def resting_tables(counts: Ints, on: Flags, is_constant: Flags, is_input: Flags) -> Flags:
    """For targets without regulators, the next value by the previous one.

    They hold their value, unless a constant makes clearly fewer errors. `counts` ends with the
    axes target, previous and next; `on` says which value a constant variable has.
    """
    offs, ons = np.moveaxis(counts.sum(axis=-2), -1, 0)
    changes = counts[..., 0, 1] + counts[..., 1, 0]
    settles = ~is_input & (offs != ons) & (np.minimum(offs, ons) <= 0.6 * changes)
    value = np.where(is_constant, on, ons > offs)
    return np.where((settles | is_constant)[..., None], value[..., None], [False, True])


def written(names: Sequence[str], table: NDArray[np.int8] | Flags) -> Rule:
    """`minimise.from_table`, worked out once for each table that many variables share."""
    return _renamed(_numbered(len(names), table.astype(np.int8).tobytes()), names)


@lru_cache(maxsize=2**14)
def _numbered(inputs: int, table: bytes) -> Rule:
    return from_table([str(place) for place in range(inputs)], np.frombuffer(table, dtype=np.int8))


def _renamed(rule: Rule, names: Sequence[str]) -> Rule:
    match rule:
        case bool():
            return rule
        case str():
            return names[int(rule)]
        case Not(operand):
            return Not(_renamed(operand, names))
        case And(operands) | Or(operands):
            return type(rule)(tuple(_renamed(operand, names) for operand in operands))
