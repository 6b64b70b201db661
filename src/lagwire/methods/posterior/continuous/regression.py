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
from lagwire.numerics.jit import inlined, kernel, lean_vector_kernel
from lagwire.numerics.scratch import Scratch
from lagwire.numerics.vectormath import log

_CACHED_ROWS = 256
# So many rows are summed in single precision, which is twice as fast.
_SINGLE_ROWS = 64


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
    part: Singles  # of such a row; 0 between uses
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
    squares, part = np.zeros(width), scratch("part", width, dtype=np.float32)
    skew, events = _moments(columns, part, squares)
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
        part,
        scratch("factor", fixed + slots, width),
        np.full(fixed + slots + 1, EMPTY),
        scratch("start", 2, width),
        scratch("left", 2, width),
    )
    _take_out_fixed(model)
    return model


@lean_vector_kernel
def _moments(columns: Singles, part: Singles, squares: Floats) -> tuple[float, float]:
    """Sum each column's squares. Returns the target's skew, and its number of large moves."""
    for start in range(0, len(columns), _SINGLE_ROWS):
        for row in range(start, min(start + _SINGLE_ROWS, len(columns))):
            values = columns[row]
            for column in range(len(part)):
                part[column] += values[column] * values[column]
        _move(part, squares)
    cubes = with_constant = second = fourth = 0.0
    for row in range(len(columns)):
        cubes += np.float64(columns[row, 0]) ** 3
        with_constant += np.float64(columns[row, 0]) * columns[row, 1]
    mean = with_constant / (squares[1] + 1e-30)
    for row in range(len(columns)):
        move = (columns[row, 0] - mean * columns[row, 1]) ** 2
        second, fourth = second + move, fourth + move**2
    return cubes / (squares[0] + 1e-30) ** 1.5, second**2 / (fourth + 1e-60)


@inlined
def _move(part: Singles, sums: Floats) -> None:
    for column in range(len(part)):
        sums[column] += part[column]
        part[column] = 0


@lean_vector_kernel
def _take_out_fixed(model: Regression) -> None:
    with_target = model.cache[_gram_row(model, int(np.int64(0)))]  # A literal would compile apart.
    for column in range(len(with_target)):
        model.start[0, column], model.start[1, column] = model.squares[column], with_target[column]
    for depth in range(model.fixed):
        _condition(model, model.start, depth, depth + 1)


@lean_vector_kernel
def _gram_row(model: Regression, column: int) -> int:
    """Where the cache holds the column's products with all others."""
    place = 0
    while place < len(model.cached) - 1 and model.cached[place] not in (column, -1):
        place += 1
    products = model.cache[place]
    if model.cached[place] != column:
        model.cached[place] = column
        columns, part = model.columns, model.part
        for other in range(len(products)):
            products[other] = 0
        for start in range(0, len(columns), _SINGLE_ROWS):
            stop = min(start + _SINGLE_ROWS, len(columns))
            whole = stop - (stop - start) % 4
            # Four rows at a time, to pass over the sums less often.
            for row in range(start, whole, 4):
                a, b, c, d = columns[row], columns[row + 1], columns[row + 2], columns[row + 3]
                w, x, y, z = a[column], b[column], c[column], d[column]
                for other in range(len(part)):
                    part[other] += (w * a[other] + x * b[other]) + (y * c[other] + z * d[other])
            for row in range(whole, stop):
                value = columns[row, column]
                for other in range(len(part)):
                    part[other] += value * columns[row, other]
            _move(part, products)
    return place


@inlined
def _ridge(model: Regression, depth: int, term: int) -> float:
    if depth < model.fixed:
        return 1e-4 * model.squares[term] + 1e-9  # type: ignore[no-any-return]
    return model.ridges[term // len(model.squares)]


@lean_vector_kernel
def _take_out(model: Regression, slots: Ints) -> int:
    """Work out what is `left` beside these terms. Returns the factor's number of rows."""
    for part in range(2):
        for column in range(len(model.squares)):
            model.left[part, column] = model.start[part, column]
    depth = model.fixed
    for term in slots:
        if term != EMPTY:
            _condition(model, model.left, depth, term)
            depth += 1
    return depth


@lean_vector_kernel
def _condition(model: Regression, left: Floats, depth: int, term: int) -> None:
    """Take one term out of what is `left` of all columns."""
    variance, covariance, new = left[0], left[1], model.factor[depth]
    if model.factored[depth] != term:
        model.factored[depth], model.factored[depth + 1] = term, EMPTY
        column = term % len(new)
        products = model.cache[_gram_row(model, column)]
        scale = 1 / np.sqrt(variance[column] + _ridge(model, depth, term))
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


@lean_vector_kernel
def weigh(model: Regression, slots: Ints, evidence: Floats, effects: Floats) -> None:
    """Each term's log Bayes factor and mean coefficient, given the terms in `slots`.

    If `effects` has room, the coefficients' mean squares follow.
    """
    variance, covariance = model.left[0], model.left[1]
    width = len(variance)
    # No model is exact. The floor keeps further terms from patching the misfit of strong ones.
    floor = model.misfit * max(model.start[1, 0], 0.0) + 1e-6 * model.squares[0] + 1e-30
    _take_out(model, slots)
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
    """For each set of terms, a draw of the noise and of all coefficients, the fixed first.

    A set's empty slots come last, and their coefficients are 0.
    """
    rows = max(int(np.count_nonzero(model.columns[:, 1])) - model.fixed, 1)
    noise = generator.chisquare(rows, len(sets))
    coefficients = generator.standard_normal((len(sets), model.fixed + sets.shape[1]))
    _solve(model, sets, noise, coefficients)
    return noise, coefficients


@lean_vector_kernel
def _solve(model: Regression, sets: Ints, noise: Floats, coefficients: Floats) -> None:
    """Turn chi-square and normal numbers into draws, back up the Cholesky factor."""
    factor, terms, width = model.factor, model.factored, len(model.squares)
    for draw in range(len(sets)):
        size, own = _take_out(model, sets[draw]), coefficients[draw]
        noise[draw] = np.sqrt(max(model.left[1, 0], 0.0) / noise[draw])
        for depth in range(size, len(own)):
            own[depth] = 0
        for depth in range(size - 1, -1, -1):
            value = factor[depth, 0] + noise[draw] * own[depth]
            for later in range(depth + 1, size):
                value -= factor[depth, terms[later] % width] * own[later]
            # A term's own entry lacks its ridge: it is the diagonal d, less ridge / d.
            entry = factor[depth, terms[depth] % width]
            diagonal = (entry + np.sqrt(entry**2 + 4 * _ridge(model, depth, terms[depth]))) / 2
            own[depth] = value / diagonal
