"""Truth tables on given regulators: what the data show of them, and how to write them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Flags, Ints
from lagwire.core.minimise import from_table
from lagwire.core.rules import Rule, renamed
from lagwire.core.series import TimeSeries
from lagwire.logic.states import States
from lagwire.methods.posterior.gibbs import EMPTY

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


def folds_of(data: TimeSeries) -> Ints:
    """Each row's fold. Whole series are held out, or blocks if only one series has any steps."""
    stepping = np.cumsum(np.array(data.lengths) > 1)
    if stepping[-1] > 1:
        return (stepping[data.series_of_row] - 1) % min(stepping[-1], _FOLDS)
    return data.position_of_row * _FOLDS // max(data.lengths)


def pattern_counts(states: States, regulators: Regulators) -> Iterator[tuple[Ints, int, Ints]]:
    """Groups of targets with equally many inputs: the targets, that number, and the counts.

    The counts' axes are the fold, the target, the input pattern, the previous value and the
    next. A target without regulators has one pattern.
    """
    numbers, folds = regulators.numbers, folds_of(states.data)
    earlier, later = states.data.pairs(1)
    size = int(np.clip(_VALUES_AT_ONCE // len(folds), 1, _MOST_TARGETS_AT_ONCE))
    for inputs in np.unique(numbers).tolist():
        alike = np.flatnonzero(numbers == inputs)
        for targets in np.split(alike, range(size, len(alike), size)):
            on, seen = states.on[targets], states.seen[targets]
            usable = (seen & states.ruled[targets])[:, later] & seen[:, earlier]
            codes = folds[later] * len(targets) + np.arange(len(targets))[:, None]
            for slot in reversed(range(inputs)):
                lags = regulators.lags[targets, slot, None]
                source = regulators.sources[targets, slot, None], later - lags
                usable &= states.seen[source] & (states.data.position_of_row[later] >= lags)
                codes = 2 * codes + states.on[source]
            codes = 4 * codes + 2 * on[:, earlier] + on[:, later]
            shape = int(folds.max()) + 1, len(targets), 2**inputs, 2, 2
            counts = np.bincount(codes[usable], minlength=int(np.prod(shape)))
            yield targets, inputs, counts.reshape(shape)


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
    rule = _numbered(len(names), table.astype(np.int8).tobytes())
    return renamed(rule, lambda place: names[int(place)])


@lru_cache(maxsize=2**14)
def _numbered(inputs: int, table: bytes) -> Rule:
    return from_table([str(place) for place in range(inputs)], np.frombuffer(table, dtype=np.int8))
