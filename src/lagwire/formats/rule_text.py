"""Read one rule in BoolNet's notation, such as `A & !(B | maj(C, D, E))`."""

import re
from functools import cache
from itertools import accumulate

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from lagwire.core.rules import And, Not, Or, Rule
from lagwire.formats.logic import DEEPEST_TEXT, TOO_DEEP, RuleError, at_least, joined, within_limits

NAME = r"\w[\w.:\/+'-]*"
CONSTANTS = {"0": False, "false": False, "1": True, "true": True}

_GRAMMAR = rf"""
    ?either: both (_OR both)*
    ?both: factor (_AND factor)*
    ?factor: "!" factor -> negation
        | "(" either ")"
        | NAME "(" either ("," either)* ")" -> call
        | NAME -> word
    _OR: "||" | "|"
    _AND: "&&" | "&"
    NAME: /{NAME}/
    %ignore /\s+/
"""
_SYNTAX = "Join names with & (and), | (or), ! (not) and brackets"
_NO_TIME = "lagwire's models look one step back. Use a helper variable for each further step"


def parse_rule(written: str) -> Rule:
    """The rule that the text states. Raises `RuleError` if it states none."""
    nesting = accumulate(1 if mark == "(" else -1 for mark in re.findall(r"[()]", written))
    if max(nesting, default=0) > DEEPEST_TEXT:
        raise RuleError(TOO_DEEP)
    try:
        return within_limits(_parser().parse(written))  # type: ignore[arg-type]
    except UnexpectedCharacters as error:
        if error.char == "[":
            raise RuleError(f"[...] is a time delay, but {_NO_TIME}") from None
        raise RuleError(f"{error.char!r} cannot stand in a rule. {_SYNTAX}") from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise RuleError("the rule ends too soon. Complete it, and close each bracket") from None
        before = written[: error.pos_in_stream].strip()[-20:]
        place = f"after {before!r}" if before else "at the start"
        raise RuleError(f"{error.token[:20]!r} is unexpected {place}. {_SYNTAX}") from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="either", parser="lalr", transformer=_Builder())


@v_args(inline=True)
class _Builder(Transformer[Token, Rule]):
    def either(self, *operands: Rule) -> Rule:
        return joined(Or, operands)

    def both(self, *operands: Rule) -> Rule:
        return joined(And, operands)

    def negation(self, operand: Rule) -> Rule:
        return Not(operand)

    def word(self, token: Token) -> Rule:
        return CONSTANTS.get(token.lower(), str(token))

    def call(self, name: Token, *operands: Rule) -> Rule:
        match name.lower():
            case "all":
                return joined(And, operands)
            case "any":
                return joined(Or, operands)
            case "maj":
                return at_least(len(operands) // 2 + 1, operands)
            case "sumgt":
                return at_least(_bound(name, operands) + 1, operands[:-1])
            case "sumlt":
                return Not(at_least(_bound(name, operands), operands[:-1]))
            case "sumis":
                number, counted = _bound(name, operands), operands[:-1]
                return And((at_least(number, counted), Not(at_least(number + 1, counted))))
            case "timeis" | "timelt" | "timegt":
                raise RuleError(f"{name} depends on the clock, but {_NO_TIME}")
        raise RuleError(f"there is no operator {name[:20]!r}. {_SYNTAX}")


def _bound(name: str, operands: tuple[Rule, ...]) -> int:
    last = operands[-1]
    is_number = isinstance(last, bool) or (isinstance(last, str) and re.fullmatch(r"\d{1,6}", last))
    if len(operands) < 2 or not is_number:
        raise RuleError(f"{name} must end in a whole number. Write it as {name}(A, B, C, 1)")
    return int(last)  # type: ignore[arg-type]
