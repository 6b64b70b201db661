import numpy as np
import pytest
from hypothesis import given
from scipy.special import digamma

from lagwire.methods.information.neighbours import neighbour_information, untied
from lagwire.numerics.correlation import standardise
from tests.methods.information import plain_information as plain


def plain_bits(x, y):
    x, y = np.array([x, y])[:, np.isfinite(x + y)]
    if len(x) < 4:
        return 0
    gaps = [abs(axis[:, None] - axis) for axis in (x, y)]
    nearest = np.argsort(np.maximum(*gaps), axis=1)[:, 1:4]
    reaches = [np.take_along_axis(gap, nearest, axis=1).max(axis=1) for gap in gaps]
    within = [
        (gap <= reach[:, None]).sum(axis=1) - 1 for gap, reach in zip(gaps, reaches, strict=True)
    ]
    return (digamma(3) - 1 / 3 + digamma(len(x)) - digamma(within).sum(axis=0).mean()) / np.log(2)


@given(plain.tables(4))
def test_estimates_equal_the_plain_ones(values):
    rows = standardise(values) + 1e-4 * np.random.default_rng(0).random(values.T.shape)
    expected = [[plain_bits(source, target) for source in rows[2:]] for target in rows[:2]]
    assert neighbour_information(rows[2:], rows[:2]) == pytest.approx(np.array(expected), abs=1e-9)


def test_ties_neither_make_nor_hide_information():
    coin, other = np.random.default_rng(0).integers(2, size=(2, 2000)).astype(float)
    rows = untied(standardise(np.column_stack([coin, coin, other])), seed=0)
    assert neighbour_information(rows[1:], rows[:1])[0] == pytest.approx([1, 0], abs=0.08)


def test_estimates_equal_parmigenes(rscript, tmp_path):
    values = np.random.default_rng(0).normal(size=(90, 5)).cumsum(axis=1)
    np.savetxt(tmp_path / "x", values.T)
    code = f"cat(sprintf('%.15g', knnmi.all(as.matrix(read.table('{tmp_path / 'x'}')), noise=0)))"
    theirs = np.array(rscript("parmigene", code).split(), dtype=float).reshape(5, 5)
    ours = neighbour_information(standardise(values), standardise(values)) * np.log(2)
    assert np.triu(ours, 1) == pytest.approx(np.triu(theirs, 1), abs=1e-9)
