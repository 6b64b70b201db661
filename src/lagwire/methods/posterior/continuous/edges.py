"""The edges that `posterior` finds in continuous data."""

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.engine.links import Links, links
from lagwire.methods.posterior.continuous.rounds import Regressions, regress
from lagwire.methods.posterior.problem import Estimate, Problem


def estimate_continuous(problem: Problem) -> Estimate:
    """Each edge's probability, sign and delay, and what was learnt about each target."""
    found, targets = regress(problem), problem.knowledge.targets
    chunks = np.array_split(np.arange(len(targets)), len(targets) // 64 + 1)
    learnt = {
        "target": problem.job.names(targets),
        "memory": found.fits.noise[:, 0],
        "reading_noise": found.fits.noise[:, 1],
        "hidden_inputs": found.summaries.unrecorded.round(2),
    }
    edges = [_links(problem, found, rows) for rows in chunks]
    return Estimate(edges, {"targets": pd.DataFrame(learnt)}, found.model)


def _links(problem: Problem, found: Regressions, rows: Ints) -> Links:
    targets, collinear = problem.knowledge.targets[rows], problem.collinear
    fits, summaries = found.fits.of(rows), found.summaries.of(rows)
    # A candidate that screening left out is ranked by its prior, under the usual evidence.
    odds = fits.rest[:, None] * found.hubs.odds()
    score = odds / (1 + odds)
    sign, delay = np.zeros(score.shape, dtype=np.int8), np.ones(score.shape, dtype=np.int16)
    for whole, own in ((score, fits.probability), (sign, summaries.sign), (delay, summaries.delay)):
        np.put_along_axis(whole, fits.candidates, own, axis=1)
    # Freshly compiled and cached machine code can differ in the last bit.
    score = collinear.shared(_calibrated(score, problem.settings.hyper.calibration_exponent)).round(
        8
    )
    return links(
        targets,
        problem.knowledge.log_weights(targets) > -np.inf,
        score=score,
        selected=score > 0.5,
        sign=sign[:, collinear.place] * collinear.orientation,
        lag=delay[:, collinear.place],
    )


def _calibrated(probability: Floats, exponent: float) -> Floats:
    """Raise odds over 1 to a power: the model is never quite the truth."""
    likely = probability > 0.5
    chance, against = probability[likely] ** exponent, (1 - probability[likely]) ** exponent
    probability[likely] = chance / (chance + against)
    return probability
