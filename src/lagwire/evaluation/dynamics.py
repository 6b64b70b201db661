"""How well Boolean rules predict a series."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lagwire.arrays import Floats
from lagwire.core.model import BooleanModel
from lagwire.core.series import TimeSeries
from lagwire.dynamics import trajectory
from lagwire.errors import InputError, listing
from lagwire.evaluation.measures import Measure, ratio
from lagwire.logic.states import States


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
        the better of guessing the commoner value and guessing that nothing changes. Inputs, and
        variables while they are knocked out or set, are not scored.
    """
    if absent := sorted(set(model.variables) - set(data.variables)):
        raise InputError(f"The data lack {listing(absent)}. Give data for all of the model.")
    states = States.of(data.select(model.variables), thresholds)
    values, (earlier, later) = states.values, states.data.pairs(1)
    shown = np.where(states.ruled.T, values, np.nan)
    columns = {
        "one_step": _agreement(model.predict(values[earlier]), values[earlier], shown[later]),
        "free_running": _agreement(*_free_runs(model, states), shown),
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


def _free_runs(model: BooleanModel, states: States) -> tuple[Floats, Floats]:
    """For each row, the state that the rules reach and the state that they started from."""
    data, levels = states.data, states.levels(model.variables)
    complete = np.flatnonzero(states.seen.all(axis=0))
    series, firsts = np.unique(data.series_of_row[complete], return_index=True)
    predicted, starts = np.full((2, *data.values.shape), np.nan)
    for number, row, end in zip(
        series, complete[firsts], np.cumsum(data.lengths)[series], strict=True
    ):
        held = {
            each.variable: bool(states.on[data.columns([each.variable])[0], row])
            if each.as_measured
            else each.level is not None and each.level > levels[each.variable]
            for each in data.design.perturbations
            if each.series == data.series[number]
        }
        start = dict(zip(data.variables, states.on[:, row], strict=True)) | held
        run = trajectory(model.fix(held), start, steps=end - row - 1).to_numpy()
        predicted[row + 1 : end], starts[row + 1 : end] = run[1:], run[0]
    return predicted, starts


def _agreement(predicted: Floats, unchanged: Floats, seen: Floats) -> tuple[list[float], ...]:
    """Each variable's accuracy, and that of the best guess without rules."""
    scored = ~np.isnan(predicted + seen)
    guesses: list[Floats | int] = [predicted, unchanged, 0, 1]
    right, *guessed = [((seen == guess) & scored).sum(axis=0) for guess in guesses]
    return tuple(
        list(map(ratio, hits, scored.sum(axis=0), strict=True))
        for hits in (right, np.max(guessed, 0))
    )
