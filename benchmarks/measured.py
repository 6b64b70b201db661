"""`posterior` on data measured in real systems, beside correlation, dynGENIE3's recipe and PCMCI.

Set LAGWIRE_DATA to the folder that holds `measured/`. Name parts to run only those. For PCMCI, run
as `uv run --with tigramite python -m benchmarks.measured peers`.
"""

import os
import sys
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import average_precision_score, roc_auc_score

import lagwire
from benchmarks.tables import header, row
from lagwire import datasets
from lagwire.engine.quiet import quiet_notes

FOLDER = Path(os.environ.get("LAGWIRE_DATA", ".")) / "measured"
WITH_EDGES = (
    *("bsubtilis", "yeast_cycle", "danube", "flu_districts"),
    *("it_web", "it_antivirus", "sos_full", "chemostat"),
)
WITH_DESCENDANTS = ("hpn_BT20", "hpn_MCF7")
SETS = (*WITH_EDGES, *WITH_DESCENDANTS, "scode_mesc")
MTOR = "mTOR_pS2448"
# PCMCI takes hours past this many variables.
MOST_FOR_PCMCI = 50


class Study(NamedTuple):
    name: str
    data: lagwire.TimeSeries
    regulators: list[str] | None

    def table(self, file):
        return pd.read_csv(FOLDER / self.name / file, sep="\t")

    def matrix(self, edges, column="score"):
        """Sources x targets, 0 where no edge is listed."""
        names = list(self.data.variables)
        cells = edges.groupby(["source", "target"])[column].max().astype(float).unstack()
        return cells.reindex(index=names, columns=names).fillna(0).to_numpy()

    def cells(self, targets=None):
        """The pairs that are scored: the listed regulators by all other variables."""
        names = self.data.variables
        sources, targets = (np.isin(names, each or names) for each in (self.regulators, targets))
        return sources[:, None] & targets & ~np.eye(len(names), dtype=bool)

    @property
    def truth(self):
        return self.matrix(self.table("truth.tsv").assign(score=1)) > 0

    def score(self, scores, targets=None):
        if self.name not in WITH_DESCENDANTS:
            cells = self.cells(targets)
            return average_precision_score(self.truth[cells], scores[cells])
        # The challenge's measure: the widest path from mTOR, against what its inhibitor moved.
        width = scores[self.data.variables.index(MTOR)]
        for _ in scores:
            width = np.maximum(width, np.minimum(width[:, None], scores).max(axis=0))
        moved = self.table("descendants.tsv").set_index("protein").drop(MTOR, errors="ignore")
        width = pd.Series(width, self.data.variables)
        columns = (own.dropna() for _, own in moved.items() if own.nunique() > 1)
        return np.mean([roc_auc_score(own, width[own.index]) for own in columns])

    def infer(self, method=lagwire.posterior, **options):
        return method(self.data, regulators=self.regulators, **options)


@cache
def study(name):
    listed = FOLDER / name / "regulators.txt"
    regulators = listed.read_text().split() if listed.exists() else None
    return Study(name, lagwire.read(FOLDER / name / "series.tsv"), regulators)


def lift(scores):
    """The geometric mean of AUPR over chance, of scores by the name of their set."""
    chance = {name: study(name).truth[study(name).cells()].mean() for name in WITH_EDGES}
    return np.exp(
        np.mean([np.log(scores[name] / chance[name]) for name in scores if name in chance])
    )


def correlation(own):
    scores = np.abs(own.data.to_frame().corr().fillna(0).to_numpy())
    return scores * own.cells()


def dyngenie3(own, trees=100):
    """Huynh-Thu and Geurts 2018: a forest for each target's change plus its decay."""
    data = own.data
    values = data.to_frame().interpolate(limit_direction="both").to_numpy()
    values = values - np.minimum(values.min(axis=0), 0)
    earlier, later = data.pairs(1)
    decay = np.zeros(values.shape[1])
    for name in data.series:
        course, times = values[data.rows_of(name)].clip(1e-6), data.times[data.rows_of(name)]
        span = np.abs(times[course.argmax(axis=0)] - times[course.argmin(axis=0)]).clip(1e-12)
        decay = np.maximum(decay, np.log(course.max(axis=0) / course.min(axis=0)) / span)
    output = (values[later] - values[earlier]) / data.steps[:, None] + decay * values[earlier]
    sources = np.flatnonzero(own.cells().any(axis=1))
    scores = np.zeros((values.shape[1],) * 2)
    for target, column in enumerate(output.T):
        forest = RandomForestRegressor(trees, max_features="sqrt", random_state=0, n_jobs=-1)
        importance = forest.fit(values[earlier][:, sources], column).feature_importances_
        scores[sources, target] = importance * (sources != target)
    return scores / (scores.sum(axis=0) + 1e-300)


