import pytest

from lagwire import InputError, simulation

FROM_OPTIONS = [each for each in simulation.SIMULATORS if each is not simulation.boolean]


@pytest.mark.parametrize("simulate", FROM_OPTIONS)
def test_the_seed_fixes_the_data(simulate):
    first, again, other = (simulate(points=5, series=2, seed=seed).data for seed in (1, 1, 2))
    assert first == again != other
    assert first.lengths == (5, 5)


@pytest.mark.parametrize("simulate", FROM_OPTIONS)
def test_impossible_requests_are_refused(simulate):
    with pytest.raises(InputError, match="`points=` must be a whole number, 2 or more"):
        simulate(points=1)
    with pytest.raises(InputError, match="GiB"):
        simulate(points=10**12)


def test_more_regulators_than_variables_are_refused():
    with pytest.raises(InputError, match="Ask for fewer"):
        simulation.linear(variables=2)
