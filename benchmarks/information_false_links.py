"""How many links the information methods select among ten unrelated variables.

With `mider` as its argument, only that method runs.
"""

import logging
import sys

import numpy as np
from scipy.signal import lfilter

import lagwire

VARIABLES = 10
SEEDS = 200
# MIDER's p-values allow for autocorrelation. The others take rows for independent samples.
RUNS = {
    "mider": ("mider", {}),
    "mider, alpha 1": ("mider", {"alpha": 1}),
    "aracne, bins": ("aracne", {"estimator": "bins"}),
    "aracne, gaussian": ("aracne", {"estimator": "gaussian"}),
    "aracne, neighbours": ("aracne", {"estimator": "neighbours"}),
}


def noise(random, rows, memory=0.0):
    return lfilter([1], [1, -memory], random.normal(size=(rows + 100, VARIABLES)), axis=0)[100:]


def mostly_zero(random, rows, share):
    return abs(noise(random, rows)) * (random.random((rows, VARIABLES)) < share)


def mixed(random, rows):
    sparse = mostly_zero(random, rows, 0.05)
    return np.hstack([noise(random, rows)[:, :4], np.ones((rows, 2)), sparse[:, :4]])


def trends(random, rows, series=1):
    """Straight lines in noise. Each variable has the same slope in every series."""
    lines = np.linspace(-3, 3, rows)[:, None] * random.normal(size=VARIABLES)
    return [lines + noise(random, rows) for _ in range(series)]


def several(random, series, rows, memory):
    return [noise(random, rows, memory) for _ in range(series)]


KINDS = {
    "white noise, 30 rows": lambda random: noise(random, 30),
    "white noise, 100 rows": lambda random: noise(random, 100),
    "white noise, 500 rows": lambda random: noise(random, 500),
    "2% not zero, 100 rows": lambda random: mostly_zero(random, 100, 0.02),
    "10% not zero, 100 rows": lambda random: mostly_zero(random, 100, 0.1),
    "30% not zero, 100 rows": lambda random: mostly_zero(random, 100, 0.3),
    "noise, constant and 5% not zero, 100 rows": lambda random: mixed(random, 100),
    "autocorrelation 0.7, 100 rows": lambda random: noise(random, 100, 0.7),
    "autocorrelation 0.9, 200 rows": lambda random: noise(random, 200, 0.9),
    "random walks, 200 rows": lambda random: noise(random, 200, 1.0),
    "random walks, 50 rows": lambda random: noise(random, 50, 1.0),
    "random walks, 1,000 rows": lambda random: noise(random, 1000, 1.0),
    "random walks in noise, 200 rows": lambda random: (
        noise(random, 200, 1) + 2 * noise(random, 200)
    ),
    "random walks with a trend, 200 rows": lambda random: (
        noise(random, 200, 1.0) + np.arange(200)[:, None] * random.normal(0, 0.5, VARIABLES)
    ),
    "smooth random walks, 200 rows": lambda random: noise(random, 200, 0.9).cumsum(axis=0),
    "autocorrelation 0.97, 200 rows": lambda random: noise(random, 200, 0.97),
    "trends, 200 rows": lambda random: trends(random, 200),
    "white noise, 5 series of 40": lambda random: several(random, 5, 40, 0.0),
    "autocorrelation 0.9, 5 series of 40": lambda random: several(random, 5, 40, 0.9),
    "random walks, 5 series of 40": lambda random: several(random, 5, 40, 1.0),
    "random walks, 20 series of 10": lambda random: several(random, 20, 10, 1.0),
    "trends, 5 series of 40": lambda random: trends(random, 40, 5),
    "trends, 20 series of 10": lambda random: trends(random, 10, 20),
}


def link_counts(draw, method, options, seeds):
    counts = []
    for seed in range(seeds):
        drawn = draw(np.random.default_rng(seed))
        series = drawn if isinstance(drawn, list) else [drawn]
        data = lagwire.TimeSeries(np.vstack(series), lengths=map(len, series))
        # Lags play no part in which pairs MIDER links.
        lags = {"max_lag": 0} if method == "mider" else {}
        edges = lagwire.infer(data, method, jobs=1, **options, **lags).selected
        counts.append(
            len({frozenset(pair) for pair in zip(edges.source, edges.target, strict=True)})
        )
    return np.array(counts)


def main():
    logging.disable(logging.WARNING)
    runs = {label: run for label, run in RUNS.items() if sys.argv[1:] in ([], [run[0]])}
    print(f"Mean links (runs with two or more): {SEEDS} seeds for mider, else {SEEDS // 10}.\n")
    print("| Data |", " | ".join(runs), "|\n|---" + "|---" * len(runs) + "|")
    for kind, draw in KINDS.items():
        cells = []
        for label, (method, options) in runs.items():
            counts = link_counts(draw, method, options, SEEDS if label == "mider" else SEEDS // 10)
            cells.append(f"{counts.mean():.2f} ({np.mean(counts > 1):.1%})")
        print(f"| {kind} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
