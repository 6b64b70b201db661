"""Synchronous attractors: exact where the states can all be followed, and sampled beyond."""

import time
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Flags
from lagwire.core.model import BooleanModel
from lagwire.core.rules import Not
from lagwire.dynamics import exhaustive
from lagwire.dynamics.circuit import Circuit, compiled, constants, feedback_core
from lagwire.dynamics.cycles import LANES, settle, states_from
from lagwire.dynamics.found import Attractor, Attractors
from lagwire.dynamics.limits import MOST_VALUES, Limits, most_states
from lagwire.dynamics.solver import fixed_points
from lagwire.errors import InputError, counted

_SAMPLES = 16 * LANES
_LONGEST_SAMPLED_CYCLE = 2**15


class _Cycle(NamedTuple):
    first: bytes  # Its first state in dictionary order, with eight variables to a byte.
    length: int


def search(model: BooleanModel, limits: Limits, seed: int) -> Attractors:
    circuit, core = compiled(model, model.variables), feedback_core(model)
    try:
        return _exact(model, circuit, core, limits.share(0.75))
    except exhaustive.OutOfReachError as reason:
        why = f"Feedback loops involve {counted(len(core), 'variable')}, and {reason}."
    result = _sampled(model, circuit, limits, seed)
    return replace(result, notes=(why, *result.notes))


@cache
def warm_up() -> None:
    """Compile the kernels, so that this takes nothing from a first search's time."""
    search(BooleanModel({"A": Not("A")}), Limits(time.monotonic() + 3600, 2**20, 1), seed=0)


def _exact(model: BooleanModel, circuit: Circuit, core: list[str], limits: Limits) -> Attractors:
    exhaustive.check_reach(len(core), limits)
    members, shares, count = exhaustive.basins(compiled(model, core), limits)
    in_core = np.isin(np.array(model.variables, dtype=object), np.array(core, dtype=object))
    cycles: list[_Cycle] = []
    for batch in range(0, len(members), LANES):
        starts = np.zeros((len(members[batch : batch + LANES]), len(in_core)), dtype=np.bool_)
        starts[:, in_core] = members[batch : batch + LANES]
        cycles += _cycles(circuit, starts, limits, 2 ** (exhaustive.MOST_VARIABLES + 1))
        if len(cycles) < batch + len(starts):
            raise exhaustive.OutOfReachError("a cycle is too long to follow within `time_limit=`")
    found, notes = _listed(circuit, dict(zip(cycles, shares.tolist(), strict=True)), count)
    free = len(model.variables) - len(constants(model))
    return Attractors(
        model.variables, "synchronous", found, len(found) == count, 2**free, notes=notes
    )


def _sampled(model: BooleanModel, circuit: Circuit, limits: Limits, seed: int) -> Attractors:
    generator, sampling = np.random.default_rng(seed), limits.share(0.6)
    reached: Counter[_Cycle] = Counter()
    tried = 0
    while tried < _SAMPLES and sampling.seconds_left:
        starts = generator.integers(2, size=(LANES, len(model.variables)), dtype=np.bool_)
        cycles = _cycles(circuit, starts, sampling, _LONGEST_SAMPLED_CYCLE)
        if tried and not sampling.seconds_left:
            break  # A batch that was cut short would favour the attractors that are quick to reach.
        reached.update(cycles)
        tried += LANES
        if not reached:
            break
    unsettled = tried - reached.total()
    sample = f"Cycles and basins come from {tried:,} random starts"
    notes = [sample + (f", of which {unsettled:,} had not yet settled." if unsettled else ".")]
    shares = {cycle: times / tried for cycle, times in reached.items()}
    proved: set[_Cycle] = set()
    try:
        points, is_all = fixed_points(circuit, limits)
    except InputError as missing:
        notes.append(f"Fixed points with small basins may be missing: no solver ran. {missing}")
    else:
        solved = {_Cycle(bytes(np.packbits(point)), 1): 0.0 for point in points}
        shares = solved | shares
        if is_all:
            proved = set(solved)
            notes.append(
                f"By a solver, the model has exactly {counted(len(points), 'fixed point')}."
            )
        else:
            why = "there are more" if len(points) == limits.attractors else "its time was up"
            notes.append(f"The solver stopped at {counted(len(points), 'fixed point')}: {why}.")
    ranked = sorted(shares, key=lambda cycle: (cycle not in proved, -shares[cycle], cycle))
    leading = {cycle: shares[cycle] for cycle in ranked[: limits.attractors]}
    found, cuts = _listed(circuit, leading, len(shares))
    return Attractors(model.variables, "synchronous", found, False, tried, True, (*notes, *cuts))


def _cycles(circuit: Circuit, starts: Flags, limits: Limits, longest: int) -> list[_Cycle]:
    """The cycle of each start that settles."""
    firsts, lengths = settle(circuit, starts, limits, longest)
    packed = map(bytes, np.packbits(firsts, axis=1))
    return [_Cycle(*cycle) for cycle in zip(packed, lengths.tolist(), strict=True) if cycle[1]]


def _listed(
    circuit: Circuit, shares: dict[_Cycle, float], count: int
) -> tuple[tuple[Attractor, ...], tuple[str, ...]]:
    """Spell out the states of the leading cycles, and say what is left out of all `count`."""
    variables, room = len(circuit.outputs), MOST_VALUES
    found = []
    for cycle in sorted(shares, key=lambda cycle: (-shares[cycle], cycle)):
        first = np.unpackbits(np.frombuffer(cycle.first, dtype=np.uint8), count=variables) == 1
        states = states_from(circuit, first, min(cycle.length, most_states(variables)))
        found.append(Attractor(states, cycle.length, shares[cycle], states.mean(axis=0)))
        if (room := room - states.size) < variables:
            break
    if len(found) == count:
        return tuple(found), ()
    remedy = "" if room < variables else " Raise `max_attractors=` for more."
    cut = f"Of {count:,} attractors found, the leading {len(found):,} are listed."
    return tuple(found), (cut + remedy,)
