"""exp and log in plain arithmetic. Unlike the C library's, loops over these vectorise."""

import numpy as np

from lagwire.numerics.jit import vector_kernel

_LN2 = 0.6931471805599453
_MANTISSA_BITS = 52
_BITS_OF_SQRT_HALF = 0x3FE6A09E667F3BCD


@vector_kernel
def exp(x: float) -> float:
    """e**x for x up to 700, to a relative 1e-8. It is 0 below -700."""
    held = max(x, -700.0)
    twos = np.floor(held / _LN2 + 0.5)
    r = held - twos * _LN2
    tail = 1 / 24 + r * (1 / 120 + r * (1 / 720 + r / 5040))
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * tail)))
    scale = np.int64((np.int64(twos) + 1023) << _MANTISSA_BITS).view(np.float64)
    return series * scale if x > -700.0 else 0.0


@vector_kernel
def log(x: float) -> float:
    """The natural logarithm of a positive, finite x, to 1e-9."""
    bits = np.float64(x).view(np.int64)
    twos = (bits - _BITS_OF_SQRT_HALF) >> _MANTISSA_BITS
    near_one = np.int64(bits - (twos << _MANTISSA_BITS)).view(np.float64)
    s = (near_one - 1) / (near_one + 1)
    z = s * s
    series = 2 * s * (1 + z * (1 / 3 + z * (1 / 5 + z * (1 / 7 + z / 9))))
    return twos * _LN2 + series
