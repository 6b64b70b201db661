"""A quick look at what is left of each target, to choose the terms worth searching.

`residuals` is targets x 1 or 2 x rows. It holds innovations at unit length: without regulators,
and with those of the round before. The first shows their rivals, and the second what they miss.
"""

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.methods.posterior.continuous.beliefs import Beliefs
from lagwire.methods.posterior.continuous.prepared import Prepared


def best(scores: Floats, count: int) -> Ints:
    """The places of each row's highest scores, in rising order of place."""
    if scores.shape[1] <= count:
        return np.tile(np.arange(scores.shape[1]), (len(scores), 1))
    return np.sort(np.argpartition(-scores, count)[:, :count])


def candidate_promise(residuals: Singles, forms: Singles, beliefs: Beliefs) -> Floats:
    """Targets x candidates: rough log posterior odds."""
    rows, candidates, each = forms.shape
    scores = residuals.reshape(-1, rows) @ forms.reshape(rows, -1)
    scores = np.square(scores, out=scores).reshape(len(residuals), -1, candidates, each).max(axis=1)
    promise = np.full((len(residuals), candidates), -np.inf, dtype=np.float32)
    for form, weight in enumerate(np.log(beliefs.forms.sum(axis=0)).tolist()):
        np.maximum(promise, scores[:, :, form] / 2 + weight, out=promise)
    return np.log(beliefs.regulators) + promise.astype(np.float64)


def step_promise(residuals: Singles, prepared: Prepared, beliefs: Beliefs) -> Floats:
    """Targets x unrecorded steps: rough log posterior odds."""
    starts, stops = prepared.step_starts, prepared.step_stops
    running = np.cumsum(residuals, axis=2, dtype=np.float64)
    sums = running[..., stops - 1] - running[..., starts - 1]
    scores = (sums**2).max(axis=1) * residuals.shape[2] / np.maximum(stops - starts, 1)
    return (scores / 2 + np.log(beliefs.step_ends)).reshape(len(residuals), -1)  # type: ignore[no-any-return]
