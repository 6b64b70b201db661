"""The hot kernels on one core, beside bare loops that show what the core can do."""

import math
from functools import partial

import numpy as np

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import best_time
from lagwire.engine.quiet import quiet_notes
from lagwire.methods.information.pair_tables import pair_measures
from lagwire.methods.information.partition import PER_CELL, bin_count, levels_of
from lagwire.methods.posterior.continuous import kalman
from lagwire.methods.posterior.continuous import regression as gaussian
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.bits import popcount
from lagwire.numerics.jit import kernel, vector_kernel
from lagwire.numerics.scratch import Scratch

RANDOM = np.random.default_rng(0)
# One target of DREAM4 size 100.
ROWS, COLUMNS = 210, 1250


@kernel
def bare_popcounts(words, repeats):
    total = 0
    for mask in range(repeats):
        for place in range(len(words)):
            total += popcount(words[place] & np.uint64(mask))
    return total


@vector_kernel
def bare_reads(values, repeats):
    total = np.float32(0)
    for repeat in range(repeats):
        for place in range(len(values)):
            total += values[place] * np.float32(repeat)
    return total


def rate(work, job, repeats=1):
    return work * repeats / best_time(lambda: [job() for _ in range(repeats)]) / 1e9


def compare(name, unit, achieved, limit):
    row(name, unit, f"{achieved:.1f}", f"{limit:.1f}", f"{achieved / limit:.0%}")


def main():
    header("Kernel", "Work, in billions a second", "Kernel", "Bare loop", "Share")
    columns = RANDOM.normal(size=(ROWS, COLUMNS)).astype(np.float32)
    reads = rate(columns.size * 500, partial(bare_reads, columns.ravel(), 500))
    model = gaussian.regression(columns, 2, ROWS, 10, Hyperparameters(), Scratch())

    def gram_row():
        model.cached[0] = -1
        gaussian._gram_row(model, 5)

    compare(
        "`posterior`, a row of covariances", "values read", rate(columns.size, gram_row, 200), reads
    )
    out = np.empty_like(columns)
    readings = kalman.Readings(RANDOM.normal(size=ROWS), *np.ones((5, ROWS)))
    readings.elapsed[0] = 0
    whiten = partial(kalman.whiten, readings, kalman.NOISE_MODELS[30], columns, out, np.empty(ROWS))
    copies = rate(columns.size, partial(np.copyto, out, columns), 200)
    compare(
        "`posterior`, the Kalman filter", "values copied", rate(columns.size, whiten, 200), copies
    )

    words = RANDOM.integers(2**63, size=2048, dtype=np.uint64)
    popcounts = rate(len(words) * 50_000, partial(bare_popcounts, words, 50_000))
    levels = levels_of(RANDOM.normal(size=(256, 1024)))
    needed = 1024 * 256 * bin_count(256, PER_CELL) ** 2 * 4
    measured = rate(needed, partial(pair_measures, levels, levels[:256], 256))
    compare("`mider`, tables and entropies of pairs", "popcounts", measured, popcounts)
    states = lagwire.TimeSeries(RANDOM.integers(2, size=(257, 150)))
    needed = math.comb(150, 3) * 150 * 2**3 * 4
    measured = rate(needed, partial(lagwire.bestfit, states, jobs=1))
    compare("`bestfit`, the whole call", "popcounts", measured, popcounts)


if __name__ == "__main__":
    with quiet_notes():
        main()
