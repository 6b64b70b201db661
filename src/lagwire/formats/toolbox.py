"""MIDER's pairwise results as a MATLAB file, laid out as the MIDER toolbox saves them."""

from pathlib import Path

import numpy as np
from scipy.io import savemat

from lagwire.core.network import Network


def write(network: Network, path: Path) -> None:
    output, options = network.derive("toolbox"), network.provenance.options
    contents = {
        "Output": output,
        # Numbers are doubles, since MATLAB rounds whatever it computes from an integer.
        "options": {
            "q": float(options["q"]),
            "MItype": "MI" + options["normalisation"].removeprefix("none"),
            "fraction": max(0.01, 0.1 * (np.log10(len(network.data.values)) - 1)),
            "taumax": output["MI"].shape[2] - 1.0,
            "ert_crit": float(options["rounds"]),
            "threshold": "adapt" if options["threshold"] is None else float(options["threshold"]),
            "plotMI": 1.0,
        },
        "variables": np.array([network.variables], dtype=object),
        "x": network.data.values,
    }
    # Compressing would halve the file, and take ten times as long as writing it.
    savemat(path, contents, appendmat=False, oned_as="column")
