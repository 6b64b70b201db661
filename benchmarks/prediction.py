"""The checks of `lagwire.predict`. Name parts to run only those.

Needs the public data in LAGWIRE_DATA, with DREAM4's steady states and double knock-outs.
"""

import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import best_time
from lagwire import datasets, simulation
from lagwire.engine.quiet import quiet_notes
from lagwire.simulation.common import advance

DATA = Path(os.environ["LAGWIRE_DATA"])
# The defaults were chosen on DREAM4 and on simulations with seeds under 200.
FRESH = range(200, 205)
MEASURED = (
    *("bsubtilis", "yeast_cycle", "danube", "flu_districts", "it_web", "it_antivirus"),
    *("sos_full", "chemostat", "hpn_BT20", "hpn_MCF7"),
)


def dream4(size, number, part):
    return DATA / "dream4" / f"insilico_size{size}_{number}_{part}.tsv"


@cache
def dream4_network(size, number, steady=False):
    options = {"steady": dream4(size, number, "steady")} if steady else {}
    return lagwire.infer(lagwire.read(dream4(size, number, "timeseries"), **options))


def beside(table, truth):
    """The rows of the free variables, with the `true` level from perturbations x variables."""
    true = [truth.at[each] for each in zip(table["perturbation"], table["variable"], strict=True)]
    return table.assign(true=true)[table["verdict"] != "held"]


def skill(table, baseline):
    errors = (np.square(table["true"] - guess).sum() for guess in (table["predicted"], baseline))
    return 1 - next(errors) / next(errors)


def intervals(table):
    """Coverage, the mean width, and the one width around the predictions that covers as much."""
    covered = table["true"].between(table["low"], table["high"]).mean()
    constant = 2 * np.quantile(np.abs(table["true"] - table["predicted"]), covered)
    return covered, (table["high"] - table["low"]).mean(), constant


def calls(table):
    """How many directions are called, and how many of those are right."""
    called = table[table["verdict"] != "unknown"]
    right = (called["true"] > called["baseline"]) == (called["verdict"] == "rises")
    return len(called), right.sum()


def dream4_scores(size, number, steady):
    network, data = dream4_network(size, number, steady), dream4_network(size, number).data
    usual = data.to_frame()[np.isin(data.times, (0, 950, 1000))].median()
    double, single = (
        pd.read_csv(dream4(size, number, part), sep="\t").dropna(subset="knockout")
        for part in ("double_knockouts", "steady")
    )
    tables = [lagwire.predict(network, knock_out=pair.split(",")) for pair in double["knockout"]]
    table = beside(pd.concat(tables), double.drop_duplicates("knockout").set_index("knockout"))
    screen = beside(lagwire.predict(network, screen=True), single.set_index("knockout"))
    moved = np.abs(screen["true"] - screen["variable"].map(usual)) > 0.25
    ranking = average_precision_score(moved, np.abs(screen["predicted"] - screen["baseline"]))
    return skill(table, table["variable"].map(usual)), ranking, *intervals(table), *calls(table)


def summary(title, scores):
    *means, called, right = np.mean(scores, axis=0)
    row(title, *means, right / called if called else "none", digits=3)


def knockouts(steady=(False, True)):
    header("DREAM4 1-3", "Skill", "Moved", "Coverage", "Width", "One width", "Calls right")
    for with_steady in steady:
        for size in (10, 100):
            scores = [dream4_scores(size, number, with_steady) for number in (1, 2, 3)]
            if with_steady:  # The single knock-outs are then part of the data.
                scores = [(own[0], np.nan, *own[2:]) for own in scores]
            summary(f"Size {size}" + ", with --steady" * with_steady, scores)


# Each of these gives data, and a function from a held variable and its level to the true means.


def kinetics(seed):
    data = simulation.kinetics(variables=30, seed=seed).data
    exact = {"noise": 0, "intrinsic_noise": 0, "perturbed": 0, "points": 41, "series": 1}
    mutants = simulation.kinetics(variables=30, seed=seed, knockouts=data.variables, **exact).data
    means = mutants.to_frame()[mutants.position_of_row > 20].groupby("series").mean()
    return data, lambda name, level: means.loc[f"{name}_off"].to_numpy()


def linear(seed):
    data, truth = simulation.linear(seed=seed)
    long = simulation.linear(seed=seed, points=30_000).data.values
    source, target = (data.columns(truth[end]) for end in ("source", "target"))
    gains, rest = np.zeros((30, 30)), long[3:].copy()
    for one, other, lag, weight in zip(source, target, truth["lag"], truth["weight"], strict=True):
        gains[other, one] += weight
        rest[:, other] -= weight * long[3 - lag : -lag, one]
    gains += np.diag((rest * long[2:-1]).sum(axis=0) / np.square(long[2:-1]).sum(axis=0))

    def means(name, level):
        held = np.array(data.variables) == name
        return np.linalg.solve(np.eye(30) - gains * ~held[:, None], level * held)

    return data, means


def lorenz96(seed):
    data = simulation.lorenz96(seed=seed).data

    def means(name, level):
        free = (np.array(data.variables) != name)[:, None]

        def slope(x):
            ring = (np.roll(x, -1, axis=0) - np.roll(x, 2, axis=0)) * np.roll(x, 1, axis=0)
            return (ring - x + 10) * free

        state, total = advance(slope, np.where(free, data.values[::4].T, level), 5, 0.02), 0
        for _ in range(50):
            total += (state := advance(slope, state, 0.3, 0.02)).mean(axis=1) / 50
        return total

    return data, means


