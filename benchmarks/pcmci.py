"""`posterior` beside PCMCI, on one thread each.

Run as `uv run --with tigramite python -m benchmarks.pcmci`.
"""

import time
import warnings

import numpy as np
import pandas as pd
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI

import lagwire
from benchmarks.posterior import SIMULATED
from benchmarks.tables import header, row
from lagwire.engine.quiet import quiet_notes


def pcmci(data, shortest=1):
    """Partial correlations at lags up to 3. A pair's score is that of its strongest lag."""
    series = dict(enumerate(np.split(data.values.copy(), np.cumsum(data.lengths)[:-1])))
    found = PCMCI(DataFrame(series, analysis_mode="multiple"), ParCorr()).run_pcmci(
        tau_min=shortest, tau_max=3
    )
    scores = pd.DataFrame(
        np.abs(found["val_matrix"][:, :, shortest:]).max(axis=2), data.variables, data.variables
    )
    return scores.stack().rename_axis(["source", "target"]).reset_index(name="score")


def measured(method, pairs):
    start = time.process_time()
    results = [(method(data), truth) for data, truth in pairs]
    seconds = (time.process_time() - start) / len(pairs)
    return np.mean([lagwire.evaluate(*result)["aupr"] for result in results]), seconds


if __name__ == "__main__":
    header("Data", "Sets", "PCMCI: AUPR", "Seconds", "`posterior`: AUPR", "Seconds")
    with quiet_notes(), warnings.catch_warnings(action="ignore", category=UserWarning):
        lagwire.infer("example:irma")
        for label, sets in {
            "DREAM4 size 10": 5,
            "Linear, 30 x 300": 5,
            "Lorenz-96, 20 x 250": 5,
            "DREAM3 size 50": 1,
            "DREAM4 size 100": 1,
        }.items():
            pairs = SIMULATED[label]()[:sets]
            ours = measured(lambda data: lagwire.infer(data, jobs=1), pairs)
            row(label, sets, *measured(pcmci, pairs), *ours)
