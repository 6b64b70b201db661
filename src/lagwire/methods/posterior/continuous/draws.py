"""From the search's draws to the fitted model."""

from typing import Any

import numpy as np

from lagwire.arrays import Floats, Ints
from lagwire.core.fit import NOBODY, BasisScaling, ContinuousModel, Terms
from lagwire.methods.posterior.continuous.families import FAMILIES, FIXED
from lagwire.methods.posterior.continuous.fits import Summaries, TargetFits
from lagwire.methods.posterior.continuous.matrix import DesignMatrix
from lagwire.methods.posterior.continuous.prepared import Prepared
from lagwire.methods.posterior.gibbs import EMPTY

# Far finer than the draws' own scatter, and it keeps a saved result small.
_DECIMALS = 6


def drawn_terms(matrix: DesignMatrix, sets: Ints, coefficients: Floats) -> list[Any]:
    """For each family, the arrays of its `Terms`. The arguments are targets x draws x slots."""
    fixed = np.broadcast_to(1 + np.arange(len(FIXED)), (*sets.shape[:2], len(FIXED)))
    members = np.concatenate([fixed, sets], axis=2)
    row, draw, _ = filled = np.nonzero(members != EMPTY)
    column = members[filled] % matrix.width
    source, partner = (
        np.where(places == NOBODY, NOBODY, matrix.chunk.variables[row, places])
        for places in (matrix.source[row, column], matrix.partner[row, column])
    )
    shapes = matrix.shape[row, column], matrix.partner_shape[row, column]
    labels = np.array([draw, matrix.chunk.targets[row], source, partner, *shapes], dtype=np.int32)
    values = (coefficients[filled] * matrix.scale[row, column]).round(_DECIMALS)
    within = ((block.start <= column) & (column < block.stop) for block in matrix.blocks)
    return [(*labels[:, own], values[own]) for own in within]


def fitted_model(
    variables: tuple[str, ...],
    prepared: Prepared,
    targets: Ints,
    sources: Ints,
    scaling: BasisScaling,
    fits: TargetFits,
    summaries: Summaries,
    drawn: list[list[Any]],
) -> ContinuousModel:
    """`drawn` has each chunk's `drawn_terms`."""

    def by_variable(values: Floats, rows: Ints) -> Floats:
        whole = np.full((len(variables), *values.shape[1:]), np.nan)
        whole[rows] = values
        return whole

    terms = (
        Terms(family.name, *map(np.concatenate, zip(*chunks, strict=True)))
        for family, *chunks in zip(FAMILIES, *drawn, strict=True)
    )
    return ContinuousModel(
        variables=variables,
        mean=prepared.mean,
        spread=prepared.spread,
        memory=by_variable(fits.noise[:, 0], targets),
        reading_noise=by_variable(fits.noise[:, 1], targets),
        noise=by_variable(summaries.drawn_noise.round(_DECIMALS), targets).T,
        bases=prepared.bases,
        scaling=BasisScaling(*(by_variable(part, sources) for part in vars(scaling).values())),
        terms=tuple(terms),
    )
