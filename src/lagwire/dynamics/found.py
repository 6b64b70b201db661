"""What a search for attractors finds."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lagwire.arrays import Flags, Floats

if TYPE_CHECKING:
    from lagwire.dynamics.trajectories import Update


@dataclass(frozen=True, eq=False)
class Attractor:
    """A set of states that the model never leaves.

    Attributes
    ----------
    states
        A row per state, and a column per variable. A synchronous cycle is in order. Of a very
        large attractor, only the first states are listed.
    size
        The number of its states.
    basin
        The share of all starting states that end here. NaN under asynchronous updates.
    activity
        For each variable, the share of the states in which it is on.
    support
        The share of the drawn models that have this attractor; None without draws.
    """

    states: Flags
    size: int
    basin: float
    activity: Floats
    support: float | None = None

    @property
    def is_listed(self) -> bool:
        """Whether `states` holds all the states."""
        return len(self.states) == self.size

    def key(self, ignored: int | None = None) -> Hashable:
        """What equal attractors share, in any model with the same variables, bar one column."""
        kept = np.arange(len(self.activity)) != (-1 if ignored is None else ignored)
        if not self.is_listed:
            return bytes(self.activity[kept])
        return frozenset(map(bytes, np.packbits(self.states[:, kept], axis=1)))


@dataclass(frozen=True, eq=False, repr=False)
class Attractors:
    """A model's attractors, largest basin first. Index it, loop over it, or print it.

    Attributes
    ----------
    complete
        Whether these are all the attractors. If not, `notes` says why.
    starts
        The number of starting states that the basins are shares of; 0 if there are no basins.
    sampled
        Whether those were a random sample, which makes the basins estimates.
    draws
        The number of drawn models behind each `support`.
    alternatives
        Attractors that only drawn models have, best supported first. Their `basin` is the mean
        over the models that have them.
    """

    variables: tuple[str, ...]
    update: Update
    found: tuple[Attractor, ...]
    complete: bool
    starts: int = 0
    sampled: bool = False
    notes: tuple[str, ...] = ()
    draws: int = 0
    alternatives: tuple[Attractor, ...] = ()

    def __len__(self) -> int:
        return len(self.found)

    def __iter__(self) -> Iterator[Attractor]:
        return iter(self.found)

    def __getitem__(self, index: int) -> Attractor:
        return self.found[index]

    def to_frame(self, *, details: bool = False) -> pd.DataFrame:
        """A row per state: `attractor` (from 1), `basin`, then the variables as 0 or 1.

        `details` adds `size` and `complete` after `basin`. With drawn models, it also adds
        `support`, `in_model`, and rows for the alternatives.
        """
        listed = self.found + (self.alternatives if details else ())
        about = pd.DataFrame({"attractor": np.arange(1, len(listed) + 1)})
        about["basin"] = np.array([attractor.basin for attractor in listed], dtype=float)
        if details:
            about["size"] = [attractor.size for attractor in listed]
            about["complete"] = self.complete
        if details and self.draws:
            about["support"] = [attractor.support for attractor in listed]
            about["in_model"] = about["attractor"] <= len(self.found)
        about = about.loc[about.index.repeat([len(attractor.states) for attractor in listed])]
        states = [np.empty((0, len(self.variables)), dtype=np.int8)]
        states += [attractor.states.astype(np.int8) for attractor in listed]
        values = pd.DataFrame(np.concatenate(states), columns=list(self.variables))
        return pd.concat([about.reset_index(drop=True), values], axis="columns")

    def __repr__(self) -> str:
        from lagwire.dynamics.wording import described, verdict

        return "\n".join([verdict(self), *self.notes, "", described(self)]).rstrip()
