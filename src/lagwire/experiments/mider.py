"""The MIDER paper's benchmarks B1 to B7, scored without direction as there."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from lagwire import datasets, figures, methods
from lagwire.engine.quiet import quiet_notes
from lagwire.evaluation import Evaluation, evaluate
from lagwire.experiments import charts
from lagwire.experiments.findings import Findings
from lagwire.experiments.trials import Settings, announce, means
from lagwire.figures import style
from lagwire.methods.community import PAPERS_FIVE

_IN_PAPER = (*PAPERS_FIVE, "community")
_MEASURES = {"precision": "Precision", "recall": "Recall", "aupr": "AUPR"}


def run(settings: Settings) -> Findings:
    numbers = (2, 3) if settings.size == "tiny" else range(1, 8)
    with quiet_notes():
        loaded = {f"B{number}": datasets.load(f"mider_b{number}") for number in numbers}
    names = list(settings.methods or dict.fromkeys([*_IN_PAPER, *methods.NAMES]))
    results: dict[str, dict[str, Evaluation]] = {}
    rows: list[dict[str, Any]] = []
    for benchmark, dataset in loaded.items():
        announce(benchmark)
        networks = {name: settings.infer(name, dataset.data)[0] for name in names}
        found = results[benchmark] = {
            name: evaluate(network, dataset.truth, directed=False)
            for name, network in networks.items()
            if network
        }
        for name in names:
            values = {each: found[name][each] if name in found else math.nan for each in _MEASURES}
            rows.append({"benchmark": benchmark, "method": name, **values})
    runs = pd.DataFrame(rows)

    tables = {title: means(runs, each, "benchmark") for each, title in _MEASURES.items()}
    chance = [
        evaluate(dataset.truth, dataset.truth, directed=False).measures["aupr"].chance
        for dataset in loaded.values()
    ]
    tables["Precision"].loc["chance"] = tables["AUPR"].loc["chance"] = chance
    tables["Recall"].loc["chance"] = math.nan
    pictures = {"maps": charts.colour_maps(tables)}
    first = [name for name in names if name in (*_IN_PAPER, methods.DEFAULT)]
    others = [name for name in names if name not in first]
    for ending, shown in {"curves": first, "other_curves": others}.items():
        if shown:
            pictures[ending] = _curves(results, shown)
    if set(_IN_PAPER) <= set(names):
        tables["The paper's claims"] = _claims(tables["Precision"], tables["Recall"])
    summary = (
        "Each method runs at its defaults, and direction is ignored. Precision is n/a where no "
        "edge is selected. The data are from Villaverde et al. 2014. The references of B1, B2, B3 "
        "and B5 are model-reconstructed, and B1's is unsure."
    )
    return Findings("mider", summary, runs, tables, pictures)


@style.styled
def _curves(results: Mapping[str, Mapping[str, Evaluation]], names: Sequence[str]) -> Figure:
    columns = min(4, len(results))
    rows = math.ceil(len(results) / columns)
    sheet = style.figure(2.1 * columns + 1.4, 2.2 * rows + 0.4)
    # A method that refused keeps its colour, with nothing drawn.
    nothing = pd.DataFrame({"recall": [], "precision": []})
    for place, (benchmark, found) in enumerate(results.items(), start=1):
        figures.precision_recall(
            {name: found[name].curve if name in found else nothing for name in names},
            {name: (scores["recall"], scores["precision"]) for name, scores in found.items()},
            chance=next((scores.measures["aupr"].chance for scores in found.values()), None),
            title=benchmark,
            axes=sheet.add_subplot(rows, columns, place),
        )
    return sheet


def _claims(precision: pd.DataFrame, recall: pd.DataFrame) -> pd.DataFrame:
    """On which benchmarks each of the paper's claims holds, there and here."""
    precision, recall = precision.fillna(0), recall.fillna(0)
    five = list(PAPERS_FIVE)
    most_precise = precision.loc["mider"] >= precision.loc[five].max()
    perfect = (precision == 1) & (recall == 1)
    beaten = (precision > precision.loc["community"]) & (recall > recall.loc["community"])
    claims = {
        "mider has the highest precision of the five": ("B1 B2 B3 B4 B5", most_precise),
        "mider has the highest recall as well": (
            "B3 B4",
            most_precise & (recall.loc["mider"] >= recall.loc[five].max()),
        ),
        "mider is perfect": ("B3", perfect.loc["mider"]),
        "aracne is perfect": ("B3", perfect.loc["aracne"]),
        "none of the five beats the community on both": (
            "B1 B2 B4 B5 B6 B7",
            ~beaten.loc[five].any(),
        ),
    }
    rows = [
        (claim, paper, " ".join(precision.columns[holds.to_numpy()]) or "none")
        for claim, (paper, holds) in claims.items()
    ]
    return pd.DataFrame(rows, columns=["claim", "paper", "here"]).set_index("claim")
