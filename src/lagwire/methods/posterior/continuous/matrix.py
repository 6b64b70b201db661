"""The design matrix of a chunk of targets, and sums of its terms by source."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lagwire.arrays import Floats, Ints, Singles
from lagwire.core.fit import NOBODY
from lagwire.methods.posterior.continuous.chunk import Chunk
from lagwire.methods.posterior.continuous.families.base import Family
from lagwire.methods.posterior.gibbs import Prior
from lagwire.numerics.scratch import aligned

_LINE = 16  # columns


class DesignMatrix:
    """The families' offers side by side, after a first column that is left for the target.

    Attributes
    ----------
    blocks
        Each family's columns.
    source, partner, delay, scale
        Targets x columns, as in `Offer`.
    """

    def __init__(self, families: Sequence[Family], chunk: Chunk) -> None:
        self.chunk = chunk
        self.offers = [family.offer(chunk) for family in families]
        stops = np.cumsum([1, *(offer.terms for offer in self.offers)])
        self.blocks = [slice(*ends) for ends in pairwise(stops)]
        targets, rows = chunk.filters.fixed.shape[:2]
        # Spare columns fill an odd number of cache lines, so that rows do not evict one another.
        self.width = _LINE * (-(-int(stops[-1]) // _LINE) | 1)
        self._columns = aligned(rows, self.width, dtype=np.float32)
        self.odds, self.scale = np.zeros((targets, 2, self.width)), np.ones((targets, self.width))
        labels = np.zeros((5, targets, self.width), dtype=np.int64)
        self.source, self.partner, self.shape, self.partner_shape, self.delay = labels
        labels[:2] = NOBODY
        for offer, block in zip(self.offers, self.blocks, strict=True):
            self.odds[..., block] = offer.odds
            self.source[:, block], self.partner[:, block] = offer.source, offer.partner
            self.shape[:, block], self.partner_shape[:, block] = offer.shape, offer.partner_shape
            self.delay[:, block], self.scale[:, block] = offer.delay, offer.scale

    def columns(self, target: int) -> Singles:
        """Rows x columns. The targets take turns in one array, which stays in the cache."""
        for offer, block in zip(self.offers, self.blocks, strict=True):
            if callable(offer.columns):
                offer.columns(target, self._columns[:, block])
            else:
                shared = offer.columns.ndim == 2
                self._columns[:, block] = offer.columns if shared else offer.columns[target]
        return self._columns

    def priors(self, log_odds: Floats, most: int) -> list[Prior]:
        """The search's prior for each target, from its candidates' odds, with `most` regulators."""
        targets, count = log_odds.shape
        with np.errstate(divide="ignore"):
            terms = np.log(self.odds).reshape(targets, -1)
        owners = np.stack([self.source, self.partner], axis=1)
        owners = np.tile(np.where(owners == NOBODY, count, owners), 2)
        first_use = np.column_stack([log_odds, np.zeros(targets)])
        further = self.chunk.prepared.settings.hyper.further_term_odds
        further_use = np.append(np.full(count, np.log(further)), 0)
        return [
            Prior(*own, further_use, most) for own in zip(owners, terms, first_use, strict=True)
        ]

    def summed(self, values: Floats, owners: Ints, bins: Ints | int = 0, size: int = 1) -> Floats:
        """Targets x candidates x bins: the sums of the columns' values."""
        targets, count = self.chunk.candidates.shape
        cells = (owners - NOBODY + np.arange(targets)[:, None] * (count + 1)) * size + bins
        totals = np.bincount(cells.ravel(), values.ravel(), targets * (count + 1) * size)
        return totals.reshape(targets, count + 1, size)[:, 1:].astype(np.float64)
