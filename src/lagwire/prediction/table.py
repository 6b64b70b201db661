"""`predict`: its table, and the notes that go with it."""

import logging
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lagwire.arrays import Floats, Ints
from lagwire.core.network import Network, require_network
from lagwire.core.series import TimeSeries
from lagwire.engine import budget
from lagwire.errors import InputError, counted, listing, unknown
from lagwire.options import Names, Whole, checked
from lagwire.prediction import boolean, requests
from lagwire.prediction.courses import Course, HeldOut
from lagwire.prediction.fitting import Fitted
from lagwire.prediction.long_run import LongRun, Outcome
from lagwire.prediction.observed import Holds, Observed

# A direction is called from this probability.
_SURE = 0.9
_MOST_IN_RECORD = 150
_SECONDS_PER_ROW, _BYTES_PER_ROW = 3e-5, 250


def predict(
    network: Network,
    *,
    knock_out: Names | None = None,
    knock_down: Names | None = None,
    overexpress: Names | None = None,
    set: Names | Mapping[str, float] | None = None,
    screen: bool | Names = False,
    outputs: Names | None = None,
    course: str | TimeSeries | None = None,
    seed: Whole = 0,
    force: bool = False,
) -> pd.DataFrame:
    """Predict every variable's long-run level after a perturbation, in the units of the data.

    The columns are `perturbation`, `variable`, `baseline`, `predicted`, the 90% interval from `low`
    to `high`, the probabilities `p_rise` and `p_fall`, and the `verdict`: `rises`, `falls`, `held`
    or `unknown`. `attrs` has the held-out `record`, the shares that `ran_away`, and `notes`.

    Parameters
    ----------
    network
        An inferred network.
    knock_out
        Variables to hold at 0, or at their lowest reading if the data have no true zero.
    knock_down
        Variables to hold half-way from their baseline to that level.
    overexpress
        Variables to hold twice as far above a knock-out as their baseline is, or at their highest
        reading if that is more.
    set
        Variables or inputs to hold at a value, each written `NAME=VALUE`. In Python, also a dict.
    screen
        Knock out each variable in turn, or each of a list, on top of any other perturbation.
    outputs
        Give only these variables, and rank a screen by its effect on them.
    course
        Give the time course from the start of this series, with the column `time`. In Python, also
        a new series, of which only the start, the inputs and the knock-outs are read.
    seed
        Fixes the draws.
    force
        Run even if that is estimated to take hours or to outgrow the memory.
    """
    require_network(network)
    fitted = Fitted(network, checked("seed", seed, Whole))
    observed, data = fitted.observed, network.data
    if not len(data.steps):
        raise InputError("This result has no time series to fit equations to. Infer from series.")
    kinds = {"knock_out": knock_out, "knock_down": knock_down, "overexpress": overexpress}
    wanted = requests.perturbations(observed, kinds, set, screen)
    if course is None and not any(wanted.values()):
        raise InputError(
            "Say what to predict, with `knock_out=`, `knock_down=`, `overexpress=`, `set=`, "
            "`screen=True` or `course=`."
        )
    shown = data.columns(dict.fromkeys(checked("outputs", outputs, Names | None) or data.variables))
    start = None if course is None else _course(fitted, course)
    points = len(wanted) * (1 if start is None else len(start.levels))
    budget.check(
        points * len(data.variables) * _SECONDS_PER_ROW * (5 if data.is_binary else 1),
        points * len(shown) * _BYTES_PER_ROW,
        "Give `screen=` fewer variables, or choose `outputs=`",
        force=checked("force", force, bool),
    )
    notes: list[str] = []
    outcomes: Iterable[Outcome]
    if data.is_binary:
        outcomes = boolean.outcomes(network, list(wanted.values()), fitted.seed, notes)
        record, in_words = boolean.record(network)
    else:
        outcomes, held_out = _continuous(fitted, list(wanted.values()), start)
        record, in_words = _record(held_out)
        notes += _cautions(fitted, wanted.values())

    parts = {
        name: _columns(observed, outcome, holds, shown)
        for (name, holds), outcome in zip(wanted.items(), outcomes, strict=True)
    }
    table = _table(parts, np.array(data.variables)[shown], start)
    ran_away = {name: part["ran_away"] for name, part in parts.items() if part["ran_away"]}
    if ran_away:
        shares = listing(f"{name} ({share:.0%})" for name, share in ran_away.items())
        notes.append(f"Some draws ran away, and count as unknown, after {shares}.")
    table.attrs.update(record=record, ran_away=ran_away, notes=[in_words, *notes])
    for note in table.attrs["notes"]:
        logging.getLogger("lagwire.notes").warning("%s", note)
    return table


def _course(fitted: Fitted, course: str | TimeSeries) -> Course:
    data = fitted.observed.data
    if data.is_binary:
        raise InputError(
            "`course=` is for continuous data. Follow Boolean rules with lagwire.trajectory, or "
            "with `lagwire attractors --start`."
        )
    if isinstance(course, TimeSeries):
        if len(course.lengths) > 1:
            raise InputError(f"`course=` takes one series, not {len(course.lengths)}. Give one.")
        return Course.new(fitted, course.select(data.variables))
    names = [name for name, length in zip(data.series, data.lengths, strict=True) if length > 1]
    if str(course) not in names:
        raise unknown("series", str(course), names)
    return Course.fitted(fitted, data.series_of_row == data.series.index(str(course)))


