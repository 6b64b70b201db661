import numpy as np
import pytest

from lagwire.logic.binarise import binarise, kmeans_thresholds


def spread(column, threshold):
    sides = column[column <= threshold], column[column > threshold]
    return sum(((side - side.mean()) ** 2).sum() for side in sides)


@pytest.mark.parametrize("rows", [4, 9, 64, 200])
def test_no_other_cut_gives_tighter_clusters(rows):
    random = np.random.default_rng(rows)
    values = random.lognormal(size=(rows, 12)).round(1)
    values[2:][random.random((rows - 2, 12)) < 0.2] = np.nan
    values[:2] = [[0.0], [2.0]]
    for column, threshold in zip(values.T, kmeans_thresholds(values), strict=True):
        seen = column[~np.isnan(column)]
        best = min(spread(seen, cut) for cut in np.unique(seen)[:-1])
        assert spread(seen, threshold) == pytest.approx(best)


def test_zeros_and_ones_pass_through():
    values = np.array([[0, 0, 1, np.nan], [1, 0, 1, np.nan], [np.nan, 0, np.nan, np.nan]])
    thresholds = kmeans_thresholds(values)
    assert thresholds.tolist() == [0.5] * 4
    np.testing.assert_array_equal(binarise(values, thresholds), values)


def test_a_constant_is_on_if_above_zero():
    values = np.tile([7.5, 0.1, -2.0], (3, 1))
    assert binarise(values, kmeans_thresholds(values))[0].tolist() == [1, 1, 0]


@pytest.mark.parametrize(("offset", "unit"), [(1e12, 1), (0, 1e200), (0, 1e-200), (1, 2**-52)])
def test_offset_and_unit_do_not_matter(offset, unit):
    values = offset + unit * np.array([[1.0], [2], [1], [2], [2]])
    assert binarise(values, kmeans_thresholds(values)).ravel().tolist() == [0, 1, 0, 1, 1]
