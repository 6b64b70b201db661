"""A model's rules as a list of AND gates, which the kernels and the solver both work from."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

import numpy as np

from lagwire.arrays import Ints
from lagwire.core.model import BooleanModel
from lagwire.core.rules import And, Not, Or, Rule, evaluate, signs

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
    wires = {name: 2 * node for node, name in enumerate(variables, 1)}
    wires |= {name: _TRUE if on else _FALSE for name, on in constants(model).items()}

    def both(left: int, right: int) -> int:
        low, high = (left, right) if left < right else (right, left)
        if low == _FALSE or low == high ^ 1:
            return _FALSE
        if low in (_TRUE, high):
            return high
        return 2 * gates.setdefault((low, high), first_gate + len(gates))

    def wire(rule: Rule) -> int:
        match rule:
            case str():
                return wires[rule]
            case Not():
                return wire(rule.operand) ^ 1
            case And():
                return reduce(both, map(wire, rule.operands))
            case Or():
                return reduce(both, [wire(operand) ^ 1 for operand in rule.operands]) ^ 1
            case bool():
                return _TRUE if rule else _FALSE

    outputs = [wire(model.rules[name]) for name in variables]
    pairs = np.array(list(gates), dtype=np.int64).reshape(-1, 2)
    return Circuit(pairs, np.array(outputs, dtype=np.int64))


def constants(model: BooleanModel) -> dict[str, bool]:
    """The variables without regulators. Like knock-outs, they have their value from the start."""
    found: dict[str, bool] = {}
    no_values: dict[str, bool] = {}
    for name, rule in model.rules.items():
        with suppress(KeyError):
            found[name] = bool(evaluate(rule, no_values.__getitem__))
    return found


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
