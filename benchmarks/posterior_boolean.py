"""`posterior` on 0/1 data, with `mibni` beside it. Add `speed` to time it instead.

The published models need the public data: set LAGWIRE_DATA, or let lagwire download them.
"""

import sys
import time

import numpy as np
import pandas as pd

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import best_time
from lagwire import datasets, simulation
from lagwire.core.minimise import from_table
from lagwire.datasets.download import local
from lagwire.engine.quiet import quiet_notes

HELD_OUT = ("014", "032", "049", "068")
TUNED_ON = ("003", "009", "020", "026", "040", "045", "055", "061")


def nested(bits, random):
    table = bits[:, 0] == random.integers(2)
    for column in bits.T[1:]:
        table = np.where(column == random.integers(2), random.random() < 0.5, table)
    return table


def threshold(bits, random):
    return (2 * bits - 1) @ random.choice([-1, 1], bits.shape[1]) > 0


def any_table(bits, random):
    return random.permutation(len(bits)) < random.integers(1, len(bits))


def with_xor(bits, random):
    return (bits[:, 0] ^ bits[:, 1]) & nested(bits[:, 2:], random)


def random_model(kind, sizes, seed, variables=20):
    random = np.random.default_rng(seed)
    names = [f"G{number}" for number in range(variables)]
    rules = {}
    for name in names:
        inputs = random.choice(sizes)
        bits = np.arange(2**inputs)[:, None] >> np.arange(inputs) & 1
        sources = random.choice(names, inputs, replace=False).tolist()
        rules[name] = from_table(sources, kind(bits, random).astype(int))
    return lagwire.BooleanModel(rules)


def cases():
    """A label, and pairs of data and true model."""

    def runs(models, **options):
        return [
            (simulation.boolean(model, seed=seed, **options).data, model)
            for seed, model in enumerate(models)
        ]

    for label, numbers in ("tuned on", TUNED_ON), ("held out", HELD_OUT):
        for kind in "clean", "noisy":
            sets = [datasets.load(f"boolean_{kind}_{number}") for number in numbers]
            yield f"{len(sets)} published, {label}, {kind}", [(s.data, s.model) for s in sets]
    cycles = [datasets.load("fission_yeast").model, datasets.load("budding_yeast").model]
    if faure := local("as_saved/faure_cellcycle.bnet"):
        cycles.append(lagwire.read_model(faure))
    yield f"{len(cycles)} cell cycles, clean", runs(cycles * 2)
    yield f"{len(cycles)} cell cycles, noisy", runs(cycles * 2, noise=0.05)
    others = [datasets.load(f"boolean_clean_{number}").model for number in HELD_OUT[1:]] + cycles
    yield f"{len(others)} held out, 5 runs of 10, clean", runs(others, series=5)
    yield (
        f"{len(others)} held out, 60 runs of 5, 10% flipped",
        runs(others, series=60, points=5, noise=0.1),
    )
    yield (
        f"{len(others)} held out, 20 asynchronous runs of 30",
        runs(others, points=30, update="asynchronous"),
    )
    for label, kind, sizes in (
        ("nested, 1-4 inputs", nested, [1, 2, 3, 4]),
        ("majority of 3 or 5", threshold, [3, 5]),
        ("any table of 3", any_table, [3]),
        ("XOR and a third input", with_xor, [3]),
    ):
        models = [random_model(kind, sizes, seed) for seed in range(3)]
        yield f"3 random, {label}, noisy", runs(models, noise=0.05)


def edge_f1(network, model, *, self_edges):
    found, true = (
        {(a, b) for a, b in zip(e["source"], e["target"], strict=True) if self_edges or a != b}
        for e in (network.selected, model.edges)
    )
    return 2 * len(found & true) / (len(found) + len(true))


def next_states_right(network, model):
    states = np.random.default_rng(0).random((2000, len(model.variables))) < 0.5
    fitted = lagwire.BooleanModel({name: network.model.rules[name] for name in model.variables})
    return np.mean(fitted.step(states) == model.step(states))


def scores(network, model):
    with_self, without = (edge_f1(network, model, self_edges=each) for each in (True, False))
    return with_self, without, next_states_right(network, model)


def accuracy():
    header(
        "Data",
        "F1",
        "no self-edges",
        "next state",
        "flips",
        "mibni: F1",
        "no self-edges",
        "next state",
    )
    pooled = []
    for label, pairs in cases():
        results = []
        for data, model in pairs:
            network = lagwire.posterior(data)
            flips = network.details["flip_rate"]
            results.append([*scores(network, model), flips, *scores(lagwire.mibni(data), model)])
            pooled.append(
                network.edges.merge(model.edges[["source", "target"]], "left", indicator=True)
            )
        row(label, *np.mean(results, axis=0), digits=3)

    edges = pd.concat(pooled)
    header("Probability", "Edges", "Mean probability", "True")
    bins = pd.cut(edges["score"], [0, 0.1, 0.3, 0.5, 0.7, 0.9, 1], include_lowest=True)
    for interval, part in edges.groupby(bins, observed=True):
        label = f"{max(interval.left, 0):g} to {interval.right:g}"
        row(label, len(part), part["score"].mean(), (part["_merge"] == "both").mean())


def unrelated():
    def sticky(random, switching):
        return (random.random(100) < 0.5) ^ np.cumsum(random.random((100, 100)) < switching, 0) % 2

    header("100 unrelated variables", "Edges between them, 3 draws", "mibni")
    for label, draw in {
        "coin flips, 100 points": lambda random: random.random((100, 100)) < 0.5,
        "coin flips, 10 points": lambda random: random.random((10, 100)) < 0.5,
        "sticky, switching at 0.1": lambda random: sticky(random, 0.1),
        "sticky, each at its own rate": lambda random: sticky(random, random.random(100) / 2),
        "signs of random walks": lambda random: random.normal(size=(100, 100)).cumsum(0) > 0,
    }.items():
        sets = [lagwire.TimeSeries(draw(np.random.default_rng(seed))) for seed in range(3)]
        counts = [
            ", ".join(str(len(method(data).selected.query("source != target"))) for data in sets)
            for method in (lagwire.posterior, lagwire.mibni)
        ]
        row(label, *counts)


def speed():
    header("Variables x rows", "Seconds", "F1")
    for variables, series in (60, 20), (5000, 20), (50, 10_000):
        model = random_model(nested, [1, 2, 3], 0, variables)
        states = [np.random.default_rng(0).random((series, variables)) < 0.5]
        for _ in range(9):
            states.append(model.step(states[-1]))
        values = np.stack(states, axis=1).reshape(-1, variables)
        values ^= np.random.default_rng(1).random(values.shape) < 0.05
        data = lagwire.TimeSeries(values, model.variables, lengths=[10] * series)
        start = time.perf_counter()
        network = lagwire.posterior(data)
        seconds = time.perf_counter() - start
        if variables == 60:
            seconds = best_time(lambda data=data: lagwire.posterior(data))
        row(f"{variables:,} x {len(values):,}", seconds, edge_f1(network, model, self_edges=True))


if __name__ == "__main__":
    with quiet_notes():
        if "speed" in sys.argv:
            speed()
        else:
            accuracy()
            unrelated()
