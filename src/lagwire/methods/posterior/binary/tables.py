"""The likeliest truth tables of 0/1 variables on given regulators.

Counting readings by input pattern would mislead: a rare pattern is mostly a common one with a
flipped reading. So the true states are sampled, as in the search.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Ints
from lagwire.methods.posterior.binary.canalising import LIKELIEST, OFF, ON, new_sums
from lagwire.methods.posterior.binary.states import ChainState, Readings
from lagwire.methods.posterior.binary.true_states import uses_of
from lagwire.methods.posterior.problem import Problem
from lagwire.methods.posterior.rules_tables import Regulators

# Large data get fewer rounds.
_MOST_ROUNDS, _FEWEST_ROUNDS, _STATES_DRAWN = 24, 3, 4_000_000
_MOST_GAIN = 600


class _Fitting(NamedTuple):
    readings: Readings
    regulators: Regulators
    fold_of_row: Ints
    seed: int


def likeliest_tables(problem: Problem, regulators: Regulators, fold_of_row: Ints) -> Flags:
    """Fits x variables x cells: one fit without each fold, and last the one on all the data."""
    job = problem.job
    readings = Readings.of(problem.states, int(regulators.lags.max()), problem.settings.hyper)
    shared = _Fitting(readings, regulators, fold_of_row, job.provenance.seed)
    fits = np.arange(fold_of_row.max() + 2)
    return np.array(job.map(_fit, shared, chunk=1, over=fits, label="rules"))


def _fit(shared: _Fitting, chunk: Ints) -> Flags:
    readings, regulators, fold_of_row, seed = shared
    ruled = readings.ruled.copy()
    ruled[:, readings.rows[fold_of_row == chunk[0]]] = False
    readings = replace(readings, ruled=ruled)
    generator = np.random.default_rng([seed, chunk[0]])
    state = ChainState.first(readings, generator)
    uses, inputs = uses_of(regulators.sources, regulators.lags), regulators.numbers
    sums = new_sums(regulators.sources.shape[1])

    rounds = int(np.clip(_STATES_DRAWN // ruled.size, _FEWEST_ROUNDS, _MOST_ROUNDS))
    drawn = [state.advance(readings, uses, inputs, sums, generator).gains for _ in range(rounds)]
    gains = np.mean(drawn[rounds // 3 :], axis=0)
    choices = np.full((len(gains), gains.shape[2] + 1), LIKELIEST)
    is_free = state.rules(gains, inputs, choices, sums).is_free
    free = gains[:, ON] > gains[:, OFF]

    # A free table may ignore a regulator, but a nested rule never does. Scaled down, the gains
    # of a rule that fits badly do not underflow.
    gains /= np.maximum(np.abs(gains).sum(axis=(1, 2), keepdims=True) / _MOST_GAIN, 1)
    nested = replace(state, free_tables=0.0).rules(gains, inputs, choices, sums).outputs == ON
    cells = np.arange(free.shape[1])
    for slot in range(regulators.sources.shape[1]):
        acts = (free != free[:, cells ^ 1 << slot]) & (cells < 2 ** inputs[:, None])
        is_free &= acts.any(axis=1) | (inputs <= slot)
    tables: Flags = np.where(is_free[:, None], free, nested)
    return tables
