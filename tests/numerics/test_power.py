import numpy as np
import pytest

from lagwire.numerics.power import whole_power


@pytest.mark.parametrize("exponent", range(1, 10))
def test_it_is_the_plain_power_and_leaves_the_base_alone(exponent):
    base = np.linspace(-2, 2, 9)
    np.testing.assert_allclose(whole_power(base, exponent), np.linspace(-2, 2, 9) ** exponent)
    np.testing.assert_array_equal(base, np.linspace(-2, 2, 9))
