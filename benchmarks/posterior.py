"""The statistical checks of `posterior` on continuous data. Name parts to run only those.

Needs the public data: set LAGWIRE_DATA, or let lagwire download them.
"""

import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import best_time
from lagwire import datasets, simulation
from lagwire.engine.quiet import quiet_notes
from lagwire.figures import palette, style
from lagwire.methods.posterior import posterior, variant
from lagwire.methods.posterior.settings import Budget

# The defaults were chosen on simulations with lower seeds.
FRESH = range(100, 105)


def public(prefix):
    return [(s.data, s.truth) for s in map(datasets.load, datasets.names(prefix))]


def nine_series(prefix):
    return [(data.subset(data.series_of_row < 9), truth) for data, truth in public(prefix)]


def fresh(simulator, **options):
    return [tuple(simulator(seed=seed, **options)) for seed in FRESH]


SIMULATED = {
    "DREAM4 size 100": lambda: public("dream4_100_"),
    "DREAM4 size 10": lambda: public("dream4_10_"),
    "DREAM3 size 100": lambda: public("dream3_100_"),
    "DREAM3 size 50": lambda: public("dream3_50_"),
    "DREAM3 size 10": lambda: public("dream3_10_"),
    "E. coli 16, nine series": lambda: nine_series("ecoli_gnw_16_"),
    "E. coli 32, nine series": lambda: nine_series("ecoli_gnw_32_"),
    "E. coli 64, nine series": lambda: nine_series("ecoli_gnw_64_"),
    "Linear, 30 x 300": lambda: fresh(simulation.linear),
    "Lorenz-96, 20 x 250": lambda: fresh(simulation.lorenz96),
    "Kinetics, 40 genes, inputs end at 70%": lambda: fresh(
        simulation.kinetics, variables=40, release=0.7
    ),
    "Kinetics, 20 genes, random starts": lambda: fresh(
        simulation.kinetics, start="random", perturbed=0, points=12
    ),
}
CULTURES = {
    "Cultures, 100 genes": lambda: fresh(simulation.cultures),
    "Cultures, one series of 800, 20 genes": lambda: fresh(
        simulation.cultures, variables=20, regulators=0.7, series=1, points=800, programmes=1
    ),
    "Cultures, 200 genes, 30 listed regulators": lambda: fresh(
        simulation.cultures, variables=200, regulators=0.15
    ),
}
UNDIRECTED = {
    "MIDER's B2": lambda: public("mider_b2"),
    "MIDER's B3": lambda: public("mider_b3"),
    "MIDER's B5": lambda: public("mider_b5"),
    "Reaction chains of 6": lambda: fresh(simulation.reactions, species=6, noise=0.002),
}
MEASURED = {"IRMA": lambda: public("irma_measured"), "SOS": lambda: public("sos_measured")}


@cache
def results(label):
    pairs = (SIMULATED | CULTURES | UNDIRECTED | MEASURED)[label]()
    regulators = [f"G{number + 1}" for number in range(30)] if "listed" in label else None
    return [(lagwire.infer(data, regulators=regulators), truth) for data, truth in pairs]


def accuracy():
    measures = ("aupr", "auroc", "mcc", "f1", "precision", "recall", "sign_accuracy")
    header(
        "Data", "Sets", "Chance AUPR", "AUPR", "AUROC", "MCC", "F1", "Precision", "Recall", "Signs"
    )
    for label in SIMULATED | CULTURES | MEASURED | UNDIRECTED:
        directed = label not in UNDIRECTED
        scores = [lagwire.evaluate(*pair, directed=directed) for pair in results(label)]
        table = pd.DataFrame(
            [[s.measures["aupr"].chance, *(s[m] for m in measures)] for s in scores]
        )
        title = label if directed else f"{label}, undirected"
        row(title, len(scores), *table.mean().astype(object).fillna("n/a"), digits=3)


def reliability(labels, bins):
    edges = pd.concat(
        network.edges.merge(truth[["source", "target"]].drop_duplicates(), "left", indicator=True)
        for label in labels
        for network, truth in results(label)
    )
    parts = edges.assign(true=edges["_merge"] == "both").groupby(np.digitize(edges["score"], bins))
    table = parts.agg(edges=("score", "size"), probability=("score", "mean"), true=("true", "mean"))
    header("Edges", "Mean probability", "Share true")
    for line in table.itertuples(index=False):
        row(*line)
    return table


def calibration():
    reliability(CULTURES, [0.1, 0.3, 0.5, 0.7, 0.9])
    table = reliability(SIMULATED, np.arange(1, 10) / 10)
    sheet = style.figure(4.2, 4)
    axes = sheet.subplots()
    axes.fill_between([0, 1], [-0.15, 0.85], [0.15, 1.15], color=palette.PALE, label="within 0.15")
    axes.plot([0, 1], [0, 1], color=palette.RULE)
    error = 2 * np.sqrt(table["true"] * (1 - table["true"]) / table["edges"])
    axes.errorbar(table["probability"], table["true"], error, fmt="o-", label="± 2 standard errors")
    axes.set(
        xlim=(0, 1), ylim=(0, 1), xlabel="Probability given", ylabel="Share of edges that are true"
    )
    axes.legend(loc="upper left")
    style.save(sheet, Path(__file__).parents[1] / "docs/images/reliability.png")


