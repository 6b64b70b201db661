"""A plain model of one variable: it relaxes towards a weighted sum of its drives.

The model is given the first value of each stretch of rows and never another, so it cannot look
good by repeating the last one. A stretch of one row is a sample that has settled.
"""

import numpy as np

from lagwire.arrays import Flags, Floats, Ints
from lagwire.numerics.jit import kernel

# The share of its level that the variable keeps over one step. With 0 it follows at once.
MEMORIES = np.array([0, 0.2, 0.4, 0.55, 0.7, 0.8, 0.9, 0.96])
_MOST_ENDS, _PASSES = 20, 8
_RIDGE = 1e-6  # Lets twin drives share.


def fitted(
    values: Floats, drives: Floats, kept: Floats, stretches: Ints, scored: Flags, pushes: int
) -> tuple[Floats, float]:
    """The course that misses the `scored` values least, and its sum of squared misses.

    `drives` has a row for each, the constant among them. `kept` is memories x rows: the share of
    the last row's level that is left. `stretches` has a start and a stop in each row. So many
    `pushes` are allowed, each from the start of a stretch to some moment in it.
    """
    columns, fading = _responses(values, drives, kept, stretches)
    wanted = np.where(scored, values - fading, 0)
    used = columns * scored
    gram = used @ used.transpose(0, 2, 1) + _RIDGE * np.eye(len(drives))
    solver = np.linalg.inv(gram) @ used
    pushed = np.zeros_like(fading)
    for _ in range(_PASSES if pushes else 1):  # The weights and the pushes are fitted in turn.
        weights = solver @ (wanted - pushed)[..., None]
        driven = (weights.transpose(0, 2, 1) @ columns)[:, 0]
        if pushes:
            pushed = _best_pushes(wanted - driven, scored, kept, stretches, pushes)
    misses = (((wanted - driven - pushed) * scored) ** 2).sum(axis=1)
    best = int(np.argmin(misses))
    return fading[best] + driven[best] + pushed[best], float(misses[best])


@kernel
def _responses(
    values: Floats, drives: Floats, kept: Floats, stretches: Ints
) -> tuple[Floats, Floats]:
    """For each memory, the response to each drive, and what is left of the first value."""
    columns = np.zeros((len(kept), len(drives), len(values)))
    fading = np.full(kept.shape, np.nan)
    for memory in range(len(kept)):
        for stretch in range(len(stretches)):
            start, stop = stretches[stretch, 0], stretches[stretch, 1]
            is_lone = stop - start == 1
            fading[memory, start] = 0 if is_lone else values[start]
            for row in range(start + 1, stop):
                fading[memory, row] = kept[memory, row] * fading[memory, row - 1]
            for drive in range(len(drives)):
                level = columns[memory, drive, start] = drives[drive, start] if is_lone else 0.0
                for row in range(start + 1, stop):
                    level += (1 - kept[memory, row]) * (drives[drive, row] - level)
                    columns[memory, drive, row] = level
    return columns, fading


@kernel
def _best_pushes(left: Floats, scored: Flags, kept: Floats, stretches: Ints, count: int) -> Floats:
    """For each memory, the pushes that take up most of what is `left`, one to a stretch at most."""
    pushed, risen = np.zeros(left.shape), np.zeros(left.shape[1])
    # From each row on, the sums that a response of 1 there gives as it fades.
    along, square = np.zeros(left.shape[1] + 1), np.zeros(left.shape[1] + 1)
    gains, sizes = np.zeros(len(stretches)), np.zeros(len(stretches))
    ends = np.zeros(len(stretches), np.int64)
    for memory in range(len(left)):
        keep, rest = kept[memory], left[memory]
        for stretch in range(len(stretches)):
            start, stop = stretches[stretch, 0], stretches[stretch, 1]
            along[stop - 1] = square[stop - 1] = 0
            for row in range(stop - 1, start, -1):
                along[row - 1] = keep[row] * (along[row] + scored[row] * rest[row])
                square[row - 1] = keep[row] ** 2 * (square[row] + scored[row])
            gains[stretch] = risen[start] = product = norm = 0.0
            stride = -(-(stop - start) // _MOST_ENDS)
            for row in range(start + 1, stop):
                level = risen[row] = 1 - keep[row] * (1 - risen[row - 1])
                product += scored[row] * level * rest[row]
                norm += scored[row] * level**2
                if (row - start) % stride == 0 or row == stop - 1:
                    fit, length = product + level * along[row], norm + level**2 * square[row]
                    if fit**2 > gains[stretch] * length:
                        gains[stretch], sizes[stretch] = fit**2 / length, fit / length
                        ends[stretch] = row
        for _ in range(count):
            best = gains.argmax()
            if gains[best] > 0:
                gains[best] = level = 0.0
                for row in range(stretches[best, 0] + 1, stretches[best, 1]):
                    level = risen[row] if row <= ends[best] else level * keep[row]
                    pushed[memory, row] = sizes[best] * level
    return pushed
