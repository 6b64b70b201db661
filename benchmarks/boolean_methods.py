"""Speed of the Boolean methods, with Best-Fit beside BoolNet's, and MIBNI on planted networks.

The E. coli series needs the public data: set LAGWIRE_DATA, or let lagwire download it.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import best_time, r_time
from lagwire.engine.quiet import quiet_notes
from tests.methods.boolean_data import f1, planted


def mibni_speed():
    ecoli = lagwire.datasets.load("ecoli_gnw_64_1").data
    seconds = best_time(lambda: lagwire.mibni(ecoli, jobs=2))
    row("mibni, E. coli, 64 x 560, K = 10, two threads", f"{seconds:.3f} s", "0.2 s")


def beside_boolnet():
    """BoolNet runs on one thread, so lagwire does too."""
    states = np.random.default_rng(0).integers(2, size=(110, 100))
    data = lagwire.TimeSeries(states)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "states.txt")
        np.savetxt(path, states.T, fmt="%d")
        setup = f"library(BoolNet); states <- as.matrix(read.table('{path}'))"
        peer = r_time(setup, "reconstructNetwork(states, 'bestfit', maxK = 3)", threads=1)
    row("BoolNet's Best-Fit, 100 x 110, K = 3, one thread", f"{peer:.2f} s", "")
    seconds = best_time(lambda: lagwire.bestfit(data, jobs=1))
    row("bestfit, the same", f"{seconds:.3f} s, {peer / seconds:.0f}x faster", "50x")
    for name in ("reveal", "bibn", "relnet", "cst"):
        seconds = best_time(partial(lagwire.infer, data, name, jobs=1))
        row(f"{name}, the same data", f"{seconds:.3f} s", "")


def planted_networks():
    for name in ("mibni", "bestfit"):
        scores = np.array(
            [f1(lagwire.infer(data, name), truth) for data, truth in map(planted, range(100))]
        )
        row(
            f"{name}, signed edge F1 on 100 planted networks",
            f"mean {scores.mean():.3f}, lowest {scores.min():.3f}, "
            f"{(scores >= 0.95).sum()} at 0.95 or more",
            "0.95" if name == "mibni" else "",
        )


if __name__ == "__main__":
    header("Job", "Measured", "Target")
    with quiet_notes():
        mibni_speed()
        beside_boolnet()
        planted_networks()
