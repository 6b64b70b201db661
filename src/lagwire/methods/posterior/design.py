"""The columns that one target is regressed on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.estimators.forms import delayed
from lagwire.estimators.kalman import Readings
from lagwire.methods.posterior.material import Material

# After the target's place come a constant and its own last value, which are in every model.
FIXED = 2
OWN_LAGS = (2, 3)
# How well a variable's changes must correlate with the target's for it to count as a leader that
# acts faster than the sampling, or as a follower.
LOCKSTEP = 0.7
FOLLOWER = 0.3
# Taller columns have wider priors: these two sorts of term have large effects.
STEP_HEIGHT = 3
LOCKSTEP_SCALE = 10


class Block(NamedTuple):
    """Columns of one sort. Owners are places among the target's candidates; -1 is nobody."""

    columns: Singles | Floats
    first_owner: Ints | int = -1
    second_owner: Ints | int = -1
    delay: Ints | int = 0


@dataclass(frozen=True)
class Design:
    columns: Singles
    owners: Ints
    delays: Ints
    blocks: dict[str, slice]


def assemble(**blocks: Block) -> Design:
    stops = np.cumsum([block.columns.shape[1] for block in blocks.values()])
    places = dict(zip(blocks, map(slice, [0, *stops], stops), strict=False))
    columns = np.concatenate([block.columns for block in blocks.values()], 1, dtype=np.float32)
    labels = np.empty((3, stops[-1]), dtype=np.int64)
    for name, block in blocks.items():
        for row, label in zip(labels, block[1:], strict=True):
            row[places[name]] = label
    return Design(columns, labels[:2], labels[2], places)


def fixed(readings: Readings) -> Block:
    columns = np.ones((len(readings.values), 1 + FIXED), dtype=np.float32)
    columns[1:, 2] = readings.values[:-1]
    return Block(columns)


def own_past(readings: Readings) -> Block:
    values = readings.values[:, None]
    return Block(np.hstack([delayed(values, readings.elapsed, lag) for lag in OWN_LAGS]))


def regulators(material: Material, forms: Singles) -> Block:
    """`forms` is rows x candidates x forms."""
    rows, candidates, each = forms.shape
    delays = np.tile([form.delay for form in material.forms], candidates)
    return Block(forms.reshape(rows, -1), np.repeat(np.arange(candidates), each), delay=delays)


def products(material: Material, forms: Singles, places: Ints, best_forms: Ints) -> Block:
    """Every pair of the leading candidates, each in its best form: joint control."""
    first, second = np.triu_indices(len(places), 1)
    factors = forms[:, places, best_forms]
    delays = np.array([form.delay for form in material.forms])[best_forms]
    columns = factors[:, first] * factors[:, second]
    columns /= columns.std(axis=0) + 1e-3
    return Block(columns, places[first], places[second], np.minimum(delays[first], delays[second]))


def leadership(material: Material, target: int, variables: Ints) -> Floats:
    """How closely each variable's changes follow the target's, from 0 to 1; negative if it lags.

    Of two variables that move together, the leader is the one ahead in the direction of travel.
    """
    values = material.standard.take(np.append(variables, target), axis=1)
    stepped = (material.elapsed[1:] > 0) & material.seen[1:, target] & material.seen[:-1, target]
    changes = np.diff(values, axis=0) * stepped[:, None]
    levels = values[1:] + values[:-1]
    sizes = np.sqrt(np.einsum("ij,ij->j", changes, changes)) + 1e-300
    together = changes[:, -1] @ changes / sizes / sizes[-1]
    own = np.einsum("ij,ij->j", levels, changes)
    lead = np.sign(together) * (changes[:, -1] @ levels - levels[:, -1] @ changes) + own - own[-1]
    return (np.abs(together) * np.sign(lead))[:-1]  # type: ignore[no-any-return]


def offered_forms(material: Material, leads: Floats) -> Flags:
    """Candidates x forms. Smoothed forms reach to the end of the step, where a variable that
    follows the target already echoes it, so a follower is offered only through its past."""
    return ~np.outer(leads < -FOLLOWER, [form.smoothing is not None for form in material.forms])


def lockstep(material: Material, variables: Ints, leads: Floats) -> Block:
    """The same-time value of the closest leader. That of any partner would fit, cause or not."""
    nearest = np.argsort(-leads)[:1]
    nearest = nearest[leads[nearest] > LOCKSTEP]
    return Block(LOCKSTEP_SCALE * material.standard[:, variables[nearest]], nearest)


def steps(material: Material, chosen: Ints) -> Block:
    rows = np.arange(len(material.elapsed))[:, None]
    on = (rows >= material.step_starts.flat[chosen]) & (rows < material.step_stops.flat[chosen])
    return Block(on * np.float32(STEP_HEIGHT))
