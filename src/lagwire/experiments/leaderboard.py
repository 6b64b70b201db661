"""All methods, at their defaults, on the public benchmarks."""

import math
from typing import Any

import pandas as pd

from lagwire import datasets, methods
from lagwire.evaluation import evaluate
from lagwire.experiments import charts
from lagwire.experiments.findings import Findings
from lagwire.experiments.trials import Settings, announce, means

# How the names of each group's data sets start.
GROUPS = {
    "DREAM3 10": "dream3_10_",
    "DREAM3 50": "dream3_50_",
    "DREAM3 100": "dream3_100_",
    "DREAM4 10": "dream4_10_",
    "DREAM4 100": "dream4_100_",
    "E. coli 16": "ecoli_gnw_16_",
    "E. coli 32": "ecoli_gnw_32_",
    "E. coli 64": "ecoli_gnw_64_",
    "Boolean clean": "boolean_clean_",
    "Boolean noisy": "boolean_noisy_",
}
_TINY = ("DREAM3 10", "DREAM4 10", "E. coli 16", "Boolean noisy")
_MEASURES = {"aupr": "AUPR", "auroc": "AUROC", "f1": "F1", "mcc": "MCC"}


def run(settings: Settings) -> Findings:
    groups = _TINY if settings.size == "tiny" else GROUPS
    most = None if settings.size == "full" else 1
    chosen = {name: group for group in groups for name in datasets.names(GROUPS[group])[:most]}
    # Loaded first, so that a missing file shows before any work.
    loaded = {name: datasets.load(name) for name in chosen}
    # Compiling is not part of the time, and 0/1 data have kernels of their own.
    warm_ups = {dataset.data.is_binary: name for name, dataset in reversed(loaded.items())}
    rows: list[dict[str, Any]] = []
    for name, dataset in loaded.items():
        announce(name)
        place = {"group": chosen[name], "data": name}
        for method in settings.methods or methods.NAMES:
            if name in warm_ups.values():
                settings.infer(method, dataset.data)
            network, seconds = settings.infer(method, dataset.data)
            scores = evaluate(network, dataset.truth) if network else None
            values = {each: scores[each] if scores else math.nan for each in _MEASURES}
            rows.append({**place, "method": method, **values, "seconds": seconds})
        # A selection of as many edges as are true sets the chance level of F1.
        lucky = evaluate(dataset.truth, dataset.truth).measures
        rows.append({**place, "method": "chance", **{m: lucky[m].chance for m in _MEASURES}})
    runs = pd.DataFrame(rows)

    order = means(runs, "aupr", "group").fillna(0).mean(axis=1).sort_values(ascending=False).index
    tables = {title: means(runs, each, "group").loc[order] for each, title in _MEASURES.items()}
    tables["Seconds per network"] = means(runs, "seconds", "group").loc[order].drop("chance")
    credits = " ".join(dict.fromkeys(dataset.credit for dataset in loaded.values()))
    summary = (
        f"Means over {len(loaded)} data sets (size {settings.size}), for directed edges without "
        "self-edges. Each method runs at its defaults on all series. F1 and MCC are those of its "
        f"own selection; n/a means that it refused a data set.\n\n{credits}"
    )
    figure = charts.colour_maps({title: tables[title] for title in ("AUPR", "F1")})
    return Findings("leaderboard", summary, runs, tables, {"scores": figure})
