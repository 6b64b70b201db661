"""A Boolean network: one rule per variable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lagwire.arrays import Flags, Floats
from lagwire.core.rules import Rule, evaluate, signs, text
from lagwire.errors import InputError, listing, unknown

NO_REGULATOR = "no regulator found"


@dataclass(frozen=True, repr=False)
class BooleanModel:
    """Rules that give each variable's next value. Their order is the order of the variables.

    Attributes
    ----------
    placeholders
        The variables that keep their value only for want of a regulator, each with its usual state.
    notes
        What whoever builds on the rules should know.
    """

    rules: Mapping[str, Rule]
    placeholders: Mapping[str, bool] = field(default_factory=dict, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", MappingProxyType(dict(self.rules)))
        used = {name for rule in self.rules.values() for name in signs(rule)}
        if undefined := sorted(used - self.rules.keys()):
            raise InputError(f"{listing(undefined)} must have a rule, since other rules use them.")

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.rules)

    @property
    def edges(self) -> pd.DataFrame:
        """The wiring, as `source`, `target` and `sign`."""
        rows = [
            (source, target, sign)
            for target, rule in self.rules.items()
            for source, sign in signs(rule).items()
        ]
        return pd.DataFrame(rows, columns=["source", "target", "sign"])

    def step(self, states: ArrayLike) -> Flags:
        """Update all variables at once. The last axis of `states` runs over the variables."""
        now = np.asarray(states, dtype=np.bool_)
        if now.shape[-1:] != (len(self.rules),):
            raise InputError(f"Give each state one value for all {len(self.rules)} variables.")
        value_of = dict(zip(self.variables, np.moveaxis(now, -1, 0), strict=True))
        following = np.empty_like(now)
        for column, rule in enumerate(self.rules.values()):
            following[..., column] = evaluate(rule, value_of.__getitem__)
        return following

    def predict(self, states: Floats) -> Floats:
        """Like `step` for rows of 0, 1 and NaN. A rule with a missing input gives NaN."""
        predicted = self.step(states == 1).astype(float)
        missing = dict(zip(self.variables, np.isnan(states).T, strict=True))
        for column, rule in enumerate(self.rules.values()):
            for source in signs(rule):
                predicted[missing[source], column] = np.nan
        return predicted

    def fix(self, values: Mapping[str, bool]) -> BooleanModel:
        """The model with some variables held off (knocked out) or on (over-expressed)."""
        for name in values.keys() - self.rules.keys():
            raise unknown("variable", name, self.variables)
        rules = {**self.rules, **{name: bool(on) for name, on in values.items()}}
        left = {name: on for name, on in self.placeholders.items() if name not in values}
        return BooleanModel(rules, left, self.notes)

    def __reduce__(self) -> tuple[Any, ...]:
        return BooleanModel, (dict(self.rules), self.placeholders, self.notes)

    def __repr__(self) -> str:
        return "\n".join(
            f"{name}: {NO_REGULATOR}" if name in self.placeholders else f"{name} = {text(rule)}"
            for name, rule in self.rules.items()
        )