def pcmci(own):
    if len(own.data.variables) > MOST_FOR_PCMCI or not find_spec("tigramite"):
        return None
    from benchmarks.pcmci import pcmci

    filled = own.data.to_frame().interpolate(limit_direction="both").to_numpy()
    return own.matrix(pcmci(own.data.replace(values=filled), shortest=0)) * own.cells()


def peers():
    header("Method", *SETS, "Lift")
    for method in (correlation, pcmci, dyngenie3):
        found = {name: method(study(name)) for name in SETS}
        scores = {name: study(name).score(each) for name, each in found.items() if each is not None}
        whole = lift(scores) if len(scores) == len(SETS) else "n/a"
        row(method.__name__, *(scores.get(name, "n/a") for name in SETS), whole, digits=3)


def default():
    header("Data", "Chance", "Score", "Selected", "Share in the reference", "Undirected pairs")
    scores = {}
    for own in map(study, SETS):
        network = own.infer()
        scores[own.name], selected = own.score(own.matrix(network.edges)), len(network.selected)
        chance, right = 0.5, "n/a"
        if own.name not in WITH_DESCENDANTS:
            chance = own.truth[own.cells()].mean()
            right = own.truth[own.matrix(network.edges) > 0.5].mean() if selected else right
        row(own.name, chance, scores[own.name], selected, right, len(network.undirected), digits=3)
    print(f"\nLift: {lift(scores):.2f}")


def priors():
    header("Data", "Prior", "AUPR on held-out targets", "Trust", "Processor seconds")
    calibration = []
    for own in map(study, WITH_EDGES[:2]):
        prior, random = own.table("prior.tsv"), np.random.default_rng(0)
        held = (FOLDER / own.name / "held_out_targets.txt").read_text().split()
        strangers = random.choice(sorted(set(own.data.variables) - set(held)), len(prior))
        for label, targets in {
            "as given": prior["target"],
            "30% wrong": prior["target"].mask(random.random(len(prior)) < 0.3, strangers),
            "shuffled": random.permutation(prior["target"]),
            "none": None,
        }.items():
            start = time.process_time()
            network = own.infer(prior=None if targets is None else prior.assign(target=targets))
            seconds, scores = time.process_time() - start, own.matrix(network.edges)
            trust = network.details.get("prior_trust", "n/a")
            row(own.name, label, own.score(scores, held), trust, round(seconds), digits=3)
            if label == "as given":
                cells = own.cells(held)
                calibration.append(pd.DataFrame({"score": scores[cells], "true": own.truth[cells]}))
    header("Held-out pairs", "Mean score", "Share in the reference")
    pairs = pd.concat(calibration, ignore_index=True)
    for _, part in pairs.groupby(np.digitize(pairs["score"], [0.1, 0.3, 0.5, 0.8])):
        row(len(part), part["score"].mean(), part["true"].mean(), digits=3)


def genome():
    data, truth = lagwire.simulation.cultures(
        variables=4000, regulators=0.02, unregulated=0.7, seed=100
    )
    held = list(data.variables[80::3])
    prior = truth[~truth["target"].isin(held)]
    found = lagwire.infer(data, prior=prior, regulators=data.variables[:80]).selected
    found = found[found["target"].isin(held)]
    free = set(held) - set(truth["target"])
    header("Held-out genes with no regulator", "Handed one", "New edges", "Share true")
    right = len(found.merge(truth, on=["source", "target"])) / len(found)
    row(len(free), len(free & set(found["target"])), len(found), right)


def steady():
    header("DREAM4 1 to 3", "AUPR from time series", "With steady samples")
    for size in (10, 100):
        scores = []
        for number in (1, 2, 3):
            own = datasets.load(f"dream4_{size}_{number}")
            samples = FOLDER.parent / f"dream4/insilico_size{size}_{number}_steady.tsv"
            runs = (lagwire.infer(own.data, steady=each) for each in (None, samples))
            scores.append([lagwire.evaluate(network, own.truth)["aupr"] for network in runs])
        row(f"Size {size}", *np.mean(scores, axis=0), digits=3)


if __name__ == "__main__":
    with quiet_notes():
        for part in (default, peers, priors, genome, steady):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
