"""A course that the fitted model is computing, as the families of terms see it."""

import numpy as np
from numpy.typing import ArrayLike

from lagwire.arrays import Floats
from lagwire.core.fit import ContinuousModel, Indices
from lagwire.methods.posterior.continuous.basis import hill


class Course:
    """The levels of one series, under every draw, on the standard scale.

    Attributes
    ----------
    levels
        Rows x draws x variables, filled in up to `row`, the end of the step that is being taken.
    first_row
        Where the series starts in the data.
    """

    def __init__(
        self, model: ContinuousModel, start: Floats, elapsed: Floats, first_row: int
    ) -> None:
        self.model, self.elapsed, self.first_row, self.row = model, elapsed, first_row, 0
        self.levels = np.tile(start, (len(elapsed), model.draws, 1))
        self._clock = np.cumsum(elapsed)
        # The moving averages at the start of the step.
        self._averages = {b.smoothing: self.levels[0].copy() for b in model.bases if b.smoothing}

    def advance(self) -> None:
        """Begin the next step, with the guess that nothing changes."""
        self._averages = {new: self._average(new) for new in self._averages}
        self.row += 1
        self.levels[self.row] = self.levels[self.row - 1]

    def _average(self, new: float) -> Floats:
        old = (1 - new) ** self.elapsed[self.row]
        return np.asarray(old * self._averages[new] + (1 - old) * self.levels[self.row])

    def past(self, lags: ArrayLike, draws: Indices, variables: Indices) -> Floats:
        """The levels so many steps back, as `basis.delayed` takes them."""
        moment = self._clock[self.row] - np.asarray(lags)
        place = np.interp(moment, self._clock[: self.row], np.arange(self.row))
        before, after = (
            self.levels[r(place).astype(int), draws, variables] for r in (np.floor, np.ceil)
        )
        return np.asarray(before + (after - before) * (place % 1))

    def response(self, draws: Indices, variables: Indices, bases: Indices) -> Floats:
        """Basis functions of variables, standardised as they were in the fit."""
        scaling, response = self.model.scaling, np.empty(len(draws))
        for number in np.unique(bases):
            basis, which = self.model.bases[number], bases == number
            place = draws[which], variables[which]
            low, span = scaling.low[place[1], number], scaling.span[place[1], number]
            if basis.smoothing is None:
                response[which] = (self.past(basis.delay, *place) - low) / span
            else:
                ends = self._averages[basis.smoothing], self._average(basis.smoothing)
                response[which] = sum(hill((end[place] - low) / span, basis) for end in ends)
        return (response - scaling.centre[variables, bases]) / scaling.spread[variables, bases]
