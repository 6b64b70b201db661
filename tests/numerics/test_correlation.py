import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from lagwire.numerics.correlation import correlations, standardise
from tests.methods.information import plain_information as plain


@given(plain.tables(5))
def test_correlations_use_the_samples_that_both_have(values):
    rows, present = standardise(values), np.isfinite(values).astype(int)
    expected = pd.DataFrame(values).corr().fillna(0).to_numpy()
    for targets in (slice(None), slice(0, None, 2)):
        found, samples = correlations(rows, rows[targets])
        assert found == pytest.approx(expected[targets], abs=1e-8)
        assert np.array_equal(samples, (present.T @ present)[targets])


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_is_irrelevant(unit):
    values = np.random.default_rng(0).normal(size=(20, 2))
    assert standardise(values * unit) == pytest.approx(standardise(values))
