"""A model's rules as a list of AND gates, which the kernels and the solver both work from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Ints
from lagwire.core.model import BooleanModel
from lagwire.core.rules import evaluate, signs

_FALSE, _TRUE = 0, 1


class Circuit(NamedTuple):
    """Node 0 is false, the variables come next, and each gate adds a node.

    A wire is twice the number of its node, plus 1 if it is negated.
    """

    gates: Ints  # A row per gate: its two wires.
    outputs: Ints  # For each variable, the wire of its next value.

    @property
    def nodes(self) -> int:
        return 1 + len(self.outputs) + len(self.gates)


def compiled(model: BooleanModel, variables: Sequence[str]) -> Circuit:
    """The rules of these variables, among which must be all their regulators that can change."""
    first_gate = len(variables) + 1
    gates: dict[tuple[int, int], int] = {}

    class Wire(int):
        def __invert__(self) -> Wire:
            return Wire(self ^ 1)

        def __and__(self, other: int) -> Wire:
            low, high = sorted((self, other))
            if low == _FALSE or low == high ^ 1:
                return Wire(_FALSE)
            if low in (_TRUE, high):
                return Wire(high)
            return Wire(2 * gates.setdefault((low, high), first_gate + len(gates)))

        def __or__(self, other: int) -> Wire:
            return ~(~self & ~Wire(other))

    wires = {name: Wire(2 * node) for node, name in enumerate(variables, 1)}
    wires |= {name: Wire(on) for name, on in constants(model).items()}
    outputs = [evaluate(model.rules[name], wires.__getitem__, Wire(_TRUE)) for name in variables]
    pairs = np.array(list(gates), dtype=np.int64).reshape(-1, 2)
    return Circuit(pairs, np.array(outputs, dtype=np.int64))


def constants(model: BooleanModel) -> dict[str, bool]:
    """The variables without regulators. Like knock-outs, they have their value from the start."""
    return {
        name: bool(evaluate(rule, str)) for name, rule in model.rules.items() if not signs(rule)
    }


def feedback_core(model: BooleanModel) -> list[str]:
    """The variables that lie on a feedback loop or feed one.

    All others only follow these, so these alone decide which attractor a state leads to.
    """
    regulators = {name: found for name, rule in model.rules.items() if (found := signs(rule))}
    targets = Counter(source for sources in regulators.values() for source in sources)
    followers = [name for name in regulators if not targets[name]]
    while followers:
        for source in regulators.pop(followers.pop()):
            targets[source] -= 1
            if not targets[source] and source in regulators:
                followers.append(source)
    return list(regulators)
