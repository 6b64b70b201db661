"""The dynamic model that `posterior` fits to continuous data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lagwire.arrays import Floats

type Indices = NDArray[np.int32]
NOBODY = -1


@dataclass(frozen=True)
class Basis:
    """A basis function: when a regulator acts, and through what response curve."""

    delay: int  # in steps; for a moving average, its mean delay, rounded
    smoothing: float | None  # the weight of the newest value in the moving average
    curve: tuple[float, int] | None  # a Hill curve's half-way point and steepness


@dataclass(frozen=True, eq=False)
class BasisScaling:
    """Variables x bases. A level, less `low` and over `span`, goes through the basis function.

    The response, less `centre` and over `spread`, is what a coefficient multiplies.
    """

    low: Floats
    span: Floats
    centre: Floats
    spread: Floats


@dataclass(frozen=True, eq=False)
class Terms:
    """One family's terms in all draws, with an entry for each term.

    `source` and `partner` are variables, or `NOBODY`. `shape` and `partner_shape` number the
    family's own choices, such as the basis functions of the two.
    """

    family: str
    draw: Indices
    target: Indices
    source: Indices
    partner: Indices
    shape: Indices
    partner_shape: Indices
    coefficient: Floats


@dataclass(frozen=True, eq=False, repr=False)
class ContinuousModel:
    """Posterior draws of each variable's equation, on the scale `(value - mean) / spread`.

    Over `d` median steps, a level keeps `memory ** d` of itself, and gains the sum of its terms
    times `(1 - memory ** d) / (1 - memory)`.

    Attributes
    ----------
    variables
        The names that the indices stand for.
    memory, reading_noise
        Per variable, the share of its level left after a step, and the share of its noise that
        comes from reading. NaN for one that has no equation, such as an input.
    noise
        Draws x variables: the standard deviation of one step's noise.
    terms
        The terms and their coefficients, by family.
    """

    variables: tuple[str, ...]
    mean: Floats
    spread: Floats
    memory: Floats
    reading_noise: Floats
    noise: Floats
    bases: tuple[Basis, ...]
    scaling: BasisScaling
    terms: tuple[Terms, ...]

    @property
    def draws(self) -> int:
        return len(self.noise)

    def __repr__(self) -> str:
        return f"<ContinuousModel: {self.draws} draws for {len(self.variables):,} variables>"
