"""The evidence of the dynamic regression."""

import numpy as np
from numpy.typing import ArrayLike

from lagwire.arrays import Floats, Ints
from lagwire.methods.posterior.continuous.evidence import Evidence
from lagwire.methods.posterior.continuous.rounds import Regressions


def delayed_evidence(found: Regressions, rows: Ints) -> Evidence:
    fits, summaries = found.fits.of(rows), found.summaries.of(rows)
    # A candidate that screening left out is ranked by its prior, under the usual evidence.
    odds = fits.rest[:, None] * found.hubs.odds()
    wholes = odds / (1 + odds), *np.full((2, *odds.shape), np.nan), np.ones(odds.shape)
    parts: list[ArrayLike] = [
        fits.probability,
        summaries.effect,
        summaries.effect_error,
        summaries.delay,
    ]
    for whole, own in zip(wholes, parts, strict=True):
        np.put_along_axis(whole, fits.candidates, own, axis=1)
    probability = _calibrated(wholes[0], found.prepared.settings.hyper.calibration_exponent)
    return Evidence(
        probability, wholes[1], wholes[2], wholes[3], np.zeros(odds.shape, dtype=np.bool_)
    )


def _calibrated(probability: Floats, exponent: float) -> Floats:
    """Raise odds over 1 to a power: the model is never quite the truth."""
    likely = probability > 0.5
    chance, against = probability[likely] ** exponent, (1 - probability[likely]) ** exponent
    probability[likely] = chance / (chance + against)
    return probability
