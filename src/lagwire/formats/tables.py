"""The edge table as delimited text."""

from pathlib import Path

import numpy as np

from lagwire.core.network import Network


def write_tsv(network: Network, path: Path) -> None:
    edges = network.edges
    edges = edges.assign(selected=np.where(edges["selected"], "true", "false"))
    edges.to_csv(path, sep="\t", index=False, lineterminator="\n")
