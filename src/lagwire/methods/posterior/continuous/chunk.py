"""A chunk of targets, as the families of terms see it. The first axis runs over the targets."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.methods.posterior.continuous.filters import Filters
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.numerics.jit import lean_vector_kernel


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
        steps = np.array((prepared.elapsed[1:] > 0) & seen[:, 1:] & seen[:, :-1], "f", order="C")
        together, lead = np.empty((2, *self.variables.shape))
        courses = prepared.by_variable
        moves_with(courses, self.targets, self.variables, steps, together, lead)
        needed = hyper.lead_standard_errors * (np.abs(together) > hyper.close_correlation)
        return np.asarray(np.abs(together) * np.where(lead > needed, 1, -1) * self.allowed)


@lean_vector_kernel
def moves_with(
    courses: Singles, targets: Ints, variables: Ints, steps: Singles, together: Floats, lead: Floats
) -> None:
    """For each target's variables, the correlation of changes, and the lead in standard errors.

    `courses` has a row for each variable, and `steps` a 1 for each of a target's steps that counts.
    """
    for number, target in enumerate(targets):
        own, counts = courses[target], steps[number]
        for place, variable in enumerate(variables[number]):
            theirs = courses[variable]
            product = own_squares = squares = gains = gain_squares = 0.0
            for row in range(len(counts)):
                change, other = own[row + 1] - own[row], theirs[row + 1] - theirs[row]
                product += change * other * counts[row]
                own_squares += change * change * counts[row]
                squares += other * other * counts[row]
            sign = np.float32(np.sign(product))
            for row in range(len(counts)):
                before, after = sign * theirs[row], sign * theirs[row + 1]
                ahead = (after + before) - (own[row + 1] + own[row])
                gain = ahead * ((after - before) + (own[row + 1] - own[row])) * counts[row]
                gains += gain
                gain_squares += gain * gain
            together[number, place] = product / (np.sqrt(squares * own_squares) + 1e-30)
            lead[number, place] = gains / (np.sqrt(gain_squares) + 1e-15)


def best(scores: Floats, count: int) -> Ints:
    """The places of each row's highest scores, in rising order of place."""
    if scores.shape[1] <= count:
        return np.tile(np.arange(scores.shape[1]), (len(scores), 1))
    return np.sort(np.argpartition(-scores, count)[:, :count])
