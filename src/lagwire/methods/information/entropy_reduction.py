"""MIDER's steps after the map: which partners lower a variable's entropy, and who drives whom."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats, Ints
from lagwire.engine.job import Job
from lagwire.methods.information.conditional import Conditioner
from lagwire.methods.information.drift import p_of_changes
from lagwire.methods.information.lagged import Lagged, tiles
from lagwire.methods.information.significance import p_value

# A table as plain arrays, since pandas would take a third of a small run.
type Columns = dict[str, NDArray[Any]]

# Entropies that differ by less are equal but for rounding.
ROUNDING = 1e-12
_COLUMNS = {
    **dict.fromkeys(("target", "round", "partner"), np.int64),
    **dict.fromkeys(("strength", "bias", "p_value"), np.float64),
}
_SAMPLES_PER_CHUNK = 2**18


class _Search(NamedTuple):
    lagged: Lagged
    values: Floats
    sources: Ints
    rounds: int


class _Pairs(NamedTuple):
    lagged: Lagged
    pairs: Ints  # rows of source, target and lag


def pick_partners(job: Job, lagged: Lagged, rounds: int) -> Columns:
    """A row per target and round: the partner that lowers its entropy most, and by what share.

    `bias` is the strength of that partner once shuffled, in the rounds after the first.
    The p-value is the pair's. It allows for the choice among the candidates, and for the number of
    such choices.
    """
    search = _Search(lagged, job.data.values, np.flatnonzero(job.candidates), rounds)
    targets = job.targets if rounds and len(search.sources) else job.targets[:0]
    # A target takes less work here than over all lags, and small tasks only wait for the GIL.
    parts = job.map(_pick, search, over=targets, chunk=2 * lagged.chunk, label="entropy reduction")
    table = np.concatenate([np.empty((0, len(_COLUMNS))), *parts]).T
    picks = {
        name: column.astype(kind)
        for (name, kind), column in zip(_COLUMNS.items(), table, strict=True)
    }
    # A pair that picks each other is one discovery.
    low, high = np.sort([picks["target"], picks["partner"]], axis=0)
    pairs, of_pick = np.unique_inverse(low * len(lagged.levels) + high)
    lowest = np.full(len(pairs), np.inf)
    np.minimum.at(lowest, of_pick, picks["p_value"])
    return picks | {"p_value": _false_discovery(lowest, len(job.targets) * rounds)[of_pick]}


def _false_discovery(p_values: Floats, tests: int) -> Floats:
    """Benjamini and Hochberg's adjustment. The tests that were never reached count as failed."""
    order = np.argsort(p_values)
    scaled = p_values[order] * tests / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return adjusted


def _pick(search: _Search, targets: Ints) -> Floats:
    lagged, values, sources, rounds = search
    levels, rows, series = lagged.levels, lagged.rows, lagged.timeline.series_of_row
    entropies = lagged.measures(targets, targets, 0).target_entropy.diagonal()
    first_round = np.hstack(
        [lagged.measures(sources[tile], targets, 0).tested for tile in tiles(len(sources))]
    )
    conditioners = [Conditioner(given, rows, rows, q=lagged.q) for given in range(rounds)]
    prepared = conditioners[0].prepare(levels[sources])
    # Any fixed order will do: the bias hardly depends on it.
    shuffled = np.random.default_rng(0).permutation(rows)
    picks: list[tuple[float, ...]] = []
    for target, entropy, drops in zip(targets, entropies, first_round, strict=True):
        known, free = [target], sources != target
        for number, conditioner in enumerate(conditioners, start=1):
            if number > 1:
                drops = conditioner.drops(prepared, levels.take(known, axis=0))
            offered = drops * free
            best = (offered > offered.max() - ROUNDING).argmax()
            if offered[best] <= ROUNDING:
                break
            variables = levels.take([sources[best], *known], axis=0)
            chance = p_value(conditioner, variables, series) * np.count_nonzero(free)
            bias = 0.0
            if number > 1:
                variables[0] = variables[0].take(shuffled)
                bias = conditioner.partition(variables)[2] / entropy
            picks.append((target, number, sources[best], drops[best] / entropy, bias, chance))
            known.append(sources[best])
            free[best] = False
    table = np.array(picks, dtype=np.float64).reshape(-1, len(_COLUMNS))
    # The choice was made on the levels, so the test of changes need not allow for it.
    promising = table[:, -1] < 1
    if promising.any():
        pairs = table[promising][:, [2, 0]].astype(np.int64)
        table[promising, -1] = p_of_changes(values, pairs, series, table[promising, -1])
    return table


def transfer_entropies(
    job: Job, lagged: Lagged, sources: Ints, targets: Ints, lags: Ints
) -> Floats:
    """H(Y now | Y before) - H(Y now | Y before, X before) of each pair, at a lag of at least 1."""
    pairs = np.column_stack([sources, targets, np.maximum(lags, 1)])
    parts = job.map(
        _transfer,
        _Pairs(lagged, pairs),
        over=np.arange(len(pairs)),
        chunk=max(1, _SAMPLES_PER_CHUNK // lagged.rows),
        label="direction",
    )
    return np.concatenate([np.empty(0), *parts])


def _transfer(shared: _Pairs, numbers: Ints) -> Floats:
    lagged, pairs = shared.lagged, shared.pairs[numbers]
    transfer = np.empty(len(pairs))
    for lag in np.unique(pairs[:, 2]):
        earlier, later = lagged.timeline.pairs(lag)
        conditioner = Conditioner(1, len(later), lagged.rows, q=lagged.q)
        at_lag = pairs[:, 2] == lag
        sources, targets = lagged.levels[pairs[at_lag, :2].T]
        levels = np.vstack(
            [sources.take(earlier, 1), targets.take(later, 1), targets.take(earlier, 1)]
        )
        rows = np.arange(len(levels)).reshape(3, -1).T.copy()
        transfer[at_lag] = conditioner.drops_of(levels, rows)
    return transfer
