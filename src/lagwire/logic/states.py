"""The data as off and on, and the one measure of how well a rule predicts them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lagwire.arrays import Flags, Floats, Ints
from lagwire.core.model import BooleanModel
from lagwire.core.network import Details
from lagwire.core.rules import Rule, evaluate, signs, text
from lagwire.core.series import TimeSeries
from lagwire.logic.binarise import kmeans_thresholds


@dataclass(frozen=True, eq=False)
class States:
    """Binarised series. The flags have a row per variable, and a column per row of `data`.

    Attributes
    ----------
    data
        The series, with one row for each step of the rules.
    on, seen
        Whether the variable is above its threshold, and whether it was read.
    ruled
        Whether it follows its rule into that row: not at a start, as an input, or while held.
    """

    data: TimeSeries
    thresholds: Floats
    on: Flags
    seen: Flags
    ruled: Flags

    @classmethod
    def of(cls, data: TimeSeries, thresholds: Mapping[str, float] | None = None) -> States:
        """Without thresholds, and on 0/1 data, each variable is cut by k-means."""
        data = data.with_skipped_rows()
        if thresholds is None or data.is_binary:
            cuts = kmeans_thresholds(data.values)
        else:
            cuts = np.array([thresholds[name] for name in data.variables])
        ruled = np.zeros(data.values.shape, dtype=np.bool_)
        ruled[data.pairs(1)[1]] = ~data.is_input
        flags = data.values > cuts, ~np.isnan(data.values), ruled & ~data.held
        return cls(data, cuts, *(each.T.copy() for each in flags))

    def levels(self, order: tuple[str, ...]) -> dict[str, float]:
        """The thresholds by name."""
        return dict(zip(order, self.thresholds[self.data.columns(order)].tolist(), strict=True))

    @property
    def values(self) -> Floats:
        """Rows x variables: 0, 1, or NaN in a gap."""
        return np.where(self.seen, self.on, np.nan).T

    def examples(self, target: int, sources: Ints, lags: ArrayLike = 1) -> tuple[Flags, Flags]:
        """The sources, a row each, and the target so many steps later, where its rule shows."""
        back = np.reshape(lags, (-1, 1))
        later = self.data.pairs(int(back.max(initial=1)))[1]
        earlier = sources[:, None], later - back
        shows = self.seen[earlier].all(axis=0) & (self.seen[target] & self.ruled[target])[later]
        return self.on[earlier][:, shows], self.on[target, later[shows]]

    def accuracy(self, target: int, rule: Rule, lags: Mapping[str, int] | None = None) -> float:
        """The share of the target's next values that the rule gets right."""
        back = [(lags or {}).get(name, 1) for name in signs(rule)]
        inputs, outcome = self.examples(target, self.data.columns(signs(rule)), back or 1)
        return float(np.mean(predict(rule, inputs) == outcome)) if len(outcome) else np.nan

    def described(
        self, rules: list[Rule], order: tuple[str, ...], **columns: Any
    ) -> tuple[BooleanModel, Details]:
        """The model of a rule per variable, and its details. `columns` join the table of rules."""
        if "accuracy" not in columns:
            columns = {"accuracy": [self.accuracy(*each) for each in enumerate(rules)], **columns}
        places = self.data.columns(order)
        table = pd.DataFrame({"target": self.data.variables, "rule": map(text, rules), **columns})
        details = Details(
            thresholds=self.levels(order),
            rules=table.iloc[places].reset_index(drop=True),
            dynamics_accuracy=float(table["accuracy"].mean()),
        )
        return BooleanModel(dict(zip(order, (rules[i] for i in places), strict=True))), details


def predict(rule: Rule, inputs: Flags) -> Any:
    """The rule's values. The first axis of `inputs` runs over its regulators."""
    return evaluate(rule, dict(zip(signs(rule), inputs, strict=True)).__getitem__)
