"""Long arrays of numbers as short text, from which every bit comes back."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_DECIMALS = 12


def packed(numbers: NDArray[Any]) -> dict[str, Any]:
    """A flat array, in values that JSON can hold."""
    decimals = _decimals(numbers) if numbers.dtype == np.float64 else 0
    stored = np.ascontiguousarray(_shifted(numbers, decimals) if decimals else numbers)
    # All first bytes, then all second bytes and so on, since those resemble one another.
    planes = stored.view(np.uint8).reshape(len(stored), -1).T.tobytes()
    text = base64.b64encode(zlib.compress(planes, 4)).decode()
    return {"dtype": stored.dtype.str, "decimals": decimals, "zlib": text}


def unpacked(parts: dict[str, Any]) -> NDArray[Any]:
    kind = np.dtype(parts["dtype"])
    planes = np.frombuffer(zlib.decompress(base64.b64decode(parts["zlib"])), np.uint8)
    stored = planes.reshape(kind.itemsize, -1).T.copy().view(kind).ravel()
    return np.asarray(stored / 10.0 ** parts["decimals"]) if parts["decimals"] else stored


def _decimals(numbers: NDArray[Any]) -> int:
    """The shift that makes rounded numbers whole, which then compress well; 0 if none does."""
    return next(
        (
            count
            for count in range(_MOST_DECIMALS + 1)
            # The first few rule out most counts at little cost.
            if all(
                (_shifted(part, count) / 10.0**count).tobytes() == part.tobytes()
                for part in (numbers[:100], numbers)
            )
        ),
        0,
    )


def _shifted(numbers: NDArray[Any], decimals: int) -> NDArray[Any]:
    with np.errstate(over="ignore"):
        return np.asarray(np.rint(numbers * 10.0**decimals))
