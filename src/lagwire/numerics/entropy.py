"""Entropy and mutual information of counts, in bits.

Both are sums of one term per cell, so kernels look the terms up in `count_terms` and take no
logarithm in their loops. With `q` other than 1 they are Tsallis's, which have no unit.
"""

import numpy as np

from lagwire.arrays import Floats
from lagwire.numerics.jit import inlined


def count_terms(most: int, q: float = 1.0) -> Floats:
    """The term of each count from 0 to `most`: c log2(c), or c ** q."""
    counts = np.arange(most + 1, dtype=np.float64)
    return counts * np.log2(np.maximum(counts, 1)) if q == 1 else counts**q


@inlined
def entropy(cells: float, whole: float, samples: int, q: float) -> float:
    """Entropy from the sum of the cells' terms and `whole`, the term of all the samples."""
    if samples == 0:
        return 0.0
    return (whole - cells) / samples if q == 1 else (1 - cells / whole) / (q - 1)


@inlined
def information(cells: float, rows: float, columns: float, whole: float, samples: int) -> float:
    """Shannon's mutual information from the summed terms of a table's cells and margins."""
    return max(0.0, (cells + whole - rows - columns) / samples) if samples else 0.0


@inlined
def tsallis_information(weighted_cells: float, whole: float, samples: int, q: float) -> float:
    """Tsallis's, from the sum of each cell's term times (row total x column total) ** (1 - q)."""
    return max(0.0, (weighted_cells * whole / samples**2 - 1) / (q - 1)) if samples else 0.0
