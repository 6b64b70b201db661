"""MIDER's pairwise results as a MATLAB file, laid out as the MIDER toolbox saves them."""

from pathlib import Path

import numpy as np
from scipy.io import savemat

from lagwire.core.network import Network


def write(network: Network, path: Path) -> None:
    contents = {
        "Output": network.derive("toolbox"),
        "variables": np.array(network.variables, dtype=object),
        "x": network.data.values,
    }
    savemat(path, contents, appendmat=False, do_compression=True)
