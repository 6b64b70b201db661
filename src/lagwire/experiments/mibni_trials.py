"""The MIBNI paper's networks, its protocol for each method, and its measures."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from lagwire import methods
from lagwire.core.network import Network
from lagwire.core.series import TimeSeries
from lagwire.engine.quiet import quiet_notes
from lagwire.evaluation import dynamics_accuracy
from lagwire.experiments.trials import Settings
from lagwire.logic.binarise import binarise, kmeans_thresholds
from lagwire.logic.fit_rules import fit_rules

WITHOUT_SWAP = "mibni, no SWAP"
_RIVALS = ("reveal", "bestfit", "bibn", "relnet", "cst", "clr")


def method_names(settings: Settings) -> list[str]:
    names = list(settings.methods or ("mibni", *_RIVALS, methods.DEFAULT))
    return names + [WITHOUT_SWAP] * ("mibni" in names)


def networks(settings: Settings, data: TimeSeries) -> Iterator[tuple[str, Network, float]]:
    """Each method's name, network with rules, and seconds.

    As in the paper, its rivals see 0/1 values, and AND/OR rules are fitted to their edges.
    """
    states = data.replace(values=binarise(data.values, kmeans_thresholds(data.values)))
    for name in method_names(settings):
        if name == WITHOUT_SWAP:
            network, seconds = settings.infer("mibni", data, swap=False)
        elif name == "clr":
            network, seconds = settings.infer(name, states, lag=1)
        else:
            network, seconds = settings.infer(name, data)
        if network is None:
            continue
        if name in _RIVALS or network.model is None:
            with quiet_notes():
                network = fit_rules(network)
        yield name, network, seconds


def by_gene(network: Network, truth: pd.DataFrame) -> pd.DataFrame:
    """The paper's measures for each gene, over all its candidate regulators, itself included."""
    genes, pair = pd.Index(network.variables), ["source", "target"]
    true, selected, found = (
        edges["target"].value_counts().reindex(genes, fill_value=0)
        for edges in (truth, network.selected, network.selected[pair].merge(truth[pair]))
    )
    assert network.model is not None
    dynamics = dynamics_accuracy(network.model, network.data, network.details.thresholds)
    return pd.DataFrame(
        {
            "in_degree": true,
            "precision": found / selected.clip(lower=1),
            "recall": found / true,
            "structural": 1 - (true + selected - 2 * found) / len(genes),
            "dynamics": dynamics["one_step"],
        }
    )


def module(references: Sequence[pd.DataFrame], genes: int, seed: int) -> pd.DataFrame:
    """The wiring among some genes of a reference, grown from one through its neighbours."""
    generator = np.random.default_rng([seed, genes])
    ends = ["source", "target"]
    large = [edges for edges in references if edges[ends].stack().nunique() >= genes]
    edges = large[generator.integers(len(large))]
    edges = edges[edges["source"] != edges["target"]]
    pairs = edges[ends].to_numpy()
    chosen = set(generator.choice(pairs))
    while len(chosen) < genes:
        inside = np.isin(pairs, list(chosen)).sum(axis=1)
        # Where a component is used up, go on in another.
        frontier = pairs[inside == 1] if (inside == 1).any() else pairs[inside == 0]
        chosen.update(generator.choice(frontier))
    return edges.iloc[np.flatnonzero(np.isin(pairs, list(chosen)).all(axis=1))]
