"""One variable as a hidden level that decays, is driven, and is read with noise.

A Kalman filter turns its readings into independent innovations. The filter is linear, so the
same pass over the columns that may drive it leaves an ordinary regression. That one step covers
reading noise, noise that grows with level, uneven time steps and missing values.
"""

import itertools
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Floats, Singles
from lagwire.numerics.jit import inlined, vector_kernel
from lagwire.numerics.vectormath import exp, log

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

    def of(self, variable: int) -> Readings:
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


@inlined
def _transition(memory: float, span: float) -> tuple[float, float, float]:
    """Over a span: the share of the level that is left, and the factors on drive and noise."""
    decay = memory if span == 1 or memory == 0 else exp(span * log(memory))
    return decay, (1 - decay) / (1 - memory), (1 - decay**2) / (1 - memory**2)


@inlined
def _update(uncertainty: float, reading_noise: float, seen: float) -> tuple[float, float, float]:
    """The innovation's variance and weight, and the share of the prediction that is kept."""
    variance = uncertainty + reading_noise
    weight = seen / np.sqrt(variance)
    return variance, weight, reading_noise * weight * weight + (1 - seen)


@vector_kernel
def whiten(
    readings: Readings, model: Floats, drives: Singles, out: Singles, reading_error: Floats
) -> None:
    """Filter the readings into column 0 of `out`, and each other column of `drives` likewise.

    `reading_error` gets what to multiply an innovation by, for the part of it that is noise of
    the reading.
    """
    values, seen, elapsed, level, sampling, inflation = readings
    memory, reading_share, grows = model[0], model[1], model[2]
    state = np.zeros(drives.shape[1], dtype=np.float32)
    span, decay, gain, spread = 1.0, memory, 1.0, 1.0
    uncertainty = kept = 0.0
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
            decay, gain, spread = _transition(memory, span)
        carry, driven = np.float32(decay * kept), np.float32(gain)
        uncertainty = decay**2 * uncertainty + spread * (1 - reading_share) * size
        _, weight, kept = _update(uncertainty, reading_noise, seen[row])
        uncertainty *= kept
        scale = np.float32(weight)
        innovation = values[row] - decay * values[row - 1] + carry * state[0]
        for column in range(len(state)):
            state[column] = carry * state[column] + driven * drives[row, column]
            out[row, column] = state[column] * scale
        state[0], out[row, 0] = innovation, innovation * weight
        reading_error[row] = reading_noise * weight


@vector_kernel
def noise_evidence(
    readings: Readings, models: Floats, drives: Singles, ridge: Floats, evidence: Floats
) -> None:
    """The log evidence of each noise model, with the drives' coefficients integrated out.

    It filters as `whiten` does, but with the few columns outside and the many models inside, which
    is the way that vectorises.
    """
    values, seen, elapsed, level, sampling, inflation = readings
    columns, lanes = drives.shape[1], len(models)
    memory, reading_share, grows = models[:, 0].copy(), models[:, 1].copy(), models[:, 2].copy()
    decay, gain, spread = np.empty(lanes), np.empty(lanes), np.empty(lanes)
    uncertainty, kept, cost = np.zeros(lanes), np.zeros(lanes), np.zeros(lanes)
    carry, weight = np.empty(lanes), np.empty(lanes)
    state, gram = np.zeros((columns, lanes)), np.zeros((columns, columns, lanes))
    span = count = 0.0
    for row in range(len(values)):
        is_read, usual, growth = seen[row], inflation[row], inflation[row] * (level[row] - 1)
        if elapsed[row] == 0:
            for lane in range(lanes):
                noise = reading_share[lane] * (usual + growth * grows[lane]) * sampling[row]
                uncertainty[lane], kept[lane] = noise if is_read else _UNKNOWN_START, 0
            continue
        if elapsed[row] != span:
            span = elapsed[row]
            for lane in range(lanes):
                decay[lane], gain[lane], spread[lane] = _transition(memory[lane], span)
        count, replicated = count + is_read, sampling[row]
        for lane in range(lanes):
            size, share = usual + growth * grows[lane], reading_share[lane]
            before = decay[lane] ** 2 * uncertainty[lane] + spread[lane] * (1 - share) * size
            variance, own_weight, own_kept = _update(before, share * size * replicated, is_read)
            carry[lane], weight[lane] = decay[lane] * kept[lane], own_weight**2
            uncertainty[lane], kept[lane] = before * own_kept, own_kept
            cost[lane] += is_read * log(variance)
        now, last = values[row], values[row - 1]
        for lane in range(lanes):
            state[0, lane] = now - decay[lane] * last + carry[lane] * state[0, lane]
        for i in range(1, columns):
            drive = drives[row, i]
            for lane in range(lanes):
                state[i, lane] = carry[lane] * state[i, lane] + gain[lane] * drive
        for i in range(columns):
            for j in range(i + 1):
                for lane in range(lanes):
                    gram[i, j, lane] += weight[lane] * state[i, lane] * state[j, lane]
    for lane in range(lanes):
        for pivot in range(columns - 1, 0, -1):
            diagonal = gram[pivot, pivot, lane] + ridge[pivot]
            cost[lane] += np.log(diagonal)
            for i in range(pivot):
                for j in range(i + 1):
                    gram[i, j, lane] -= gram[pivot, i, lane] * gram[pivot, j, lane] / diagonal
        evidence[lane] = -0.5 * (cost[lane] + count * np.log(max(gram[0, 0, lane], 1e-12)))
