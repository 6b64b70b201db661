"""Working arrays for kernels."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_CACHE_LINE = 64


def aligned(*shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.zeros(size + _CACHE_LINE, dtype=np.uint8)
    return np.ndarray(shape, dtype, room, -room.ctypes.data % _CACHE_LINE)


class Scratch:
    """One task's arrays, by name and shape. An array holds whatever its last user left in it.

    Where freed memory goes straight back to the system, as on Dask's workers, fresh arrays for
    each target would double the time.
    """

    def __init__(self) -> None:
        self._arrays: dict[tuple[Any, ...], NDArray[Any]] = {}

    def __call__(self, name: str, *shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        if (name, shape) not in self._arrays:
            self._arrays[name, shape] = aligned(*shape, dtype=dtype)
        return self._arrays[name, shape]
