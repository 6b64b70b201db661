"""Boolean rules: a constant, a variable's name, or NOT, AND and OR of other rules."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Not:
    operand: Rule


@dataclass(frozen=True)
class And:
    operands: tuple[Rule, ...]


@dataclass(frozen=True)
class Or:
    operands: tuple[Rule, ...]


type Rule = bool | str | Not | And | Or


def literal(name: str, on: bool) -> Rule:
    """The rule that holds when the variable is on, or when it is off."""
    return name if on else Not(name)


def all_of(rules: Iterable[Rule]) -> Rule:
    """The AND of any number of rules."""
    operands = tuple(rules)
    return And(operands) if len(operands) > 1 else operands[0] if operands else True


def any_of(rules: Iterable[Rule]) -> Rule:
    """The OR of any number of rules."""
    operands = tuple(rules)
    return Or(operands) if len(operands) > 1 else operands[0] if operands else False


def evaluate(rule: Rule, value_of: Callable[[str], Any], true: Any = np.True_) -> Any:
    """Apply a rule to anything with `~`, `&` and `|`, such as NumPy flags or packed bits."""
    match rule:
        case bool():
            return true if rule else ~true
        case str():
            return value_of(rule)
        case Not(operand):
            return ~evaluate(operand, value_of, true)
        case And(operands) | Or(operands):
            join = operator.and_ if isinstance(rule, And) else operator.or_
            return reduce(join, (evaluate(operand, value_of, true) for operand in operands))


def signs(rule: Rule) -> dict[str, int]:
    """The rule's regulators: 1 if written only plain, -1 if only negated, 0 if both."""
    match rule:
        case bool():
            return {}
        case str():
            return {rule: 1}
        case Not(operand):
            return {name: -sign for name, sign in signs(operand).items()}
        case And(operands) | Or(operands):
            found: dict[str, int] = {}
            for operand in operands:
                for name, sign in signs(operand).items():
                    found[name] = sign if found.get(name, sign) == sign else 0
            return found


def renamed(rule: Rule, new_name: Callable[[str], str]) -> Rule:
    match rule:
        case bool():
            return rule
        case str():
            return new_name(rule)
        case Not(operand):
            return Not(renamed(operand, new_name))
        case And(operands) | Or(operands):
            return type(rule)(tuple(renamed(operand, new_name) for operand in operands))


def text(rule: Rule, spell: Callable[[str], str] = str) -> str:
    """Write a rule as `A & !(B | C)`, with each name put through `spell`."""

    def inner(operand: Rule) -> str:
        written = text(operand, spell)
        return f"({written})" if isinstance(operand, And | Or) else written

    match rule:
        case bool():
            return str(int(rule))
        case str():
            return spell(rule)
        case Not(operand):
            return "!" + inner(operand)
        case And(operands) | Or(operands):
            return (" & " if isinstance(rule, And) else " | ").join(map(inner, operands))
