import numpy as np
import pytest

from lagwire.numerics.bits import pack, popcount


@pytest.mark.parametrize("length", [1, 7, 63, 64, 65, 127, 128, 129])
def test_each_flag_has_its_bit_and_is_counted(length):
    flags = np.random.default_rng(length).random((length, 3)).T < [[0.1], [0.5], [1]]
    for row, words in zip(flags, pack(flags), strict=True):
        number = sum(int(word) << 64 * place for place, word in enumerate(words))
        assert number == sum(1 << int(place) for place in np.flatnonzero(row))
        assert sum(map(popcount, words)) == row.sum()
