"""The columns that targets are regressed on. The first axis of every array runs over targets."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.methods.posterior.continuous.basis import delayed
from lagwire.methods.posterior.continuous.kalman import Readings
from lagwire.methods.posterior.continuous.prepared import Prepared

# After the target's place come a constant and its own last value, which are in every model.
FIXED = 2
OWN_LAGS = (2, 3)
# How well a variable's changes must correlate with the target's for it to count as a leader that
# acts faster than the sampling, or as a follower.
LOCKSTEP = 0.7
FOLLOWER = 0.25
# Shared noise also makes changes correlate, so a close partner must lead by some standard errors.
CLOSE = 0.45
CLEAR_LEAD = 2
# Taller columns have wider priors: these two sorts of term have large effects.
STEP_HEIGHT = 3
LOCKSTEP_SCALE = 10


class Block(NamedTuple):
    """Columns of one sort. Owners are places among the target's candidates; -1 is nobody."""

    columns: Singles
    first_owner: Ints | int = -1
    second_owner: Ints | int = -1
    delay: Ints | int = 0
    offered: Flags | bool = True


@dataclass(frozen=True)
class Design:
    columns: Singles  # targets x rows x columns
    owners: Ints  # targets x 2 x columns
    delays: Ints
    offered: Flags
    blocks: dict[str, slice]


def assemble(**blocks: Block) -> Design:
    targets, rows, _ = blocks["fixed"].columns.shape
    stops = np.cumsum([block.columns.shape[-1] for block in blocks.values()])
    places = dict(zip(blocks, map(slice, [0, *stops], stops), strict=False))
    columns = np.empty((targets, rows, stops[-1]), dtype=np.float32)
    labels = np.empty((targets, 4, stops[-1]), dtype=np.int64)
    for name, block in blocks.items():
        columns[..., places[name]] = block.columns
        for row, label in enumerate(block[1:]):
            labels[:, row, places[name]] = label
    return Design(columns, labels[:, :2], labels[:, 2], labels[:, 3] > 0, places)


def fixed(readings: Readings) -> Block:
    columns = np.ones((*readings.values.shape, 1 + FIXED), dtype=np.float32)
    columns[:, 1:, 2] = readings.values[:, :-1]
    return Block(columns)


def own_past(prepared: Prepared, readings: Readings) -> Block:
    """The target's own latest changes, which carry a smooth or oscillating course onward."""
    last, *older = (delayed(readings.values.T, prepared.elapsed, lag).T for lag in (1, *OWN_LAGS))
    changes = last[..., None] - np.stack(older, axis=2)
    return Block(changes / (changes.std(axis=1, keepdims=True) + 1e-6))


def leadership(prepared: Prepared, targets: Ints, variables: Ints) -> Floats:
    """How closely each variable's changes match the target's: up to 1, negative unless it leads.

    Of two variables that move together, the leader is the one ahead in the direction of travel.
    """
    columns = np.column_stack([variables, targets])
    values = prepared.standard.take(columns, axis=1).transpose(1, 0, 2)
    seen = prepared.seen[:, targets].T
    changes, levels = np.diff(values, axis=1), values[:, 1:] + values[:, :-1]
    changes *= ((prepared.elapsed[1:] > 0) & seen[:, 1:] & seen[:, :-1])[..., None]
    sizes = np.sqrt(np.einsum("trv,trv->tv", changes, changes)) + 1e-15
    together = np.einsum("tr,trv->tv", changes[..., -1], changes) / sizes / sizes[:, -1:]
    sign = np.sign(together)[:, None]
    ahead = (sign * levels - levels[..., -1:]) * (sign * changes + changes[..., -1:])
    lead = ahead.sum(axis=1) / (np.sqrt(np.einsum("trv,trv->tv", ahead, ahead)) + 1e-15)
    needed = CLEAR_LEAD * (np.abs(together) > CLOSE)
    return (np.abs(together) * np.where(lead > needed, 1, -1))[:, :-1]  # type: ignore[no-any-return]


def regulators(prepared: Prepared, forms: Singles, leads: Floats) -> Block:
    """Every form of every candidate, from targets (or 1) x rows x candidates x forms.

    Smoothed forms reach to the end of the step, where a follower already echoes the target. So a
    follower is offered only through its past.
    """
    candidates, each = forms.shape[2:]
    echoes = (leads < -FOLLOWER)[..., None] & [
        form.smoothing is not None for form in prepared.forms
    ]
    return Block(
        forms.reshape(*forms.shape[:2], -1),
        np.repeat(np.arange(candidates), each),
        delay=np.tile([form.delay for form in prepared.forms], candidates),
        offered=~echoes.reshape(len(leads), -1),
    )


def products(prepared: Prepared, factors: Singles, places: Ints, forms: Ints) -> Block:
    """Joint control: every pair of the `factors`, the candidates at `places` in their `forms`."""
    first, second = np.triu_indices(places.shape[1], 1)
    delays = np.array([form.delay for form in prepared.forms])[forms]
    columns = factors[..., first] * factors[..., second]
    columns /= columns.std(axis=1, keepdims=True) + 1e-3
    delay = np.minimum(delays[:, first], delays[:, second])
    return Block(columns, places[:, first], places[:, second], delay)


def lockstep(prepared: Prepared, variables: Ints, leads: Floats) -> Block:
    """The same-time value of the closest leader. That of any partner would fit, cause or not."""
    nearest = leads.argmax(axis=1, keepdims=True)
    values = prepared.standard[:, np.take_along_axis(variables, nearest, axis=1)].transpose(1, 0, 2)
    return Block(
        LOCKSTEP_SCALE * values,
        nearest,
        offered=leads.max(axis=1)[:, None] > LOCKSTEP,
    )


def steps(prepared: Prepared, chosen: Ints) -> Block:
    rows = np.arange(len(prepared.elapsed), dtype=np.int32)[:, None]
    starts, stops = (
        ends.take(chosen).astype(np.int32)[:, None]
        for ends in (prepared.step_starts, prepared.step_stops)
    )
    return Block(((rows >= starts) & (rows < stops)) * np.float32(STEP_HEIGHT))
