"""Short names for array types."""

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Singles = NDArray[np.float32]
type Ints = NDArray[np.int64]
type Flags = NDArray[np.bool_]
type Bytes = NDArray[np.uint8]
type Words = NDArray[np.uint64]
