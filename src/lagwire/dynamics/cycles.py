"""Follow given states to the cycles that they end in."""

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Words
from lagwire.dynamics import kernels
from lagwire.dynamics.circuit import Circuit
from lagwire.dynamics.limits import Limits
from lagwire.numerics.bits import pack

LANES = 1024
_TRANSIENT = 200
_GATE_WORDS_AT_ONCE = 2**23


def settle(circuit: Circuit, starts: Flags, limits: Limits, longest: int) -> tuple[Flags, Ints]:
    """For each start, the first state of its cycle in dictionary order, and the cycle's length.

    The length is 0 where the time ran out, or where `longest` steps showed no return.
    This is Brent's method: save the state, and wait for it twice as long each time.
    """
    count, words = len(circuit.outputs), -(-len(starts) // 64)
    lanes = np.resize(starts, (64 * words, count))
    nodes = np.zeros((circuit.nodes, words), dtype=np.uint64)
    state = nodes[1 : count + 1]
    state[:] = pack(lanes.T)
    least = state.copy()
    pending = ~np.zeros(words, dtype=np.uint64)
    periods = np.zeros(len(lanes), dtype=np.int64)
    chunk = max(1, _GATE_WORDS_AT_ONCE // (circuit.nodes * max(words, 8)))
    wait = 8
    while pending.any() and wait <= longest and limits.seconds_left:
        saved = state.copy()
        least = (least & ~pending) | (saved & pending)
        for step in range(0, wait, chunk):
            stop = min(step + chunk, wait)
            kernels.seek_cycles(*circuit, nodes, saved, least, pending, periods, step, stop)
            if not (pending.any() and limits.seconds_left):
                break
        wait *= 2
    firsts = np.unpackbits(least.astype("<u8").view(np.uint8), axis=1, bitorder="little")
    return firsts.T[: len(starts)].astype(np.bool_), periods[: len(starts)]


def states_from(circuit: Circuit, first: Flags, count: int) -> Flags:
    """A state and its successors, `count` in all."""
    states = np.tile(first, (count, 1))
    if count > 1:
        kernels.trace(*circuit, states)
    return states


def time_on(circuit: Circuit, starts: Words) -> Floats:
    """Variables x words: the long-run share of time on, from each word's 64 packed starts."""
    nodes, counts = (
        np.zeros((circuit.nodes, starts.shape[1]), np.uint64),
        np.zeros(starts.shape, np.int64),
    )
    nodes[1 : len(starts) + 1] = starts
    steps = kernels.count_on(*circuit, nodes, _TRANSIENT + len(starts), counts)
    return counts / (64 * steps)
