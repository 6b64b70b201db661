"""Multidimensional scaling: points in a plane that keep given distances."""

import numpy as np

from lagwire.arrays import Floats


def classical_scaling(distances: Floats) -> Floats:
    """Torgerson's solution, with the longer axis first."""
    squares = distances**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points: Floats = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(min=0))
    return points


def majorised(points: Floats, distances: Floats, weights: Floats, rounds: int) -> Floats:
    """Lower the weighted stress of the points by so many Guttman transforms (SMACOF)."""
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / len(points))
    wanted = weights * distances
    for _ in range(rounds):
        plane = points @ [1, 1j]
        pull = wanted / (np.abs(plane - plane[:, None]) + 1e-9)
        points = solver @ (pull.sum(axis=1)[:, None] * points - pull @ points)
    return points
