"""A chunk of targets, as the families of terms see it. The first axis runs over the targets."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.methods.posterior.continuous.filters import Filters
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.numerics.jit import vector_kernel


@dataclass(frozen=True)
class Chunk:
    """Some targets and their screened candidates.

    Attributes
    ----------
    places
        Those of the targets among all targets.
    residuals
        Targets x 1 or 2 x rows: innovations at unit length, without regulators and with those of
        the round before. The first shows their rivals, and the second what they miss.
    expansion
        Sources x basis functions x rows.
    candidates, variables, allowed
        Each target's candidates: their places among the sources, their variables, and whether
        the edge is possible.
    leading
        The places among the sources of the round before's likeliest, and their best bases.
    """

    prepared: Prepared
    targets: Ints
    places: Ints
    filters: Filters
    residuals: Singles
    expansion: Singles
    candidates: Ints
    variables: Ints
    allowed: Flags
    leading: tuple[Ints, Ints]

    @cached_property
    def leads(self) -> Floats:
        """How well each candidate's changes correlate with the target's; negative unless it leads.

        Of two variables that move together, the leader is ahead in the direction of travel. Shared
        noise also makes changes correlate, so a close partner must lead significantly.
        """
        prepared, hyper = self.prepared, self.prepared.settings.hyper
        seen = prepared.seen[:, self.targets].T
        steps = (prepared.elapsed[1:] > 0) & seen[:, 1:] & seen[:, :-1]
        together, lead = np.empty((2, *self.variables.shape))
        for row, target in enumerate(self.targets):
            own, theirs = (
                prepared.standard[:, target].copy(),
                prepared.standard.take(self.variables[row], axis=1),
            )
            moves_with(own, theirs, steps[row].copy(), together[row], lead[row])
        needed = hyper.lead_standard_errors * (np.abs(together) > hyper.close_correlation)
        return np.asarray(np.abs(together) * np.where(lead > needed, 1, -1) * self.allowed)


@vector_kernel
def moves_with(own: Singles, theirs: Singles, steps: Flags, together: Floats, lead: Floats) -> None:
    """Per column of `theirs`, the correlation of changes, and its lead in standard errors."""
    squares, ahead = np.zeros(len(lead)), np.zeros(len(lead))
    own_squares = 0.0
    for column in range(len(lead)):
        together[column] = lead[column] = 0
    for row in range(len(steps)):
        change = (own[row + 1] - own[row]) * steps[row]
        own_squares += change**2
        for column in range(len(lead)):
            other = (theirs[row + 1, column] - theirs[row, column]) * steps[row]
            together[column] += change * other
            squares[column] += other**2
    for row in range(len(steps)):
        change, level = own[row + 1] - own[row], own[row + 1] + own[row]
        for column in range(len(lead)):
            sign, before, after = (
                np.sign(together[column]),
                theirs[row, column],
                theirs[row + 1, column],
            )
            gain = (
                (sign * (after + before) - level) * (sign * (after - before) + change) * steps[row]
            )
            lead[column] += gain
            ahead[column] += gain**2
    for column in range(len(lead)):
        together[column] /= np.sqrt(squares[column] * own_squares) + 1e-30
        lead[column] /= np.sqrt(ahead[column]) + 1e-15


def best(scores: Floats, count: int) -> Ints:
    """The places of each row's highest scores, in rising order of place."""
    if scores.shape[1] <= count:
        return np.tile(np.arange(scores.shape[1]), (len(scores), 1))
    return np.sort(np.argpartition(-scores, count)[:, :count])
