"""What the model readers share: building rules from a file's operators, within limits."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations

from lagwire.core.rules import And, Not, Or, Rule, all_of, any_of

# Files often bracket a long AND pair by pair, which nests the text deeply but not the logic.
DEEPEST_TEXT = 300
DEEPEST_LOGIC = 100
MOST_TERMS = 500_000

TOO_DEEP = "the rule is nested too deeply. Write it with fewer levels"
TOO_LARGE = f"the rule expands to over {MOST_TERMS:,} terms. Split it among helper variables"


class RuleError(Exception):
    """What is wrong with a rule, and the remedy. The reader adds the place."""


def joined(kind: type[And | Or], operands: Iterable[Rule]) -> Rule:
    """An AND or an OR, with the operands of the same kind merged into it."""
    merged: list[Rule] = []
    for operand in operands:
        merged.extend(operand.operands if isinstance(operand, kind) else [operand])
    return all_of(merged) if kind is And else any_of(merged)


def at_least(number: int, operands: Sequence[Rule]) -> Rule:
    """The rule that holds when that many of the operands do, or more."""
    if number * math.comb(len(operands), number) > MOST_TERMS:
        raise RuleError(TOO_LARGE)
    if number > len(operands):
        return False
    return any_of(map(all_of, combinations(operands, number)))


def within_limits(rule: Rule) -> Rule:
    """Refuse a rule that is too deep or too large to walk. Walks it without recursion."""
    level, terms = [rule], 0
    for _ in range(DEEPEST_LOGIC):
        below: list[Rule] = []
        for part in level:
            if isinstance(part, Not):
                below.append(part.operand)
            elif isinstance(part, And | Or):
                below.extend(part.operands)
            if terms + len(below) > MOST_TERMS:
                raise RuleError(TOO_LARGE)
        if not below:
            return rule
        level, terms = below, terms + len(below)
    raise RuleError(TOO_DEEP)
