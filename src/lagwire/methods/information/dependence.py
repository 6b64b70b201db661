"""The information between all pairs of variables, which the pairwise methods start from."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.series import TimeSeries
from lagwire.engine.job import Job
from lagwire.engine.links import Links, allowed_sources, links
from lagwire.engine.runner import Runner
from lagwire.errors import InputError, counted
from lagwire.methods.information.lagged import FEWEST_SAMPLES, chunk_size, ratio, tiles
from lagwire.methods.information.neighbours import untied
from lagwire.methods.information.pair_estimators import (
    ESTIMATORS,
    Block,
    level_for_each,
    pair_seconds,
)
from lagwire.methods.information.partition import Levels, levels_of
from lagwire.numerics.correlation import correlations, standardise

ROWS_PER_CHUNK = 64
NOT_BEYOND_CHANCE = "no pair shares more information than chance allows; `alpha=1` skips that test"
_TILE = 256
_FEWEST_ROWS = 4
# Fewer samples give three bins at most, too coarse to rank pairs.
_ENOUGH_FOR_BINS = 80
_SHARED_HELP = {
    "estimator": "How information is estimated: from the correlation, from adaptive bins, or from "
    "nearest neighbours. The last two also see dependence that is not linear. `auto` takes bins "
    f"from {_ENOUGH_FOR_BINS} samples on, and the correlation below that.",
    "lag": "Pair each source with its target this many steps later, which gives edges a direction. "
    "At 0, the rows need no time order.",
    "precomputed": "The data are a ready, symmetric information matrix, with its rows in the order "
    "of its columns.",
    "alpha": "The chance that any unrelated pair is selected, if the rows are independent samples. "
    "1 skips this test.",
}


def with_shared_help[F: Callable[..., Any]](function: F) -> F:
    """Describe the options that the pairwise methods have in common, at the docstring's end."""
    own, heading = inspect.getdoc(function) or "", "\n\nParameters\n----------"
    names = [name for name in inspect.signature(function).parameters if name in _SHARED_HELP]
    shared = "".join(f"\n{name}\n    {_SHARED_HELP[name]}" for name in names)
    function.__doc__ = own + ("" if heading in own else heading) + shared
    return function


def is_lagged(options: Mapping[str, Any]) -> bool:
    return bool(options["lag"])


class Dependence(NamedTuple):
    """Matrices with a row per target and a column per source."""

    # The larger of a pair's two orders, with a diagonal of zeros.
    information: Floats
    # The rest describe one order, at its best lag.
    forward: Floats
    sign: NDArray[np.int8]
    significant: Flags
    lag: NDArray[np.integer[Any]]
    candidates: Flags

    def links(self, targets: Ints, score: Floats, kept: Flags, **own: ArrayLike) -> Links:
        """The rows of these targets, from a symmetric score and the pairs that a method keeps.

        Only the more informative order is selected. The other gets its share of the score.
        """
        forward, selected = self.forward[targets], self.significant[targets] & kept
        if self.forward is not self.information:
            share = ratio(forward, self.information[targets])
            leads = share > 1 - 1e-9
            score = score * np.where(leads, 1, share)
            selected &= leads | ~self.candidates[targets, None]
        return links(
            targets,
            allowed_sources(targets, self.candidates),
            score=score,
            selected=selected,
            sign=self.sign[targets],
            lag=self.lag[targets],
            information=forward,
            **own,
        )

    def undirected(self) -> Dependence:
        """Give both orders of a pair the more informative one's sign, significance and lag."""
        ahead = self.forward > self.forward.T
        ahead |= np.triu(self.forward == self.forward.T)
        sign, significant, lag = (np.where(ahead, side, side.T) for side in self[2:5])
        return self._replace(forward=self.information, sign=sign, significant=significant, lag=lag)


def dependence(job: Job, estimator: str, lag: int, precomputed: bool, alpha: float) -> Dependence:
    """What the options that the pairwise methods share ask for."""
    if precomputed and lag:
        raise InputError(
            "A ready matrix has no time in it. Leave out `lag=` or `precomputed=True`."
        )
    return _ready(job) if precomputed else estimate(job, estimator, [checked_lag(job, lag)], alpha)


def checked_lag(job: Job, lag: int) -> int:
    """Refuse a lag that leaves too few samples to estimate anything."""
    samples = len(job.data.pairs(lag)[1])
    if samples < _FEWEST_ROWS:
        raise InputError(
            f"{job.data.source or 'The data'} has {counted(samples, 'sample')} at lag {lag}, and "
            f"{job.provenance.method} needs {_FEWEST_ROWS}. "
            f"Give {'a shorter lag or longer series' if lag else 'more rows'}."
        )
    return lag


