"""A column of labels, held as a number per row and the distinct words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Ints
from lagwire.reading import cells


@dataclass(frozen=True)
class Words:
    """Row `i` holds `levels[codes[i]]`."""

    codes: Ints
    levels: list[str]

    @classmethod
    def of(cls, column: Any) -> Words:
        """The column's cells as text, with the levels in order of first appearance."""
        raw = np.array(column, dtype=object) if isinstance(column, list) else column
        codes, kinds = pd.factorize(raw)
        found = list(pd.Index(kinds)) if kinds.dtype.kind in "mM" else kinds.tolist()
        if (codes < 0).any():  # A gap is coded -1, which takes the last entry.
            return cls.of(np.array([*found, ""], dtype=object)[codes])
        levels: dict[str, int] = {}
        merged = [levels.setdefault(cells.text(cell), len(levels)) for cell in found]
        return cls(np.array(merged, dtype=np.int64)[codes], list(levels))

    def take(self, rows: Any) -> Words:
        codes, kept = pd.factorize(self.codes[rows])
        return Words(codes, [self.levels[code] for code in kept])

    def tolist(self) -> list[str]:
        return [self.levels[code] for code in self.codes]


def groups(*keys: Any) -> Ints:
    """A number for each distinct combination of the keys, in order of first appearance."""
    combined: Ints = pd.factorize(keys[0], use_na_sentinel=False)[0]
    for key in keys[1:]:
        codes, levels = pd.factorize(key, use_na_sentinel=False)
        combined = pd.factorize(combined * len(levels) + codes)[0]
    return combined


def distinct(*keys: Any) -> int:
    """How many combinations of the keys occur."""
    return int(groups(*keys).max(initial=-1)) + 1


def first_rows(codes: Ints) -> Ints:
    """The row at which each number first appears, for numbers given in that order."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def occurrence(codes: Ints) -> Ints:
    """For each row, how many earlier rows have its number."""
    return np.asarray(pd.Series(codes).groupby(codes).cumcount(), dtype=np.int64)


def joined(parts: Sequence[Words]) -> Words:
    """One label for each combination of the parts, such as `wt glucose`."""
    codes = groups(*(part.codes for part in parts))
    names = [
        " ".join(filter(None, (part.levels[part.codes[row]] for part in parts)))
        for row in first_rows(codes)
    ]
    return Words(codes, unique_names(names, "unlabelled"))


def unique_names(names: Sequence[str], blank: str) -> list[str]:
    """The names, with `_2`, `_3`, ... after those that repeat, and `blank` for empty ones."""
    taken, uses, result = set(names), dict[str, int](), []
    for given in names:
        stem = name = given or blank
        if stem in uses or (not given and stem in taken):
            while name in taken:
                uses[stem] = uses.get(stem, 1) + 1
                name = f"{stem}_{uses[stem]}"
        uses.setdefault(stem, 1)
        taken.add(name)
        result.append(name)
    return result
