"""A chunk of targets, as the families of terms see it. The first axis runs over the targets."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lagwire.arrays import Flags, Floats, Ints, Singles
from lagwire.methods.posterior.continuous.filters import Filters
from lagwire.methods.posterior.continuous.prepared import Prepared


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
        Rows x sources x basis functions.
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
        columns = np.column_stack([self.variables, self.targets])
        values = prepared.standard.take(columns, axis=1).transpose(1, 0, 2)
        seen = prepared.seen[:, self.targets].T
        changes, levels = np.diff(values, axis=1), values[:, 1:] + values[:, :-1]
        changes *= ((prepared.elapsed[1:] > 0) & seen[:, 1:] & seen[:, :-1])[..., None]
        sizes = np.sqrt(np.einsum("trv,trv->tv", changes, changes)) + 1e-15
        together = np.einsum("tr,trv->tv", changes[..., -1], changes) / sizes / sizes[:, -1:]
        sign = np.sign(together)[:, None]
        ahead = (sign * levels - levels[..., -1:]) * (sign * changes + changes[..., -1:])
        lead = ahead.sum(axis=1) / (np.sqrt(np.einsum("trv,trv->tv", ahead, ahead)) + 1e-15)
        needed = hyper.lead_standard_errors * (np.abs(together) > hyper.close_correlation)
        leads: Floats = (np.abs(together) * np.where(lead > needed, 1, -1))[:, :-1] * self.allowed
        return leads


def best(scores: Floats, count: int) -> Ints:
    """The places of each row's highest scores, in rising order of place."""
    if scores.shape[1] <= count:
        return np.tile(np.arange(scores.shape[1]), (len(scores), 1))
    return np.sort(np.argpartition(-scores, count)[:, :count])
