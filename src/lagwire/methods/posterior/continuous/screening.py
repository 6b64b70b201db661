"""A quick look at what is left of each target, to choose the sources worth searching."""

import numpy as np

from lagwire.arrays import Floats, Singles
from lagwire.numerics.jit import vector_kernel
from lagwire.numerics.scratch import Scratch

# So many sources' products stay in the cache.
_BLOCK = 256


def promise(residuals: Singles, expansion: Singles, basis_shares: Floats) -> Floats:
    """Targets x sources: a rough log Bayes factor. `Chunk` describes the arrays."""
    targets, _, rows = residuals.shape
    probes = residuals.swapaxes(0, 1).reshape(-1, rows).T
    weights = np.log(basis_shares).astype(np.float32)
    best = np.full((len(expansion), probes.shape[1]), -np.inf, dtype=np.float32)
    scratch = Scratch()
    for start in range(0, len(expansion), _BLOCK):
        block = slice(start, start + _BLOCK)
        terms = expansion[block].reshape(-1, rows)
        products = scratch("products", len(terms), probes.shape[1], dtype=np.float32)
        _best_basis(np.matmul(terms, probes, out=products), weights, best[block])
    return np.array(best.reshape(len(best), -1, targets).max(axis=1).T, np.float64, order="C")


@vector_kernel
def _best_basis(products: Singles, weights: Singles, best: Singles) -> None:
    for source in range(len(best)):
        for basis, weight in enumerate(weights):
            own, top = products[source * len(weights) + basis], best[source]
            for probe in range(len(top)):
                top[probe] = max(top[probe], own[probe] * own[probe] * np.float32(0.5) + weight)
