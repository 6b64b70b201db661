"""Correlation without the few strong programmes that move everything."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from lagwire.arrays import Singles


def centred(values: Singles) -> Singles:
    """Columns with mean 0 and length 1, whose products are correlations. A constant one is 0."""
    values = values - values.mean(axis=0, dtype=np.float64).astype(np.float32)
    length = np.sqrt(np.einsum("rv,rv->v", values, values, dtype=np.float64))
    return np.asarray(values * np.where(length > 1e-6, 1 / (length + 1e-30), 0), np.float32)


def half_ranked(values: Singles) -> Singles:
    """Midway between each column and its normal scores: tails are tamed, and on/off levels kept."""
    rows = len(values)
    # Tied values share a rank, which may be a half.
    scores = np.array([NormalDist().inv_cdf(rank / 2 / rows) for rank in range(1, 2 * rows)], "f")
    ranks = pd.DataFrame(values, copy=False).rank().to_numpy()
    return centred(centred(scores[(2 * ranks).astype(np.int64) - 2]) + centred(values))


def flattened(values: Singles, cap: tuple[float, float]) -> Singles:
    """Spectral deconfounding (Cevid, Buhlmann and Meinshausen 2020), as `centred` columns.

    Each eigenvalue e of the correlation becomes e / (e + c), where c is about that of noise. First
    a share `cap[0]` of them, the largest, are cut to `cap[1]` times the next, so that no lone
    programme stands out.
    """
    unit = centred(values).astype(np.float64)
    rows, columns = unit.shape
    eigenvalues, vectors = np.linalg.eigh(unit @ unit.T if rows < columns else unit.T @ unit)
    eigenvalues = eigenvalues.clip(1e-12)
    capped = eigenvalues.clip(max=cap[1] * eigenvalues[-1 - int(cap[0] * len(eigenvalues) + 0.5)])
    kept = capped / (capped + max(1, columns / rows))
    shrink = vectors * np.sqrt(kept / eigenvalues) @ vectors.T
    # Column by column in memory, since its users pick columns.
    return centred((shrink @ unit if rows < columns else unit @ shrink).astype("f", order="F"))
