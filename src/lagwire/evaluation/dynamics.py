"""How well Boolean rules predict a series."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

import lagwire
from lagwire.arrays import Floats
from lagwire.core.model import BooleanModel
from lagwire.core.series import TimeSeries
from lagwire.errors import InputError, listing
from lagwire.evaluation.measures import Measure, ratio


def dynamics_accuracy(
    model: BooleanModel, data: TimeSeries, thresholds: Mapping[str, float] | None = None
) -> pd.DataFrame:
    """The share of each variable's readings that the rules predict.

    Parameters
    ----------
    model
        The rules.
    data
        The series to predict.
    thresholds
        The level above which each variable is on. By default, from k-means on these data.

    Returns
    -------
    DataFrame
        A row per variable. `one_step` predicts each reading from the row before, and
        `free_running` from the first complete row of its series. Each has a `_chance` column:
        the better of guessing the commoner value and guessing that nothing changes.
    """
    if absent := sorted(set(model.variables) - set(data.variables)):
        raise InputError(f"The data lack {listing(absent)}. Give data for all of the model.")
    data = data.select(model.variables).with_skipped_rows()
    states = _states(data, thresholds)
    earlier, later = data.pairs(1)
    predicted = model.predict(states[earlier])
    columns = {
        "one_step": _agreement(predicted, states[earlier], states[later]),
        "free_running": _agreement(*_free_runs(model, data, states), states),
    }
    table = {
        name + ending: values
        for name, both in columns.items()
        for ending, values in zip(("", "_chance"), both, strict=True)
    }
    return pd.DataFrame(table, index=pd.Index(model.variables, name="variable"))


def of_dynamics(accuracy: pd.DataFrame) -> dict[str, Measure]:
    """The means over variables, as in the MIBNI paper."""
    means = accuracy.mean()
    return {
        f"{name}_accuracy": Measure(float(means[name]), float(means[f"{name}_chance"]))
        for name in ("one_step", "free_running")
    }


def _states(data: TimeSeries, thresholds: Mapping[str, float] | None) -> Floats:
    from lagwire.logic.binarise import binarise, kmeans_thresholds

    if data.is_binary:
        return data.values
    if thresholds is None:
        return binarise(data.values, kmeans_thresholds(data.values))
    return binarise(data.values, np.array([thresholds[name] for name in data.variables]))


def _free_runs(model: BooleanModel, data: TimeSeries, states: Floats) -> tuple[Floats, Floats]:
    """For each row, the state that the rules reach and the state that they started from."""
    complete = np.flatnonzero(~np.isnan(states).any(axis=1))
    series, firsts = np.unique(data.series_of_row[complete], return_index=True)
    predicted, starts = np.full((2, *states.shape), np.nan)
    for row, end in zip(complete[firsts], np.cumsum(data.lengths)[series], strict=True):
        run = lagwire.trajectory(model, states[row], steps=end - row - 1).to_numpy()
        predicted[row + 1 : end], starts[row + 1 : end] = run[1:], run[0]
    return predicted, starts


def _agreement(predicted: Floats, unchanged: Floats, seen: Floats) -> tuple[list[float], ...]:
    """Each variable's accuracy, and that of the best guess without rules."""
    scored = ~np.isnan(predicted + seen)
    guesses: list[Floats | int] = [predicted, unchanged, 0, 1]
    right, *guessed = [((seen == guess) & scored).sum(axis=0) for guess in guesses]
    return tuple(list(map(ratio, hits, scored.sum(axis=0))) for hits in (right, np.max(guessed, 0)))
