"""One variable as a hidden level that decays, is driven, and is read with noise.

A Kalman filter turns its readings into independent innovations. The filter is linear, so the
same pass over the columns that may drive it leaves an ordinary regression. That one step covers
reading noise, noise that grows with level, uneven time steps and missing values.
"""

import itertools
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Singles
from lagwire.numerics.jit import vector_kernel
from lagwire.numerics.vectormath import log

# Rows: the share of the level that is left after a step, the share of the noise that comes from
# reading, and whether the noise grows with the level. Without memory, the two noises look alike.
NOISE_MODELS = np.array(
    [
        (memory, reading, grows)
        for memory, reading, grows in itertools.product(
            (0, 0.3, 0.5, 0.65, 0.8, 0.9, 0.97), (0, 0.3, 0.6, 0.8, 0.93, 0.98), (0, 1)
        )
        if memory > 0 or reading == 0
    ]
)
_UNKNOWN_START = 1e3


class Readings(NamedTuple):
    """An entry for each row of the data: of one variable, or with a first axis of several."""

    values: Floats  # standardised; a gap repeats the last value
    seen: Floats  # 1, or 0 in a gap
    elapsed: Floats  # median steps since the row before; 0 where a series starts
    level: Floats  # the relative variance of the noise, if it grows with the level
    sampling: Floats  # a factor on the variance of the reading alone, from its replicates
    inflation: Floats  # a further factor on the variance: over 1 for outliers

    def of(self, variable: int) -> "Readings":
        return Readings(*(part[variable] for part in self))


def outlier_inflation(innovations: Singles, counts: Floats, deviations: float) -> Floats:
    """The factors on the variance that pull innovations in to so many standard deviations."""
    squares = innovations.astype(np.float64) ** 2
    limit = np.full((len(squares), 1), np.inf)
    for _ in range(4):
        variance = np.minimum(squares, limit).sum(axis=1) / np.maximum(counts, 1)
        limit = deviations**2 * variance[:, None] + 1e-30
    inflation: Floats = np.maximum(squares / limit, 1)
    return inflation


@vector_kernel
def whiten(
    readings: Readings, model: Floats, drives: Singles, out: Singles, reading_error: Floats
) -> float:
    """Filter the readings into column 0 of `out`, and each other column of `drives` likewise.

    `reading_error` gets what to multiply an innovation by, for the part of it that is noise of
    the reading. Returns the sum of the innovations' log variances.
    """
    values, seen, elapsed, level, sampling, inflation = readings
    memory, reading_share, grows = model[0], model[1], model[2]
    state = np.zeros(drives.shape[1], dtype=np.float32)
    span, decay, gain, spread = 1.0, memory, 1.0, 1.0
    uncertainty = kept = log_variances = 0.0
    for row in range(len(values)):
        size = inflation[row] * (level[row] if grows else 1.0)
        reading_noise = reading_share * size * sampling[row]
        if elapsed[row] == 0:
            uncertainty = reading_noise if seen[row] else _UNKNOWN_START
            kept = reading_error[row] = 0.0
            for column in range(len(state)):
                out[row, column] = 0
            continue
        if elapsed[row] != span:
            span = elapsed[row]
            decay = memory**span
            gain, spread = (1 - decay) / (1 - memory), (1 - decay**2) / (1 - memory**2)
        uncertainty = decay**2 * uncertainty + spread * (1 - reading_share) * size
        variance = uncertainty + reading_noise
        weight = seen[row] / np.sqrt(variance)
        carry, driven, scale = np.float32(decay * kept), np.float32(gain), np.float32(weight)
        innovation = values[row] - decay * values[row - 1] + carry * state[0]
        for column in range(len(state)):
            state[column] = carry * state[column] + driven * drives[row, column]
            out[row, column] = state[column] * scale
        state[0], out[row, 0] = innovation, innovation * weight
        kept = reading_noise / variance if seen[row] else 1.0
        uncertainty *= kept
        reading_error[row] = reading_noise * weight
        log_variances += seen[row] * log(variance)
    return log_variances


@vector_kernel
def noise_evidence(
    readings: Readings, models: Floats, drives: Singles, ridge: Floats, evidence: Floats
) -> None:
    """The log evidence of each noise model, with the drives' coefficients integrated out."""
    rows, columns = drives.shape
    white = np.empty((rows, columns), dtype=np.float32)
    by_column = np.empty((columns, rows))
    gram = np.empty((columns, columns))
    unused = np.empty(rows)
    count = 0.0
    for row in range(rows):
        count += readings.seen[row] * (readings.elapsed[row] > 0)
    for model in range(len(models)):
        cost = whiten(readings, models[model], drives, white, unused)
        for i in range(columns):
            for row in range(rows):
                by_column[i, row] = white[row, i]
            for j in range(i + 1):
                total = ridge[i] if i == j else 0.0
                for row in range(rows):
                    total += by_column[i, row] * by_column[j, row]
                gram[i, j] = total
        for pivot in range(columns - 1, 0, -1):
            cost += np.log(gram[pivot, pivot])
            for i in range(pivot):
                for j in range(i + 1):
                    gram[i, j] -= gram[pivot, i] * gram[pivot, j] / gram[pivot, pivot]
        evidence[model] = -0.5 * (cost + count * np.log(max(gram[0, 0], 1e-12)))
