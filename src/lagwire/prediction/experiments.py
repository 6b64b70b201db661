"""Which knock-out to do next."""

import numpy as np
import pandas as pd

from lagwire.core.network import Network, require_network
from lagwire.edge_kinds import gives_probabilities
from lagwire.errors import InputError
from lagwire.prediction.fitting import edge_chances


def next_experiments(network: Network) -> pd.DataFrame:
    """Rank the knock-outs not yet done by how much they would settle about the network.

    A knock-out tests every edge that leaves the variable. `bits` is the entropy of those edges,
    `open_edges` is how many of its unselected edges are expected to be real, and `watch` names the
    targets that are most in doubt.
    """
    require_network(network)
    chance = edge_chances(network)
    if not gives_probabilities(network):
        raise InputError(
            f"Ranking experiments needs the edges' probabilities, and {network.provenance.method} "
            "gives none. Infer with the default method."
        )
    both = np.array([chance, 1 - chance]).clip(1e-12)
    edges = network.edges.assign(
        bits=-(both * np.log2(both)).sum(axis=0), open_edges=chance * ~network.edges["selected"]
    )
    design = network.data.design
    done = {
        each.variable
        for each in design.perturbations
        if each.level is None and not each.as_measured
    }
    edges = edges[~edges["source"].isin({*done, *design.inputs})]
    by_source = edges.sort_values("bits", ascending=False, kind="stable").groupby("source")
    table = by_source[["bits", "open_edges"]].sum()
    table["watch"] = by_source.head(3).groupby("source")["target"].agg(", ".join)
    ranked = table.sort_values("bits", ascending=False, kind="stable")
    return ranked.rename_axis("knock_out").reset_index()
