"""How often a regulator really acts, against the probability in `lagwire.regulators`."""

from itertools import pairwise

import numpy as np
import pandas as pd

import lagwire
from lagwire import simulation
from lagwire.engine.quiet import quiet_notes

SEEDS = range(10, 15)
BINS = [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]


def runs(seed):
    """Each kind of data, with the options to infer it with, and its true regulators."""
    for kind, simulated, options in (
        ("`kinetics`", simulation.kinetics(seed=seed), {}),
        ("`kinetics`", simulation.kinetics(variables=40, series=3, seed=seed), {}),
        ("`cultures`", cultures := simulation.cultures(seed=seed), {}),
        ("`cultures`", cultures, {"regulators": list(cultures.data.variables[:40])}),
    ):
        yield kind, simulated.data, options, simulated.truth.query("source != target")["source"]
    noise = np.random.default_rng(seed).normal(size=(60, 100))
    for values in (noise, noise.cumsum(axis=0)):
        yield "Noise and random walks", lagwire.TimeSeries(values), {}, []


def main():
    tables = []
    for seed in SEEDS:
        for kind, data, options, true in runs(seed):
            table = lagwire.regulators(lagwire.infer(data, **options))
            tables.append(table.assign(kind=kind, acts=table["regulator"].isin(true)))
    table = pd.concat(tables, ignore_index=True)
    names = [f"{low} to {high}" for low, high in pairwise(BINS)]
    table["bin"] = pd.cut(table["probability"], BINS, labels=names, include_lowest=True)
    print("| Those that act, by `probability` | " + " | ".join(names) + " |")
    print("|---|" + "---:|" * len(names))
    for kind, own in table.groupby("kind", sort=False):
        bins = own.groupby("bin", observed=False)["acts"]
        cells = [f"{acts.sum()} of {len(acts)}" for _, acts in bins]
        print(f"| {kind} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    with quiet_notes():
        main()
