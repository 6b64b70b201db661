import numpy as np
import pytest

from lagwire.methods.information.dependence import _TILE, _mirror


@pytest.mark.parametrize("size", [0, 1, 5, _TILE - 1, _TILE, _TILE + 1, 2 * _TILE + 3])
@pytest.mark.parametrize("kind", [np.float64, np.int8, np.bool_])
def test_mirror_copies_the_upper_triangle_across_tile_edges(size, kind):
    matrix = np.random.default_rng(size).integers(-2, 3, (size, size)).astype(kind)
    expected = np.triu(matrix) + np.triu(matrix, 1).T
    _mirror(matrix)
    assert np.array_equal(matrix, expected)
