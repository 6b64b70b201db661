"""The information methods beside parmigene, on equal threads.

B7 is public data: set LAGWIRE_DATA to their folder, or let it download.
"""

import logging
import tempfile
from pathlib import Path

import numpy as np

import lagwire
from benchmarks.timing import best_time, r_time
from lagwire.engine.runner import available_cores


def lagged_process(rows, variables):
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, variables))
    parents = random.integers(variables, size=variables)
    for row in range(1, rows):
        values[row] += 0.5 * values[row - 1] + 0.3 * values[row - 1, parents]
    return values


def information_matrix(variables):
    squares = np.corrcoef(lagged_process(200, variables).T) ** 2
    upper = np.triu(-np.log1p(-np.triu(squares, 1)) / 2, 1)
    return upper + upper.T


def compare(job, target, values, call, threads, method, **options):
    """One row: the whole lagwire call, edge table included, against R's bare function."""
    data = lagwire.TimeSeries(values)
    ours = best_time(lambda: lagwire.infer(data, method, jobs=threads, **options))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "values")
        values.tofile(path)
        # R fills by column, so it gets the variables in rows, as parmigene wants them.
        read = f"m <- matrix(readBin('{path}', 'double', {values.size}), {values.shape[1]})"
        theirs = r_time(f"library(parmigene); {read}", call, threads=threads)
    print(
        f"| {job} | {threads} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.1f}x | {target} |",
        flush=True,
    )


def side_by_side():
    print("| Job | Threads | lagwire | parmigene | Faster by | Target |\n" + "|---" * 6 + "|")
    b7 = lagwire.datasets.load("mider_b7").data.values
    compare(
        "MIDER on B7, 11 lags, against `knnmi.all` at one lag",
        "2x",
        b7,
        "knnmi.all(m)",
        available_cores(),
        "mider",
    )
    ready = {"precomputed": True}
    job = "ARACNE from a 2,000 x 2,000 matrix"
    matrix = information_matrix(2000)
    compare(job, "20x", matrix, "aracne.m(m)", 1, "aracne", tolerance=0.15, **ready)
    job += ", with a margin that keeps most of the 4 million edges"
    compare(job, "", matrix, "aracne.a(m)", 1, "aracne", margin=0.05, **ready)
    job = "MRNET from a 1,000 x 1,000 matrix"
    compare(job, "3x", information_matrix(1000), "mrnet(m)", 1, "mrnet", **ready)
    job = "Nearest-neighbour information, 300 x 200, with CLR on our side"
    compare(job, "3x", lagged_process(200, 300), "knnmi.all(m)", 1, "clr", estimator="neighbours")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    side_by_side()
