"""A column of labels, held as a number per row and the distinct words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Ints
from lagwire.reading.text import cells

# Labels repeat. Unless it is told so, pandas sizes its hash table for a new one in each row.
_FEW = 1024


@dataclass(frozen=True)
class Words:
    """Row `i` holds `levels[codes[i]]`."""

    codes: Ints
    levels: list[str]

    @classmethod
    def of(cls, column: Any) -> Words:
        """The column's cells as text, with the levels in order of first appearance."""
        raw = np.array(column, dtype=object) if isinstance(column, list) else column
        codes, kinds = pd.factorize(raw, size_hint=_FEW)
        found = list(pd.Index(kinds)) if kinds.dtype.kind in "mM" else kinds.tolist()
        if (codes < 0).any():  # A gap is coded -1, which takes the last entry.
            return cls.of(np.array([*found, ""], dtype=object)[codes])
        levels: dict[str, int] = {}
        merged = [levels.setdefault(cells.text(cell), len(levels)) for cell in found]
        return cls(
            np.array(merged, dtype=np.min_scalar_type(-len(levels) - 1))[codes], list(levels)
        )

    def take(self, rows: Any) -> Words:
        codes, kept = pd.factorize(self.codes[rows])
        return Words(codes, [self.levels[code] for code in kept])

    def tolist(self) -> list[str]:
        return [self.levels[code] for code in self.codes]


def groups(*keys: Any) -> Ints:
    """A number for each distinct combination of the keys, in order of first appearance."""
    combined: Ints = _numbered(keys[0])[0]
    for key in keys[1:]:
        codes, levels = _numbered(key)
        combined *= len(levels)
        combined += codes
        del codes  # Each of these arrays is as large as all the values of a long table.
        combined = _numbered(combined)[0]
    return combined


def _numbered(key: Any) -> Any:
    codes, levels = pd.factorize(key, size_hint=_FEW)
    return pd.factorize(codes) if codes.min(initial=0) < 0 else (codes, levels)  # NaN counts too.


def distinct(*keys: Any) -> int:
    """How many combinations of the keys occur."""
    return int(groups(*keys).max(initial=-1)) + 1


def first_rows(codes: Ints) -> Ints:
    """The row at which each number first appears, for numbers given in that order."""
    return np.searchsorted(np.maximum.accumulate(codes), np.arange(int(codes.max(initial=-1)) + 1))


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
