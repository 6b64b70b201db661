"""The MIBNI paper's two case studies."""

from collections import Counter

import pandas as pd

from lagwire import datasets
from lagwire.core.series import TimeSeries
from lagwire.evaluation import evaluate
from lagwire.experiments.mibni_trials import WITHOUT_SWAP, networks
from lagwire.experiments.trials import Settings

# The true edges found and the dynamics accuracy, as the paper prints them.
_PAPERS_ECOLI = {
    "mibni": (7, 0.97),
    "reveal": (4, 0.93),
    "bestfit": (5, 0.95),
    "bibn": (4, 0.92),
    "relnet": (3, 0.87),
    "cst": (2, 0.89),
    "clr": (4, 0.81),
}
_PAPERS_YEAST = {
    "mibni": (14, 0.98),
    "reveal": (10, 0.92),
    "bestfit": (12, 0.88),
    "bibn": (10, 0.90),
    "relnet": (4, 0.87),
    "cst": (11, 0.86),
    "clr": (12, 0.84),
}


def tables(settings: Settings) -> dict[str, pd.DataFrame]:
    ecoli, yeast = map(datasets.load, ("dream3_10_ecoli1", "fission_yeast_trajectory"))
    # The paper does not say which of the four series it used.
    each_series = [
        TimeSeries(rows.to_numpy(), ecoli.data.variables)
        for _, rows in ecoli.data.to_frame().groupby("series", sort=False)
    ]
    return {
        "E. coli (11 edges), each of the four series in turn": _case(
            settings, each_series, ecoli.truth, _PAPERS_ECOLI
        ),
        "Fission yeast (23 edges)": _case(settings, [yeast.data], yeast.truth, _PAPERS_YEAST),
    }


def _case(
    settings: Settings,
    series: list[TimeSeries],
    truth: pd.DataFrame,
    paper: dict[str, tuple[int, float]],
) -> pd.DataFrame:
    rows = []
    for data in series:
        found = {name: got for name, got, _ in networks(settings, data) if name != WITHOUT_SWAP}
        hits = {
            name: got.selected.merge(truth[["source", "target"]]) for name, got in found.items()
        }
        true = {name: list(hit["source"] + "\u2192" + hit["target"]) for name, hit in hits.items()}
        finders = Counter(edge for edges in true.values() for edge in edges)
        for name, network in found.items():
            scores = evaluate(network, truth, self_edges=True)
            alone = " ".join(edge for edge in true[name] if finders[edge] == 1)
            rows.append(
                {
                    "method": name,
                    "true": str(scores.counts.true_positives),
                    "false": str(scores.counts.false_positives),
                    "structural": f"{scores['structural_accuracy']:.2f}",
                    "dynamics": f"{scores['one_step_accuracy']:.2f}",
                    "true edges that no other finds": alone or "none",
                }
            )
    table = pd.DataFrame(rows).groupby("method", sort=False).agg(", ".join)
    printed = pd.DataFrame(
        [(str(edges), f"{dynamics:.2f}") for edges, dynamics in paper.values()],
        index=list(paper),
        columns=["paper: true", "paper: dynamics"],
    )
    return table.join(printed).fillna("")