def cultures(seed):
    options = {"variables": 40, "hidden_activity": 0, "seed": seed}
    data, truth = simulation.cultures(**options)
    many = {**options, "series": 400, "fast": 1, "noise": 0}
    plain, levels = (simulation.cultures(**many, programmes=n).data.values - 8 for n in (0, 3))
    weights = np.zeros((40, 40))
    for target, edges in truth.groupby("target"):
        sources, [column] = data.columns(edges["source"]), data.columns([target])
        weights[sources, column] = np.linalg.lstsq(
            np.tanh(plain[:, sources] / 2), plain[:, column]
        )[0]
    own = levels - np.tanh(levels / 2) @ weights

    def means(name, level):
        state = levels
        for _ in range(10):
            state = np.where(np.array(data.variables) == name, level - 8, state)
            state = own + np.tanh(state / 2) @ weights
        return 8 + state.mean(axis=0)

    return data, means


@cache
def simulated_network(simulator, seed):
    data, means = simulator(seed)
    return lagwire.infer(data), cache(means)


def simulated(seeds=FRESH):
    header("Eight single knock-outs", "Skill", "Coverage", "Width", "One width", "Calls right")
    for simulator in (kinetics, linear, lorenz96, cultures):
        scores = []
        for seed in seeds:
            network, means = simulated_network(simulator, seed)
            names = network.variables[:8]
            if simulator is lorenz96:  # Held at its lowest reading, the true ring blows up.
                tables = (lagwire.predict(network, set={name: 0}) for name in names)
                table = pd.concat(
                    t.assign(perturbation=n) for n, t in zip(names, tables, strict=True)
                )
            else:
                table = lagwire.predict(network, screen=names)
            held = table[table["verdict"] == "held"].set_index("variable")["predicted"]
            truth = {name: means(name, level) for name, level in held.items()}
            table = beside(table, pd.DataFrame(truth, index=list(network.variables)).T)
            scores.append((skill(table, table["baseline"]), *intervals(table), *calls(table)))
        summary(simulator.__name__, scores)


def experiments():
    header("DREAM4 1-3", "AUPR", "Gain from the first five", "From five at random")
    for size, repeats in ((10, 6), (100, 3)):
        scores = []
        for number in (1, 2, 3):
            network = dream4_network(size, number)
            truth = datasets.load(f"dream4_{size}_{number}").truth
            steady = pd.read_csv(dream4(size, number, "steady"), sep="\t")
            generator = np.random.default_rng(number)
            choices = [lagwire.next_experiments(network)["knock_out"][:5]]
            choices += [generator.choice(network.variables, 5, False) for _ in range(repeats)]
            before, gains = lagwire.evaluate(network, truth)["aupr"], []
            for names in choices:
                added = steady[steady["knockout"].isin(names)]
                data = lagwire.read(dream4(size, number, "timeseries"), steady=added)
                gains.append(lagwire.evaluate(lagwire.infer(data), truth)["aupr"] - before)
            scores.append((before, gains[0], np.mean(gains[1:])))
        row(f"Size {size}", *np.mean(scores, axis=0), digits=3)


def left_out(data, number):
    """Infer without one series, or without the last fifth of a lone one, and forecast that."""
    rows = data.series_of_row == number
    if len(data.lengths) == 1:
        rows = data.position_of_row >= 0.8 * len(rows)
    rest, new = data.subset(~rows), data.subset(rows)
    table = lagwire.predict(lagwire.infer(rest), course=new)
    predicted, low, high = (
        table[column].to_numpy().reshape(len(data.variables), -1).T
        for column in ("predicted", "low", "high")
    )
    known = rest.to_frame().mask(rest.held).set_axis(rest.since_start)
    others = known.groupby(level=0).mean()
    others = others.reindex(others.index.union(new.since_start)).interpolate("index")
    others = others.loc[new.since_start] if len(data.lengths) > 1 else known.mean()
    forecasts = np.broadcast_arrays(predicted, new.values[0], others.to_numpy())
    errors = (np.array(forecasts) - new.values) / np.where(data.constant, 1, known.std())
    scored = np.isfinite(errors).all(axis=0) & ~new.held & (new.position_of_row > 0)[:, None]
    covered = ((low <= new.values) & (new.values <= high))[scored].mean()
    return *np.square(errors[:, scored]).mean(axis=1), covered


def dahlquist():
    path = DATA / "as_saved" / "21-genes_50-edges_Dahlquist-data_MM_estimation.xlsx"
    data = lagwire.read(path, sheet="*_log2_expression")
    deleted = {name: name.split("_")[0][1:].upper() for name in data.series}
    return data.with_design(
        knockouts=[f"{s}={g}" for s, g in deleted.items() if g in data.variables]
    )


def series(names=("dahlquist", *MEASURED)):
    header("Left out", "Series", "lagwire", "Nothing changes", "As the others", "Coverage")
    for name in names:
        data = (
            dahlquist()
            if name == "dahlquist"
            else lagwire.read(DATA / "measured" / name / "series.tsv")
        )
        if len(data.variables) > 300:
            data = lagwire.prepare(data, most_variable=300)
        numbers = np.flatnonzero(np.array(data.lengths) > 2)
        numbers = numbers[:: -(-len(numbers) // 5)]
        *squares, covered = np.mean([left_out(data, number) for number in numbers], axis=0)
        row(name, len(numbers), *np.sqrt(squares), covered)


def speed():
    small = dream4_network(100, 1)
    large = lagwire.infer(simulation.kinetics(variables=5000).data)
    hub = large.selected["source"].mode()[0]
    header("Job", "Seconds")
    row("The screen of 100 genes", best_time(lambda: lagwire.predict(small, screen=True)))
    row("The largest hub of 5,000", best_time(lambda: lagwire.predict(large, knock_out=[hub])))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (knockouts, simulated, experiments, series, speed)}
    with quiet_notes():
        for name in sys.argv[1:] or parts:
            parts[name]()
