"""The whole ranking, as the scoring scripts of DREAM and BEELINE take it."""

import sys
from pathlib import Path

import pandas as pd

from lagwire.core.network import Network
from lagwire.formats.tables import write_tsv


def write_dream(network: Network, path: Path) -> None:
    edges = network.edges
    write_tsv(_ranking(edges[edges["source"] != edges["target"]], highest=1), path, header=False)


def write_beeline(network: Network, path: Path) -> None:
    # BEELINE's rankedEdges.csv has tabs, and is ranked by the weights' absolute values.
    write_tsv(_ranking(network.edges, highest=sys.float_info.max), path)


def _ranking(edges: pd.DataFrame, highest: float) -> pd.DataFrame:
    """The scores if they lie from 0 to `highest`; otherwise their ranks, scaled to end at 1."""
    weights = edges["score"]
    if not weights.between(0, highest).all():
        weights = weights.rank(method="dense", pct=True, na_option="top")
    return pd.DataFrame({"Gene1": edges["source"], "Gene2": edges["target"], "EdgeWeight": weights})