def unrelated():
    time = np.linspace(0, 1, 100)[:, None]

    def noise(random, rows=100):
        return random.normal(size=(rows, 100))

    def rises(random):
        return np.tanh((time - random.random(100)) * random.uniform(2, 10, 100))

    header(
        "100 unrelated variables, 100 points",
        "Selected edges, five draws",
        "Undirected pairs, mean",
    )
    for label, draw in {
        "White noise": noise,
        "White noise, ten points": lambda r: noise(r, 10),
        "Random walks": lambda r: noise(r).cumsum(0),
        "Random walks, ten points": lambda r: noise(r, 10).cumsum(0),
        "Random walks, thirty points": lambda r: noise(r, 30).cumsum(0),
        "Straight trends": lambda r: 5 * time * noise(r, 1) + noise(r) / 2,
        "Faint straight trends": lambda r: 5 * time * noise(r, 1) + 2 * noise(r),
        "Trends that differ among five series": lambda r: (
            5 * np.tile(time[::5], (5, 1)) * noise(r, 5).repeat(20, 0) + noise(r) / 2
        ),
        "Power-law trends": lambda r: (
            5 * time ** r.uniform(0.3, 3, 100) * noise(r, 1) + noise(r) / 5
        ),
        "S-shaped trends": lambda r: 2 * rises(r) * noise(r, 1) + noise(r) / 3,
        "Groups of five that share 70% of their noise": lambda r: (
            noise(r) + 1.5 * noise(r)[:, :20].repeat(5, 1)
        ),
        "Log-normal noise": lambda r: np.exp(noise(r)),
        "Counts, nine in ten zero": lambda r: r.poisson(0.1, (100, 100)),
        "Random walks of random walks": lambda r: noise(r).cumsum(0).cumsum(0),
    }.items():
        lengths = [20] * 5 if "five series" in label else None
        draws = (draw(np.random.default_rng(seed)) for seed in FRESH)
        sets = (lagwire.TimeSeries(values, lengths=lengths) for values in draws)
        networks = list(map(lagwire.infer, sets))
        pairs = np.mean([len(each.undirected) for each in networks])
        row(label, ", ".join(str(len(each.selected)) for each in networks), pairs, digits=1)


def damage():
    def thinned(data, random):
        return data.subset(random.random(len(data.values)) > 0.3)

    def blanked(data, random):
        blank = random.random(data.values.shape) < 0.05
        return data.replace(values=np.where(blank, np.nan, data.values))

    header("Mean AUPR", "DREAM4 size 100", "DREAM4 size 10")
    for label, change in {
        "Whole": lambda data, random: data,
        "5% of cells blank": blanked,
        "30% of time points removed": thinned,
        "The same, times ignored": lambda data, random: thinned(data, random).replace(times=None),
    }.items():
        means = [
            np.mean(
                [
                    lagwire.evaluate(lagwire.infer(change(data, random)), truth)["aupr"]
                    for data, truth in public(prefix)
                    for random in map(np.random.default_rng, range(draws))
                ]
            )
            for prefix, draws in (("dream4_100_", 1), ("dream4_10_", 4))
        ]
        row(label, *means, digits=3)


def seeds():
    header("DREAM4 size 100", "Selected, seed 0", "Seed 1", "Both", "Share of their mean")
    for number, (network, _) in enumerate(results("DREAM4 size 100"), 1):
        one, other = network.selected, lagwire.infer(network.data, seed=1).selected
        both = len(one.merge(other, on=["source", "target"]))
        row(number, len(one), len(other), both, 2 * both / (len(one) + len(other)))


def screening():
    header("Mean AUPR at 500 variables", "Screened", "Not screened")
    for label, simulator, options in (
        ("Linear, 200 points", simulation.linear, {"points": 200}),
        ("Kinetics, 210 points", simulation.kinetics, {}),
    ):
        sets = [simulator(variables=500, seed=seed, **options) for seed in FRESH[:2]]
        unscreened = Budget(
            efforts=tuple(e._replace(candidates=(500, 500)) for e in Budget().efforts)
        )
        means = [
            np.mean([lagwire.evaluate(method(s.data), s.truth)["aupr"] for s in sets])
            for method in (posterior, variant(budget=unscreened))
        ]
        row(label, *means, digits=3)


def speed():
    header("Warm, in Python", "Seconds, slowest network")
    times = [best_time(partial(lagwire.infer, data)) for data, _ in public("dream4_100_")]
    row("DREAM4 size 100", max(times))


if __name__ == "__main__":
    with quiet_notes():
        for part in (accuracy, calibration, unrelated, damage, seeds, screening, speed):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
