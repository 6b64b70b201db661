"""How many links the information methods select among ten unrelated variables."""

import logging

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
}


def link_counts(draw, method, options, seeds):
    counts = []
    for seed in range(seeds):
        data = lagwire.TimeSeries(draw(np.random.default_rng(seed)))
        # Lags play no part in which pairs MIDER links.
        lags = {"max_lag": 0} if method == "mider" else {}
        edges = lagwire.infer(data, method, jobs=1, **options, **lags).selected
        counts.append(
            len({frozenset(pair) for pair in zip(edges.source, edges.target, strict=True)})
        )
    return np.array(counts)


def main():
    logging.disable(logging.WARNING)
    print(f"Mean links (runs with two or more): {SEEDS} seeds for mider, else {SEEDS // 10}.\n")
    print("| Data |", " | ".join(RUNS), "|\n|---" + "|---" * len(RUNS) + "|")
    for kind, draw in KINDS.items():
        cells = []
        for label, (method, options) in RUNS.items():
            counts = link_counts(draw, method, options, SEEDS if label == "mider" else SEEDS // 10)
            cells.append(f"{counts.mean():.2f} ({np.mean(counts > 1):.1%})")
        print(f"| {kind} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
