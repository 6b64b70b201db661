import numpy as np
import pandas as pd

from lagwire import TimeSeries
from lagwire.experiments import Settings
from lagwire.experiments.trials import means


def test_a_refusal_does_not_end_an_experiment():
    network, seconds = Settings().infer("mibni", TimeSeries([[0, 1], [1, 0]]))
    assert network is None
    assert np.isnan(seconds)


def test_a_method_gets_no_mean_over_only_the_sets_that_it_took():
    runs = pd.DataFrame({"method": list("zzaa"), "group": "g", "aupr": [0.2, 0.4, 1, np.nan]})
    table = means(runs, "aupr", "group")
    assert list(table.index) == ["z", "a"]
    np.testing.assert_allclose(table["g"], [0.3, np.nan])
