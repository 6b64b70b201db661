"""What a network's scores are, and where its edges come from."""

import numpy as np
import pandas as pd

from lagwire import methods
from lagwire.arrays import Flags
from lagwire.core.network import Network


def gives_probabilities(network: Network) -> bool:
    method = network.provenance.method
    return method in methods.NAMES and methods.get(method).record.gives_probabilities


def has_basis(edges: pd.DataFrame, basis: str) -> Flags:
    """Which edges are `assumed`, `known` or `new`. Without a prior network, none is any."""
    if "basis" not in edges:
        return np.zeros(len(edges), dtype=np.bool_)
    return edges["basis"].isin([basis]).to_numpy()
