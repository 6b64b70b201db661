"""Which regulators matter, and when they act. Any network's edges and data tell."""

import numpy as np
import pandas as pd

from lagwire.core.network import Network, require_network
from lagwire.edge_kinds import gives_probabilities, has_basis
from lagwire.numerics.correlation import standardise

# From this probability on, a target speaks for its regulator's activity.
LIKELY = 0.2


def regulators(network: Network) -> pd.DataFrame:
    """A row for each regulator, the one with the most targets first.

    Parameters
    ----------
    network
        An inferred network.

    Returns
    -------
    pandas.DataFrame
        `regulator`; `expected_targets`, the sum of its edges' probabilities; `selected_targets`;
        `probability`, that it acts on anything; `activity_from`, the number of targets behind
        its activity; `highest_in` and `lowest_in`, the conditions with the highest and the lowest
        mean activity; and `difference`, between those means. What cannot be told is missing.
    """
    table = _ranking(network)
    used = regulons(network)["source"].value_counts()
    table["activity_from"] = used.reindex(table.index, fill_value=0)
    data = network.data
    means = activities(network).groupby(np.repeat(data.conditions, data.lengths)).mean()
    means = means.loc[:, means.count() > 1]
    contrast = {"highest_in": means.idxmax(), "lowest_in": means.idxmin()}
    table = table.assign(**contrast, difference=means.max() - means.min())
    return table.rename_axis("regulator").reset_index()


def activities(network: Network) -> pd.DataFrame:
    """Each regulator's activity, indexed by series and time, in the order of `regulators`.

    It is the mean of its likely targets' standardised levels, signed and weighted by probability.
    A regulator with no such target gets its own standardised level.

    Parameters
    ----------
    network
        An inferred network.
    """
    names, data = _ranking(network).index, network.data
    levels = standardise(np.where(data.wild, np.nan, data.values)).T
    activity = levels[:, data.columns(names)]
    for source, regulon in regulons(network).groupby("source"):
        targets, share = levels[:, data.columns(regulon["target"])], regulon["share"].to_numpy()
        present = ~np.isnan(targets) @ np.abs(share)
        mean = np.nan_to_num(targets) @ share / np.where(present > 0, present, np.nan)
        activity[:, names.get_loc(source)] = mean
    return pd.DataFrame(activity, data.timeline().to_frame().index, list(names))


def regulons(network: Network) -> pd.DataFrame:
    """The likely edges of known sign, each with its signed `share` in its source's activity."""
    edges = network.edges
    weight = edges["score"] if gives_probabilities(network) else edges["selected"].astype(float)
    edges = edges.assign(weight=weight)[(weight >= LIKELY) & (edges["sign"] != 0)]
    edges = edges[edges["source"] != edges["target"]]
    total = edges.groupby("source")["weight"].transform("sum")
    return edges[["source", "target"]].assign(share=edges["sign"] * edges["weight"] / total)


def _ranking(network: Network) -> pd.DataFrame:
    require_network(network)
    edges = network.edges[network.edges["source"] != network.edges["target"]]
    # An edge that the user required is no evidence, and other scores are no probabilities.
    chance = edges["score"].mask(has_basis(edges, "assumed"), 0)
    source = edges["source"]
    table = pd.DataFrame(
        {
            "expected_targets": chance.groupby(source).sum(),
            "selected_targets": edges["selected"].groupby(source).sum(),
            "probability": _acts(edges.assign(score=chance)),
        }
    )
    if not gives_probabilities(network):
        table[["expected_targets", "probability"]] = np.nan
    return table.sort_values(["expected_targets", "selected_targets"], ascending=False)


def _acts(edges: pd.DataFrame) -> pd.Series[float]:
    """The probability that at least one of a source's edges is real.

    Were the edges independent, it would be 1 - prod(1 - p), which any long list drives to 1. But
    they stand or fall together, so the k-th best counts 1/k as much. Of those that one cause could
    have raised all at once, a prior's list or a common driver at the same time, only the best does.
    """
    edges = edges.sort_values("score", ascending=False, kind="stable")
    as_one = has_basis(edges, "known") | (edges["lag"] == 0)
    edges = edges[~(as_one & edges["source"].where(as_one).duplicated())]
    rank = edges.groupby("source").cumcount() + 1
    absent = (1 - edges["score"].clip(0, 1)) ** (1 / rank)
    return 1 - absent.groupby(edges["source"]).prod()
