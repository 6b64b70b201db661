"""Flags packed 64 to a word, and the count of a word's set bits."""

import numpy as np

from lagwire.arrays import Flags, Words
from lagwire.numerics.jit import kernel

_PAIRS = np.uint64(0x5555555555555555)
_NIBBLES = np.uint64(0x3333333333333333)
_BYTES = np.uint64(0x0F0F0F0F0F0F0F0F)
_EVERY_BYTE = np.uint64(0x0101010101010101)


def pack(flags: Flags) -> Words:
    """Pack the last axis: flag i becomes bit i % 64 of word i // 64. Spare bits are 0."""
    length = flags.shape[-1]
    packed = np.zeros((*flags.shape[:-1], -(-length // 64) * 8), dtype=np.uint8)
    packed[..., : -(-length // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view("<u8").astype(np.uint64, copy=False)


@kernel
def popcount(word: np.uint64) -> np.int64:
    """The set bits of a word. The compiler turns this form into the processor's instruction."""
    word = word - ((word >> np.uint64(1)) & _PAIRS)
    word = (word & _NIBBLES) + ((word >> np.uint64(2)) & _NIBBLES)
    word = (word + (word >> np.uint64(4))) & _BYTES
    # The ufunc wraps around in silence when the JIT is off, where `*` would warn.
    return np.int64(np.multiply(word, _EVERY_BYTE) >> np.uint64(56))
