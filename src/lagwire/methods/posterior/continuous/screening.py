"""A quick look at what is left of each target, to choose the sources worth searching."""

import numpy as np

from lagwire.arrays import Floats, Singles


def promise(residuals: Singles, expansion: Singles, basis_shares: Floats) -> Floats:
    """Targets x sources: a rough log Bayes factor. `Chunk` describes the arrays."""
    rows, sources, each = expansion.shape
    scores = residuals.reshape(-1, rows) @ expansion.reshape(rows, -1)
    scores = np.square(scores, out=scores).reshape(len(residuals), -1, sources, each).max(axis=1)
    best = np.full((len(residuals), sources), -np.inf, dtype=np.float32)
    for basis, weight in enumerate(np.log(basis_shares).tolist()):
        np.maximum(best, scores[:, :, basis] / 2 + weight, out=best)
    return best.astype(np.float64)