def lags_up_to(job: Job, max_lag: int) -> range:
    """The lags from 0 that keep a quarter of the rows: chance would favour a lag with fewer."""
    return range(job.usable_lag(max_lag, max(FEWEST_SAMPLES, len(job.data.values) // 4)) + 1)


def _ready(job: Job) -> Dependence:
    rows, columns = job.data.values.shape
    remedy = "Give a symmetric matrix with a row and a column per variable, in the same order"
    if rows != columns:
        raise InputError(
            f"The table has {counted(rows, 'row')} and {counted(columns, 'variable')}, so it is no "
            f"information matrix. {remedy}, or leave out `precomputed=True`."
        )
    # The job sorted the columns by name, but not the rows.
    matrix = job.data.values[job.original.columns(job.data.variables)]
    np.fill_diagonal(matrix, 0)
    mirror = matrix.T.copy()
    if not np.array_equal(matrix, mirror):
        for row, column in np.argwhere(~np.isclose(matrix, mirror, rtol=1e-4, atol=1e-9))[:1]:
            one, other = job.names([row, column])
            raise InputError(
                f"The matrix has {matrix[row, column]:g} for {one} and {other}, and "
                f"{mirror[row, column]:g} the other way round. {remedy}, and no gaps."
            )
        np.maximum(matrix, mirror, out=matrix)
    zeros = np.zeros(matrix.shape, dtype=np.int8)
    return Dependence(matrix, matrix, zeros, matrix > 0, zeros, job.candidates)


class _Samples(NamedTuple):
    values: Floats
    levels: Levels
    timeline: TimeSeries
    estimator: str
    lags: list[int]
    level: float


def estimate(
    job: Job, estimator: str, lags: Sequence[int], alpha: float, among: Ints | slice = slice(None)
) -> Dependence:
    """Estimate every ordered pair at each lag, and keep the most informative."""
    table, constant = job.data.values[:, among], job.data.constant[among]
    (rows, count), symmetric = table.shape, list(lags) == [0]
    if estimator == "auto":
        enough = len(job.data.pairs(lags[0])[1]) >= _ENOUGH_FOR_BINS
        estimator = "bins" if enough else "gaussian"
    estimates = count**2 * len(lags) / (2 if symmetric else 1)
    job.require(
        core_seconds=estimates * pair_seconds(estimator, rows) + count**2 * 4e-8,
        memory=count**2 * (18 if symmetric else 24) + rows * count * (24 + 48 * job.runner.threads),
        remedy="Keep fewer variables",
    )
    values = standardise(table)
    if estimator == "neighbours":
        values = untied(values, job.seeds()[0])
    values[constant] = np.nan
    level = level_for_each(alpha, estimates * np.mean(~constant) ** 2)
    levels = levels_of(table)
    samples = _Samples(values, levels, job.data.timeline(), estimator, list(lags), level)
    chunk = chunk_size(count, rows) // (4 if estimator == "neighbours" else 1)
    parts = job.map(
        _estimate_rows, samples, over=np.arange(count), chunk=chunk, label="information"
    )
    matrices = [np.empty((count, count), dtype=part.dtype) for part in parts[0]]
    # Touching fresh memory takes as long as the estimates, so this computer's threads share it.
    pending = dict(zip(range(0, count, chunk), parts, strict=True))
    parts.clear()
    Runner(job.runner.threads).map(
        _place, _Assembly(matrices, pending), list(pending), "information"
    )
    for matrix in matrices if symmetric else ():
        _mirror(matrix)
    forward, sign, significant, lag = matrices
    np.fill_diagonal(forward, 0)
    information = forward if symmetric else np.maximum(forward, forward.T)
    return Dependence(information, forward, sign, significant, lag, job.candidates[among])


class _Assembly(NamedTuple):
    matrices: list[NDArray[Any]]
    pending: dict[int, list[NDArray[Any]]]  # by first row


def _place(shared: _Assembly, start: int) -> None:
    matrices, pending = shared
    for matrix, part in zip(matrices, pending.pop(start), strict=True):
        matrix[start : start + len(part), -part.shape[1] :] = part


def _mirror(matrix: NDArray[Any]) -> None:
    """Copy the upper triangle to the lower, in tiles that stay in the cache."""
    for start in range(0, len(matrix), _TILE):
        rows = slice(start, start + _TILE)
        for left in range(0, start, _TILE):
            matrix[rows, left : left + _TILE] = matrix[left : left + _TILE, rows].T
        corner = matrix[rows, rows]
        corner[:] = np.where(np.tri(len(corner), dtype=np.bool_), corner.T, corner)


def _estimate_rows(samples: _Samples, targets: Ints) -> list[NDArray[Any]]:
    """Bits, sign, significance and lag. At lag 0 alone, only from the first target's column on."""
    values, levels, timeline, estimator, lags, level = samples
    sources = np.arange(targets[0] if lags == [0] else 0, len(values))
    kinds = (np.float64, np.int8, np.bool_, np.min_scalar_type(max(lags)))
    best = [np.zeros((len(targets), len(sources)), dtype=kind) for kind in kinds]
    for lag in lags:
        earlier, later = timeline.pairs(lag)
        y, y_levels = values[targets].take(later, axis=1), levels[targets].take(later, axis=1)
        for tile in tiles(len(sources)):
            x = values[sources[tile]].take(earlier, axis=1)
            x_levels = levels[sources[tile]].take(earlier, axis=1)
            correlation, shared = correlations(x, y)
            block = Block(x, y, x_levels, y_levels, correlation, shared, levels.shape[1])
            bits, significant = ESTIMATORS[estimator](block, level)
            # A pair that gaps leave a handful of samples would top the ranking by luck.
            bits = bits * (shared >= min(FEWEST_SAMPLES, len(later) / 2))
            better = True if lag == lags[0] else bits > best[0][:, tile] + 1e-12
            found: tuple[ArrayLike, ...] = (
                bits,
                np.sign(correlation),
                significant & (bits > 0),
                lag,
            )
            for whole, part in zip(best, found, strict=True):
                np.copyto(whole[:, tile], part, casting="unsafe", where=better)
    return best
