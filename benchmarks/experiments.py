"""`posterior` on the faults of real experiments, simulated afresh at several sizes.

Each kind is drawn without regulation, to count false edges, and with it, to score the F1.
"""

import sys

import numpy as np

import lagwire
from benchmarks.tables import header, row
from lagwire import TimeSeries
from lagwire.engine.quiet import quiet_notes

# Variables, series and points.
SIZES = ((10, 4, 25), (30, 6, 20), (80, 3, 50))
SEEDS = range(100, 103)


def cultures(random, size, weight):
    """Series x points x variables. With a weight, each even variable drives the next."""
    values = random.normal(size=(size[1], size[2], size[0]))
    for point in range(1, size[2]):
        values[:, point] += 0.6 * values[:, point - 1]
        values[:, point, 1::2] += weight * values[:, point - 1, ::2]
    return values


def wells(values, random):
    return values.repeat(3, axis=0) + random.normal(0, 0.3, (3 * len(values), *values.shape[1:]))


def stacked(values, random):
    return wells(values.reshape(1, -1, values.shape[2]), random)


def counts(values, random):
    abundance = np.geomspace(100, 5000, values.shape[2])
    depth = random.lognormal(0, 0.6, (*values.shape[:2], 1))
    return random.poisson(np.exp(0.2 * values) * abundance * depth)


def baselines(values, random):
    return values + random.normal(0, 5, (len(values), 1, values.shape[2]))


def failed_sample(values, random):
    values = values + 40
    values[0, random.integers(values.shape[1])] = 0
    return values


def typing_errors(values, random):
    values = values + 40
    values[tuple(random.integers(size, size=5) for size in values.shape)] *= 10
    return values


def shared_pulse(values, random):
    pulse = np.append([5, 8, 3], np.zeros(values.shape[1] - 3))
    response = np.convolve(np.append(0, pulse), 0.6 ** np.arange(20))[: len(pulse), None]
    values = values + response * random.normal(0, 0.7, values.shape[2])
    return np.dstack([values, pulse * random.uniform(0.9, 1.1, (len(values), 1))])


def sample_effect(values, random):
    return values + random.normal(0, 1, (*values.shape[:2], 1))


def rare(values, random):
    events = random.poisson(4, values.shape) * (random.random(values.shape) < 0.03)
    return np.dstack([values, events])


KINDS = {
    "None": lambda values, random: values,
    "Three wells for each culture": wells,
    "One course, measured three times": stacked,
    "Counts at unequal depths": counts,
    "A baseline for each subject": baselines,
    "A sample that is all zero": failed_sample,
    "Five cells ten times too large": typing_errors,
    "A pulse in every series, and a passenger": shared_pulse,
    "A shift of each whole sample": sample_effect,
    "As many variables again, 97% zero": rare,
}


def run(fault, size, seed, weight):
    random = np.random.default_rng(seed)
    values = fault(cultures(random, size, weight), random)
    data = TimeSeries(values.reshape(-1, values.shape[2]), lengths=[values.shape[1]] * len(values))
    found = lagwire.infer(data).findings
    edges = set(zip(found["source"], found["target"], strict=True))
    true = {(f"X{n}", f"X{n + 1}") for n in range(1, size[0], 2)}
    return 2 * len(edges & true) / (len(edges) + len(true)) if weight else len(edges)


def faults():
    header("Fault", "False edges a run, without regulation", "F1 with regulation")
    for label, fault in KINDS.items():
        # Ten counted variables are no sequencing table.
        sizes = SIZES[fault is counts :]
        runs = [(fault, size, seed) for size in sizes for seed in SEEDS]
        row(label, *(np.mean([run(*each, weight) for each in runs]) for weight in (0, 1)))


def idle_mutants():
    header("A knock-out that does nothing: variables, series, points", "False edges a run")
    for size in (*SIZES, (30, 2, 10), (300, 2, 10)):
        found = []
        for seed in range(100, 106):
            values = cultures(np.random.default_rng(seed), size, 0)
            data = TimeSeries(values.reshape(-1, size[0]), lengths=[size[2]] * size[1])
            found.append(len(lagwire.infer(data, knockouts=["1=X1"]).findings))
        row(", ".join(map(str, size)), np.mean(found))


if __name__ == "__main__":
    with quiet_notes():
        for part in (faults, idle_mutants):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