def _continuous(
    fitted: Fitted, wanted: list[Holds], start: Course | None
) -> tuple[Iterable[Outcome], HeldOut]:
    every = np.arange(len(fitted.network.variables))
    if start is not None:
        model, held_out = fitted.equations(every), HeldOut(fitted, every)
        return (held_out.outcome(model, start, holds) for holds in wanted), held_out
    held = np.isin(every, [column for holds in wanted for column, _ in holds])
    long_run = LongRun(fitted, fitted.equations(fitted.wiring.downstream(held)))
    some = every[:: -(-len(every) // _MOST_IN_RECORD)]
    return map(long_run.outcome, wanted), HeldOut(fitted, some)


def _record(held_out: HeldOut) -> tuple[dict[str, float], str]:
    own, *plain = errors = held_out.errors.tolist()
    words = (
        f"On held-out data, the equations' courses erred by {own:.2f} standard deviations, "
        f'against {plain[0]:.2f} for "nothing changes" '
        f'and {plain[1]:.2f} for "as the other series".'
    )
    words += " That does not beat both, so take the predictions as guesses." * (own >= min(plain))
    return dict(
        zip(("model", "nothing changes", "as the other series"), errors, strict=True)
    ), words


def _cautions(fitted: Fitted, wanted: Collection[Holds]) -> list[str]:
    observed, notes = fitted.observed, []
    lowest, highest = observed.extremes
    held = {observed.data.variables[column]: column for holds in wanted for column, _ in holds}
    # Far is more than half the range that was seen.
    far = dict.fromkeys(
        observed.data.variables[column]
        for holds in wanted
        for column, level in holds
        if abs(2 * level - lowest[column] - highest[column]) > 2 * (highest - lowest)[column]
    )
    if far:
        notes.append(
            f"Held far outside the range seen, so the effects are extrapolated: {listing(far)}."
        )
    if unread := listing(name for name in held if observed.data.constant[held[name]]):
        notes.append(f"Never seen to vary, so the sizes of the effects are unknown: {unread}.")
    if fitted.blindness > 0.5:
        explained = counted(fitted.network.selected["target"].nunique(), "variable")
        notes.append(
            f"A regulator was found for {explained}, so most effects are unknown. "
            "That does not mean that there are none."
        )
    return notes


def _columns(observed: Observed, outcome: Outcome, holds: Holds, shown: Ints) -> dict[str, Any]:
    """One perturbation's part of the table, as arrays that end with the shown variables."""
    scale = observed.scale
    interval = np.quantile(outcome.samples[..., shown], (0.05, 0.95), axis=0)
    expected = outcome.expected[..., shown]
    levels = np.array(
        [expected, np.minimum(interval[0], expected), np.maximum(interval[1], expected)]
    )
    is_held = np.zeros(expected.shape, dtype=np.bool_)
    # A course starts as it was measured.
    after_start = np.s_[1:] if expected.ndim > 1 else np.s_[...]
    for column, level in holds:
        is_held[after_start][..., shown == column] = True
        levels[:, is_held & (shown == column)] = level
    levels = np.where(scale.is_amount[shown] & ~is_held, levels.clip(0), levels)

    def in_units(values: Floats) -> Floats:
        return np.where(
            observed.is_read[shown], scale.floor[shown] + scale.span[shown] * values, np.nan
        )

    changes = outcome.changes[..., shown]
    rise, fall = ((sign * changes > 1e-3).mean(axis=0) for sign in (1, -1))
    verdict = np.select(
        [is_held, rise >= _SURE, fall >= _SURE], ["held", "rises", "falls"], "unknown"
    )
    effect = np.abs(levels[0] - outcome.baseline[..., shown]) * ~is_held
    return {
        "baseline": in_units(outcome.baseline[..., shown]),
        **dict(zip(("predicted", "low", "high"), in_units(levels), strict=True)),
        "p_rise": rise,
        "p_fall": fall,
        "verdict": verdict,
        "effect": effect.sum(),
        "ran_away": outcome.ran_away,
    }


def _table(parts: dict[str, dict[str, Any]], names: Any, start: Course | None) -> pd.DataFrame:
    """The perturbations one after another, the one with the greatest effect first."""
    order = sorted(parts, key=lambda name: -parts[name]["effect"])
    times = np.zeros(1) if start is None else start.timeline.times
    columns = ("baseline", "predicted", "low", "high", "p_rise", "p_fall", "verdict")
    table = pd.DataFrame(
        {
            "perturbation": np.repeat(order, len(names) * len(times)),
            "variable": np.tile(np.repeat(names, len(times)), len(order)),
            **{c: np.concatenate([parts[name][c].T.ravel() for name in order]) for c in columns},
        }
    )
    return table if start is None else table.assign(time=np.resize(times, len(table)))
