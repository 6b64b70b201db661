"""Synchronous updates of many states at once.

Each bit of a word belongs to another state (a lane), so one AND evaluates a gate for 64 states.
`nodes` has a row of words for each node of the circuit.
"""

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Flags, Ints, Words
from lagwire.numerics.bits import popcount
from lagwire.numerics.jit import kernel

Table = NDArray[np.uint32]

# An entry of the table is a successor, SEEN + a successor, or DONE + the number of an attractor.
SEEN, DONE = 1 << 30, 1 << 31

# Every cycle of up to eight states fits into this many steps a whole number of times.
WINDOW = 840
# Row i has bit i of the numbers 0 to 63.
_COUNTING = np.array(
    [sum(1 << lane for lane in range(64) if lane >> bit & 1) for bit in range(6)], dtype=np.uint64
)


@kernel
def _update(gates: Ints, outputs: Ints, nodes: Words, following: Words) -> None:
    first = len(outputs) + 1
    for gate in range(len(gates)):
        left, right = gates[gate, 0], gates[gate, 1]
        flip_left, flip_right = np.uint64(-(left & 1)), np.uint64(-(right & 1))
        for word in range(nodes.shape[1]):
            value = nodes[left >> 1, word] ^ flip_left
            nodes[first + gate, word] = value & (nodes[right >> 1, word] ^ flip_right)
    for variable in range(len(outputs)):
        wire = outputs[variable]
        for word in range(nodes.shape[1]):
            following[variable, word] = nodes[wire >> 1, word] ^ np.uint64(-(wire & 1))


@kernel
def fill_successors(
    gates: Ints, outputs: Ints, nodes: Words, rows: Words, table: Table, start: int, stop: int
) -> None:
    """Enter the successor of each state from `start` to `stop`. Variable i is bit i of a state.

    `rows` is scratch space for 32 variables. Both ends are multiples of the number of lanes.
    """
    words = nodes.shape[1]
    for block in range(start // 64, stop // 64, words):
        for variable in range(min(6, len(outputs))):
            for word in range(words):
                nodes[variable + 1, word] = _COUNTING[variable]
        for variable in range(6, len(outputs)):
            for word in range(words):
                nodes[variable + 1, word] = np.uint64(-((block + word) >> (variable - 6) & 1))
        _update(gates, outputs, nodes, rows)
        for row in range(len(outputs), 32):
            for word in range(words):
                rows[row, word] = 0
        # Transpose each half of the words as a 32 by 32 matrix, by swapping ever larger squares.
        for stage in range(5):
            span, mask = np.uint64(1 << stage), ~_COUNTING[stage]
            for upper in range(32):
                if not upper >> stage & 1:
                    lower = upper + (1 << stage)
                    for word in range(words):
                        swapped = (rows[upper, word] >> span ^ rows[lower, word]) & mask
                        rows[lower, word] ^= swapped
                        rows[upper, word] ^= swapped << span
        for word in range(words):
            state = 64 * (block + word)
            for lane in range(32):
                table[state + lane] = np.uint32(rows[lane, word])
                table[state + lane + 32] = np.uint32(rows[lane, word] >> np.uint64(32))


@kernel
def label_basins(table: Table, members: Ints, basins: Ints, cursor: Ints, moves: int) -> None:
    """Walk from each state to a known one or round a cycle, then label the states on the way.

    Each attractor gets one of its states in `members` and its count of states in `basins`. Stops
    after `moves` or when those are full, and resumes from `cursor`, however long a walk is.
    """
    start, state, label, found = cursor[0], cursor[1], cursor[2], cursor[3]
    for _ in range(moves):
        entry = np.int64(table[state])
        if label < 0:
            if entry < SEEN:
                table[state] = SEEN + entry
                state = entry
                continue
            if entry >= DONE:
                label = entry - DONE
            elif found < len(members):
                members[found], label = state, found
                found += 1
            else:
                break
            state = start
        elif entry < DONE:
            table[state] = DONE + label
            basins[label] += 1
            state = entry - SEEN
        else:
            start += 1
            state, label = start, -1
            if start == len(table):
                break
    cursor[0], cursor[1], cursor[2], cursor[3] = start, state, label, found


@kernel
def seek_cycles(
    gates: Ints,
    outputs: Ints,
    nodes: Words,
    saved: Words,
    least: Words,
    pending: Words,
    periods: Ints,
    start: int,
    stop: int,
) -> None:
    """Make steps `start` to `stop` since the states were `saved`, watching for their return.

    A lane that returns has been round its cycle once. It leaves `pending`, with its period and,
    in `least`, the cycle's first state in dictionary order.
    """
    count, words = saved.shape
    following = np.empty((count, words), np.uint64)
    moved = np.empty(words, np.uint64)
    tied = np.empty(words, np.uint64)
    for step in range(start + 1, stop + 1):
        _update(gates, outputs, nodes, following)
        lower = np.zeros(words, np.uint64)
        for word in range(words):
            moved[word], tied[word] = 0, pending[word]
        for variable in range(count):
            for word in range(words):
                value, known = following[variable, word], least[variable, word]
                nodes[variable + 1, word] = value
                moved[word] |= value ^ saved[variable, word]
                lower[word] |= tied[word] & known & ~value
                tied[word] &= ~(known ^ value)
                least[variable, word] = known ^ ((known ^ value) & lower[word])
        waiting = False
        for word in range(words):
            returned = pending[word] & ~moved[word]
            if returned != 0:
                pending[word] ^= returned
                for lane in range(64):
                    if np.int64(returned) >> lane & 1:
                        periods[64 * word + lane] = step
            waiting |= pending[word] != 0
        if not waiting:
            return


@kernel
def trace(gates: Ints, outputs: Ints, states: Flags) -> None:
    """Fill each row of `states` with the successor of the row before it."""
    nodes = np.zeros((1 + len(outputs) + len(gates), 1), np.uint64)
    following = np.empty((len(outputs), 1), np.uint64)
    for step in range(1, len(states)):
        for variable in range(len(outputs)):
            nodes[variable + 1, 0] = states[step - 1, variable]
        _update(gates, outputs, nodes, following)
        for variable in range(len(outputs)):
            states[step, variable] = following[variable, 0] & np.uint64(1)


@kernel
def count_on(gates: Ints, outputs: Ints, nodes: Words, skipped: int, counts: Ints) -> int:
    """Count by variable and word the lanes that are on, in the steps after the `skipped` ones.

    Returns the number of steps that were counted: just one if all lanes have come to rest.
    """
    variables, words = counts.shape
    following = np.empty((variables, words), np.uint64)
    for step in range(-skipped, WINDOW):
        _update(gates, outputs, nodes, following)
        moved = np.uint64(0)
        for variable in range(variables):
            for word in range(words):
                moved |= nodes[variable + 1, word] ^ following[variable, word]
                nodes[variable + 1, word] = following[variable, word]
        rests = step <= 0 and moved == 0
        for variable in range(variables if rests or step >= 0 else 0):
            for word in range(words):
                counts[variable, word] += popcount(following[variable, word])
        if rests:
            return 1
    return WINDOW
