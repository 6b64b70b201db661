"""Exact basins, by following every state of a small circuit."""

import numpy as np

from lagwire.arrays import Flags, Floats
from lagwire.dynamics import kernels
from lagwire.dynamics.circuit import Circuit
from lagwire.dynamics.limits import Limits

MOST_VARIABLES = 28
_MOST_COUNTED = 2**20
_BYTES_PER_STATE = 4
_LEAST_SECONDS_PER_STATE = 3e-9
_WORDS = 64
# Each call of a kernel does about this much, so that Ctrl-C and the deadline are seen at once.
_GATE_WORDS_AT_ONCE, _MOVES_AT_ONCE = 2**25, 2**20


class OutOfReachError(Exception):
    """Why the states cannot all be followed, as the end of a sentence."""


def check_reach(variables: int, limits: Limits) -> None:
    """Refuse a search that cannot keep to the limits."""
    if variables > MOST_VARIABLES:
        raise OutOfReachError(f"an exact search takes up to {MOST_VARIABLES}")
    if _BYTES_PER_STATE * 2**variables > limits.memory:
        raise OutOfReachError("an exact search needs more memory than `memory_limit=` allows")
    _check_time(limits, _LEAST_SECONDS_PER_STATE * 2**variables)


def basins(circuit: Circuit, limits: Limits) -> tuple[Flags, Floats, int]:
    """A state and the basin's share for each of the leading attractors, and the count of all."""
    table = _successors(circuit, limits)
    room = min(len(table), _MOST_COUNTED + 1)
    members, sizes = np.zeros(room, dtype=np.int64), np.zeros(room, dtype=np.int64)
    cursor = np.array([0, 0, -1, 0], dtype=np.int64)
    while cursor[0] < len(table):
        _check_time(limits)
        kernels.label_basins(table, members, sizes, cursor, _MOVES_AT_ONCE)
        if cursor[3] > _MOST_COUNTED:
            raise OutOfReachError("they give over a million attractors")
    count = int(cursor[3])
    leading = np.argsort(-sizes[:count], kind="stable")[: limits.attractors]
    states = members[leading, None] >> np.arange(len(circuit.outputs)) & 1
    return states.astype(np.bool_), sizes[leading] / len(table), count


def _successors(circuit: Circuit, limits: Limits) -> kernels.Table:
    states = 2 ** len(circuit.outputs)
    words = min(_WORDS, max(1, states // 64))
    table = np.empty(max(states, 64), dtype=np.uint32)
    nodes = np.zeros((circuit.nodes, words), dtype=np.uint64)
    rows = np.empty((32, words), dtype=np.uint64)
    chunk = 64 * words * max(1, _GATE_WORDS_AT_ONCE // (words * max(circuit.nodes, 1000)))
    for start in range(0, len(table), chunk):
        _check_time(limits)
        kernels.fill_successors(*circuit, nodes, rows, table, start, min(start + chunk, len(table)))
    return table[:states]


def _check_time(limits: Limits, needed: float = 0) -> None:
    if limits.seconds_left <= needed:
        raise OutOfReachError("an exact search needs more time than `time_limit=` allows")
