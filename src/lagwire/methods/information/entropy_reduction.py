"""MIDER's steps after the map: which partners lower a variable's entropy, and who drives whom."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.engine.job import Job
from lagwire.methods.information.conditional import Conditioner
from lagwire.methods.information.drift import p_of_changes
from lagwire.methods.information.lagged import Lagged, tiles
from lagwire.methods.information.significance import p_value

# Entropies that differ by less are equal but for rounding.
ROUNDING = 1e-12
_PICK = dict.fromkeys(("target", "round", "partner"), int)
_PICK_MEASURES = dict.fromkeys(("strength", "bias", "p_value"), float)
_PAIRS_PER_CHUNK = 64


class _Search(NamedTuple):
    lagged: Lagged
    values: Floats
    sources: Ints
    rounds: int


class _Pairs(NamedTuple):
    lagged: Lagged
    pairs: Ints  # rows of source, target and lag


def pick_partners(job: Job, lagged: Lagged, rounds: int) -> pd.DataFrame:
    """A row per target and round: the partner that lowers its entropy most, and by what share.

    `bias` is the strength of that partner once shuffled, in the rounds after the first.
    The p-value is the pair's. It allows for the choice among the candidates, and for the number of
    such choices.
    """
    search = _Search(lagged, job.data.values, np.flatnonzero(job.candidates), rounds)
    targets = job.targets if rounds and len(search.sources) else job.targets[:0]
    parts = job.map(_pick, search, over=targets, chunk=lagged.chunk, label="entropy reduction")
    kinds = {**_PICK, **_PICK_MEASURES}
    table = np.concatenate([np.empty((0, len(kinds))), *parts])
    picks = pd.DataFrame({name: table[:, n].astype(kinds[name]) for n, name in enumerate(kinds)})
    # A pair that picks each other is one discovery.
    ends = np.sort(picks[["target", "partner"]].to_numpy())
    by_pair = picks["p_value"].groupby([ends[:, 0], ends[:, 1]])
    adjusted = _false_discovery(by_pair.min().to_numpy(), len(job.targets) * rounds)
    return picks.assign(p_value=adjusted[by_pair.ngroup()])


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
        [lagged.tested(lagged.measures(sources[tile], targets, 0)) for tile in tiles(len(sources))]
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
                drops = conditioner.drops(prepared, levels[known])
            best = np.argmax(drops * free > (drops * free).max() - ROUNDING)
            if not free[best] or drops[best] <= ROUNDING:
                break
            variables = levels[[sources[best], *known]]
            chance = p_value(conditioner, variables, series) * free.sum()
            variables[0] = variables[0, shuffled]
            bias = conditioner.partition(variables)[2] / entropy if number > 1 else 0.0
            picks.append((target, number, sources[best], drops[best] / entropy, bias, chance))
            known.append(sources[best])
            free[best] = False
    table = np.array(picks, dtype=np.float64).reshape(-1, len(_PICK) + len(_PICK_MEASURES))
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
        chunk=_PAIRS_PER_CHUNK,
        label="direction",
    )
    return np.concatenate([np.empty(0), *parts])


def _transfer(shared: _Pairs, numbers: Ints) -> Floats:
    lagged, pairs = shared.lagged, shared.pairs[numbers]
    transfer = np.empty(len(pairs))
    for lag in np.unique(pairs[:, 2]):
        earlier, later = lagged.timeline.pairs(lag)
        conditioner = Conditioner(1, len(later), lagged.rows, q=lagged.q)
        rows = np.stack([earlier, later, earlier])
        for number in np.flatnonzero(pairs[:, 2] == lag):
            variables = lagged.levels[pairs[number, [0, 1, 1], None], rows]
            _, _, transfer[number] = conditioner.partition(variables)
    return transfer
