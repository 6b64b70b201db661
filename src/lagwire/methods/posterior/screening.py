"""A quick look at what is left of a target, to choose the terms worth searching.

`residuals` holds a target's innovations at unit length: without its regulators, and with those
of the round before. The first shows rivals to them, and the second what they miss.
"""

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.methods.posterior.beliefs import Beliefs
from lagwire.methods.posterior.material import Material


def best(scores: Floats, count: int) -> Ints:
    """The places of the highest scores, in rising order of place."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.sort(np.argpartition(-scores, count)[:count])


def candidate_promise(residuals: Singles, forms: Singles, beliefs: Beliefs) -> Floats:
    """Targets x candidates: rough log posterior odds, from targets x residuals x rows."""
    rows, candidates, each = forms.shape
    scores = residuals.reshape(-1, rows) @ forms.reshape(rows, -1)
    scores = np.square(scores, out=scores).reshape(len(residuals), -1, candidates, each).max(axis=1)
    promise = np.full((len(residuals), candidates), -np.inf, dtype=np.float32)
    for form, weight in enumerate(np.log(beliefs.forms.sum(axis=0)).tolist()):
        np.maximum(promise, scores[:, :, form] / 2 + weight, out=promise)
    return promise + np.log(beliefs.regulators)


def step_promise(residuals: Singles, material: Material, beliefs: Beliefs) -> Floats:
    """Rough log posterior odds of every unrecorded step, for one target."""
    starts, stops = material.step_starts, material.step_stops
    running = np.cumsum(residuals, axis=1, dtype=np.float64)
    sums = running[:, stops - 1] - running[:, starts - 1]
    scores = (sums**2).max(axis=0) * residuals.shape[1] / np.maximum(stops - starts, 1)
    return (scores / 2 + np.log(beliefs.step_ends)).ravel()  # type: ignore[no-any-return]
