"""The search's estimator for continuous data: Bayesian linear regression on whitened columns.

Each column is offered as two terms, with a wide and with a narrow prior on its coefficient:
term `c` and term `c + columns`. The narrow one lets weak effects count.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from lagwire.arrays import Floats, Ints, Singles
from lagwire.methods.posterior.gibbs import EMPTY, REMEMBERED, Prior, Tally, search
from lagwire.methods.posterior.settings import Hyperparameters
from lagwire.numerics.jit import kernel, vector_kernel
from lagwire.numerics.scratch import Scratch
from lagwire.numerics.vectormath import log

_CACHED_ROWS = 256


class Regression(NamedTuple):
    """Column 0 is the target. The next `fixed` columns are in every model, and are no terms."""

    columns: Singles
    fixed: int
    half_count: float
    misfit: float
    ridges: tuple[float, float]
    squares: Floats
    # Rows of the Gram matrix, computed when first needed.
    cache: Floats
    cached: Ints
    # The Cholesky factor's rows, and the term that each was last computed for.
    factor: Floats
    factored: Ints
    # Each column's variance and covariance with the target, beside the fixed columns alone and
    # beside the present terms too.
    start: Floats
    left: Floats


def regression(
    columns: Singles, fixed: int, count: float, slots: int, hyper: Hyperparameters, scratch: Scratch
) -> Regression:
    """`count` is the number of independent rows. The `scratch` serves one model at a time."""
    width = columns.shape[1]
    squares = np.zeros(width)
    skew, events = _moments(columns, squares)
    # Where the target moves in rare jumps, chance coincidences are commoner than a Gaussian's.
    power = (
        hyper.likelihood_power / (1 + skew**2 * count**0.5) / (1 + count / hyper.most_observations)
    )
    count = min(count, hyper.rows_per_event * events)
    rows = min(width, _CACHED_ROWS)
    model = Regression(
        columns,
        fixed,
        power * max(count - fixed, 0) / 2,
        hyper.misfit,
        hyper.slab_precisions,
        squares,
        scratch("cache", rows, width),
        np.full(rows, -1),
        scratch("factor", fixed + slots, width),
        np.full(fixed + slots + 1, EMPTY),
        np.empty((2, width)),
        np.empty((2, width)),
    )
    _take_out_fixed(model)
    return model


@vector_kernel
def _moments(columns: Singles, squares: Floats) -> tuple[float, float]:
    """Sum each column's squares. Returns the target's skew, and its number of large moves."""
    cubes = with_constant = 0.0
    for row in columns:
        for column in range(len(squares)):
            squares[column] += row[column] * row[column]
        cubes += np.float64(row[0]) ** 3
        with_constant += np.float64(row[0]) * row[1]
    mean, second, fourth = with_constant / (squares[1] + 1e-30), 0.0, 0.0
    for row in columns:
        move = (row[0] - mean * row[1]) ** 2
        second, fourth = second + move, fourth + move**2
    return cubes / (squares[0] + 1e-30) ** 1.5, second**2 / (fourth + 1e-60)


@vector_kernel
def _take_out_fixed(model: Regression) -> None:
    with_target = _gram_row(model, int(np.int64(0)))  # A literal would be compiled apart.
    for column in range(len(with_target)):
        model.start[0, column], model.start[1, column] = model.squares[column], with_target[column]
    for depth in range(model.fixed):
        _condition(model, model.start, depth, depth + 1, 1e-4 * model.squares[depth + 1] + 1e-9)


@vector_kernel
def _gram_row(model: Regression, column: int) -> Floats:
    place = 0
    while place < len(model.cached) - 1 and model.cached[place] not in (column, -1):
        place += 1
    products = model.cache[place]
    if model.cached[place] != column:
        model.cached[place] = column
        columns = model.columns
        for other in range(len(products)):
            products[other] = 0
        # Four rows at a time in single precision, to pass over the sums less often.
        whole = len(columns) // 4 * 4
        for row in range(0, whole, 4):
            a, b, c, d = columns[row], columns[row + 1], columns[row + 2], columns[row + 3]
            w, x, y, z = a[column], b[column], c[column], d[column]
            for other in range(len(products)):
                products[other] += (w * a[other] + x * b[other]) + (y * c[other] + z * d[other])
        for row in range(whole, len(columns)):
            value = np.float64(columns[row, column])
            for other in range(len(products)):
                products[other] += value * columns[row, other]
    return products  # type: ignore[no-any-return]


@vector_kernel
def _condition(model: Regression, left: Floats, depth: int, term: int, ridge: float) -> None:
    """Take one term out of what is `left` of all columns."""
    variance, covariance, new = left[0], left[1], model.factor[depth]
    if model.factored[depth] != term:
        model.factored[depth], model.factored[depth + 1] = term, EMPTY
        column = term % len(new)
        products, scale = _gram_row(model, column), 1 / np.sqrt(variance[column] + ridge)
        for other in range(len(new)):
            new[other] = products[other] * scale
        for earlier in range(depth):
            old = model.factor[earlier]
            overlap = old[column] * scale
            for other in range(len(new)):
                new[other] -= overlap * old[other]
    explained = new[0]
    for other in range(len(new)):
        variance[other] = max(variance[other] - new[other] ** 2, 0.0)
        covariance[other] -= explained * new[other]


@vector_kernel
def weigh(model: Regression, slots: Ints, evidence: Floats, effects: Floats) -> None:
    """Each term's log Bayes factor and mean coefficient, given the terms in `slots`.

    If `effects` has room, the coefficients' mean squares follow.
    """
    variance, covariance = model.left[0], model.left[1]
    width = len(variance)
    for column in range(width):
        variance[column], covariance[column] = model.start[0, column], model.start[1, column]
    # No model is exact. The floor keeps further terms from patching the misfit of strong ones.
    floor = model.misfit * max(covariance[0], 0.0) + 1e-6 * model.squares[0] + 1e-30
    depth = model.fixed
    for term in slots:
        if term != EMPTY:
            _condition(model, model.left, depth, term, model.ridges[term // width])
            depth += 1
    residual = max(covariance[0], 0.0) + floor
    for half in range(2):
        ridge, half_count = model.ridges[half], model.half_count
        gains, slopes = evidence[half * width :], effects[half * width :]
        for column in range(width):
            slope = covariance[column] / (variance[column] + ridge)
            unexplained = max(residual - slope * covariance[column], floor) / residual
            slopes[column] = slope
            gains[column] = -half_count * log(unexplained) - log(1 + variance[column] / ridge) / 2
        if len(effects) > len(evidence):
            squares, noise = effects[(2 + half) * width :], 1 / max(2 * half_count, 1.0)
            for column in range(width):
                left = max(residual - slopes[column] * covariance[column], floor)
                squares[column] = slopes[column] ** 2 + noise * left / (variance[column] + ridge)


def search_regression(
    model: Regression, prior: Prior, uniforms: Floats, burn_in: int, tally: Tally, scratch: Scratch
) -> None:
    """Tally a chain from the empty set, for each of chains x sweeps x slots."""
    weights = scratch("weights", REMEMBERED, len(tally.term))
    effects = scratch("effects", REMEMBERED, len(tally.effect))
    _search(
        model,
        prior,
        np.full(uniforms.shape[2], EMPTY),
        uniforms,
        burn_in,
        tally,
        (weights, effects),
    )


@kernel
def _search(
    model: Regression,
    prior: Prior,
    slots: Ints,
    uniforms: Floats,
    burn_in: int,
    tally: Tally,
    room: tuple[Floats, Floats],
) -> None:
    search(weigh, model, prior, slots, uniforms, burn_in, tally, room)


def draw_coefficients(model: Regression, sets: Ints, generator: Generator) -> tuple[Floats, Floats]:
    """For each set of terms, a draw of the noise and of all coefficients, the fixed first."""
    width, fixed = model.columns.shape[1], np.arange(1, 1 + model.fixed)
    members = np.column_stack([np.tile(fixed, (len(sets), 1)), sets])
    filled = members != EMPTY
    used, place = np.unique(np.append(0, members % width * filled), return_inverse=True)
    columns = model.columns.take(used, axis=1).astype(np.float64)
    gram, place = columns.T @ columns, place[1:].reshape(members.shape)
    ridges = np.take(model.ridges, members // width)
    ridges[:, : model.fixed] = 1e-4 * model.squares[fixed] + 1e-9
    precision = gram[place[..., None], place[:, None]] * (filled[..., None] & filled[:, None])
    precision += ridges[..., None] * np.eye(members.shape[1])
    inverse = np.linalg.inv(np.linalg.cholesky(precision))
    explained = np.einsum("dij,dj->di", inverse, gram[0, place] * filled)
    rows = max(int(np.count_nonzero(columns[:, 1])) - model.fixed, 1)
    left = np.maximum(gram[0, 0] - (explained**2).sum(axis=1), 0)
    noise = np.sqrt(left / generator.chisquare(rows, len(sets)))
    explained += noise[:, None] * generator.standard_normal(explained.shape)
    return noise, np.einsum("dij,di->dj", inverse, explained)
