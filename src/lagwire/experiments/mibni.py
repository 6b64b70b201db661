"""The MIBNI paper's experiments on random networks (Barman and Kwon 2017)."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lagwire import datasets, simulation
from lagwire.errors import counted, listing
from lagwire.experiments import charts, mibni_cases
from lagwire.experiments.findings import Findings
from lagwire.experiments.mibni_trials import by_gene, module, networks
from lagwire.experiments.trials import Settings, announce, means
from lagwire.simulation import Simulation


class _Plan(NamedTuple):
    sizes: tuple[int, ...]
    lengths: tuple[int, ...]
    repeats: int


_PLANS = {
    "tiny": _Plan((10,), (10,), 1),
    "small": _Plan((10, 40, 70, 100), (10, 30, 70, 110), 5),
    "full": _Plan(tuple(range(10, 101, 10)), tuple(range(10, 111, 10)), 30),
}
_SHORT_POINTS = 5
_GENES_BY_LENGTH = 50
_REFERENCES = ("dream3_100_ecoli1", *(f"ecoli_gnw_64_{number}" for number in range(1, 6)))
_MEASURES = {
    "precision": "Precision",
    "recall": "Recall",
    "structural": "Structural accuracy",
    "dynamics": "Dynamics accuracy",
}
_BARABASI_ALBERT, _KINETICS, _LENGTH = "BA", "GNW", "length"


def run(settings: Settings) -> Findings:
    plan = _PLANS[settings.size]
    # First, since they also compile the methods, which must not count as running time.
    cases = mibni_cases.tables(settings)
    parts = [
        by_gene(network, truth).assign(
            **labels, states=len(np.unique(data.values, axis=0)), method=name, seconds=seconds
        )
        for labels, (data, truth) in _simulations(plan, settings.seed)
        for name, network, seconds in networks(settings, data)
    ]
    runs = pd.concat(parts).rename_axis("gene").reset_index()
    runs["setting"] = runs["experiment"] + ", " + runs["series"]
    # Genes without regulators have no recall, and the paper's classes start at one.
    genes = runs[runs["in_degree"] > 0]
    by_size, by_length = (genes[(genes["experiment"] == _LENGTH) == flag] for flag in (False, True))

    tables = {title: means(by_size, each, "setting") for each, title in _MEASURES.items()}
    missed = by_size["in_degree"] / by_size["genes"]
    tables["Structural accuracy"].loc["no edges"] = 1 - missed.groupby(by_size["setting"]).mean()
    for series, part in by_size[by_size["experiment"] == _BARABASI_ALBERT].groupby("series"):
        by_degree = means(part, "recall", "in_degree").sort_index(axis=1)
        tables[f"Recall by in-degree (BA, {series})"] = by_degree
    each_run = by_size.drop_duplicates(["setting", "genes", "network", "method"])
    tables |= _running_times(each_run)
    figures = {
        "in_degree": _panels(
            by_size[by_size["in_degree"] <= 9], "setting", "in_degree", "In-degree"
        ),
        "size": _panels(by_size, "setting", "genes", "Genes"),
        "length": _panels(by_length, "series", "points", "Time points in all"),
    }
    states = each_run.loc[each_run["setting"] == f"{_BARABASI_ALBERT}, one long", "states"].median()
    summary = (
        f"Size {settings.size}: {counted(plan.repeats, 'network')} each of "
        f"{listing(plan.sizes, 10)} genes, with ten more time points than genes, as one long "
        f"series and as short ones of {_SHORT_POINTS} points. BA is Barab\u00e1si-Albert AND/OR "
        "networks, and GNW is kinetics on modules of E. coli. Series length varies on BA networks "
        f"of {_GENES_BY_LENGTH} genes. Values are means over genes, and a gene without selected "
        f"regulators has precision 0. A long BA series shows a median of {states:.0f} states."
    )
    return Findings("mibni", summary, runs, tables | cases, figures)


def _running_times(runs: pd.DataFrame) -> dict[str, pd.DataFrame]:
    largest, seconds = runs["genes"].max(), means(runs, "seconds", "setting")
    tables = {
        f"Seconds per network of {largest} genes": means(
            runs[runs["genes"] == largest], "seconds", "setting"
        )
    }
    if "mibni" in seconds.index:
        tables["Running time over all sizes, relative to mibni"] = seconds / seconds.loc["mibni"]
    return tables


def _panels(genes: pd.DataFrame, rows: str, across: str, label: str) -> Figure:
    return charts.lines(
        {
            str(name): {title: means(part, each, across) for each, title in _MEASURES.items()}
            for name, part in genes.groupby(rows, sort=False)
        },
        label,
    )


def _simulations(plan: _Plan, seed: int) -> Iterator[tuple[dict[str, Any], Simulation]]:
    """Each network as one long series, and as short ones with as many points in all."""
    references = [datasets.load(name).truth for name in _REFERENCES]
    cells = [
        *((kind, size, size + 10) for kind in (_BARABASI_ALBERT, _KINETICS) for size in plan.sizes),
        *((_LENGTH, _GENES_BY_LENGTH, points) for points in plan.lengths),
    ]
    for experiment, genes, points in cells:
        announce(f"{experiment}: {genes} genes, {points} points")
        for repeat, short in product(range(plan.repeats), (False, True)):
            own_seed = (seed * 1000 + genes) * 1000 + repeat
            each = _SHORT_POINTS if short else points
            options: dict[str, Any] = {"points": each, "series": points // each, "seed": own_seed}
            labels = {"experiment": experiment, "genes": genes, "points": points, "network": repeat}
            labels["series"] = "many short" if short else "one long"
            if experiment == _KINETICS:
                yield labels, simulation.kinetics(module(references, genes, own_seed), **options)
            else:
                yield labels, simulation.barabasi_albert(variables=genes, **options)
