"""BoolNet's text format: a line `target, rule` for each variable. BooleanNet's too."""

import json
import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from lagwire.core.model import NO_REGULATOR, BooleanModel
from lagwire.core.rules import Rule, renamed, signs, text
from lagwire.errors import InputError, listing
from lagwire.formats.identifiers import identifiers
from lagwire.formats.logic import RuleError
from lagwire.formats.rule_text import CONSTANTS, NAME, parse_rule
from lagwire.reading import read_text

_HEADER = re.compile(r"(?i)targets?\s*,\s*(factor|function)s?(\s*,\s*probabilities)?")
_ORIGINAL_NAME = re.compile(r'#\s*name:\s*(\w+)\s*=\s*(".*")')
_PLACEHOLDER = re.compile(rf"# (\w+): {NO_REGULATOR}, usually (on|off)")
# BooleanNet writes `A *= B and not C`, perhaps after a rank, and starting states as `A = True`.
_UPDATE = re.compile(r"(?:\d+\s*:\s*)?([^\s,*=]+)\s*\*\s*=(.*)")
_START = re.compile(r"(?i)([^\s,=]+\s*=\s*)+(true|false|random|[01]|\([\d.,\s]+\))")
_OPERATORS = {"and": "&", "or": "|", "not": "!"}
_PROBABILITY = re.compile(r",\s*(\d+\.?\d*|\.\d+)$")


def write(model: BooleanModel, path: Path) -> None:
    safe = identifiers(model.variables)
    lines = ["targets, factors"]
    for name, rule in model.rules.items():
        if safe[name] != name:
            lines.append(f"# name: {safe[name]} = {json.dumps(name, ensure_ascii=False)}")
        if name in model.placeholders:
            usually = "on" if model.placeholders[name] else "off"
            lines.append(f"# {safe[name]}: {NO_REGULATOR}, usually {usually}")
        lines.append(f"{safe[name]}, {text(rule, safe.__getitem__)}")
    lines += [f"# {' '.join(note.split())}" for note in model.notes]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


def read(path: Path) -> BooleanModel:
    return parse(read_text(path), source=str(path))


def parse(content: str, source: str = "The model") -> BooleanModel:
    """The model that the text of a .bnet file states. `source` names it in messages."""
    rules: dict[str, Rule] = {}
    line_of: dict[str, int] = {}
    originals: dict[str, str] = {}
    usual: dict[str, bool] = {}
    try:
        for number, line in _lines(content):
            statement = _in_boolnet(line.partition("#")[0].strip())
            if named := _ORIGINAL_NAME.fullmatch(line):
                originals[named[1]] = _unquoted(named[2])
            elif marked := _PLACEHOLDER.fullmatch(line):
                usual[marked[1]] = marked[2] == "on"
            elif statement and (rules or not _HEADER.fullmatch(statement)):
                target, rule = _statement(statement)
                if target in rules:
                    raise RuleError(f"{target} has a rule on line {line_of[target]}. Keep one")
                rules[target], line_of[target] = rule, number
        inputs: dict[str, Rule] = {}
        folded = {target.casefold(): target for target in rules}
        for target, number in line_of.items():  # noqa: B007 (the message uses it)
            for name in signs(rules[target]):
                if name not in rules:
                    _check_input(name, folded)
                    inputs[name] = name
    except RuleError as error:
        raise InputError(f"{source}, line {number}: {error}.") from None
    if not rules:
        raise InputError(f"{source} has no rules. Give a line such as `A, B & !C` per variable.")
    if inputs:
        logging.getLogger("lagwire.notes").warning(
            "Without a rule, and so taken to hold their value: %s.", listing(inputs)
        )
    # A placeholder that has since been given a rule is none.
    left = {originals.get(name, name): on for name, on in usual.items() if rules.get(name) == name}
    return replace(_with_names(rules | inputs, originals, source), placeholders=left)


def _lines(content: str) -> Iterator[tuple[int, str]]:
    # Not `splitlines`, which also breaks at characters that a quoted name may hold.
    return enumerate(map(str.strip, re.split(r"\r\n|\r|\n", content.removeprefix("\ufeff"))), 1)


def _in_boolnet(statement: str) -> str:
    """BooleanNet's statement as BoolNet would write it. A starting state is no rule."""
    if not (update := _UPDATE.fullmatch(statement)):
        return "" if _START.fullmatch(statement) else statement
    rule = re.sub(NAME, lambda word: _OPERATORS.get(word[0].lower(), word[0]), update[2])
    return f"{update[1]}, {rule}"


def _unquoted(quoted: str) -> str:
    try:
        return str(json.loads(quoted))
    except ValueError:
        raise RuleError("the quoted name is damaged. Mend it, or delete the comment") from None


def _statement(statement: str) -> tuple[str, Rule]:
    target, comma, written = (part.strip() for part in statement.partition(","))
    if not comma:
        raise RuleError("there is no comma. Write the target, a comma and its rule: `A, B & !C`")
    if not re.fullmatch(NAME, target) or target.lower() in CONSTANTS:
        raise RuleError(f"{target[:40]!r} cannot name a variable. Use letters, digits and _")
    if probability := _PROBABILITY.search(written):
        if float(probability[1]) != 1:
            raise RuleError("the rule has a probability. Keep one rule per variable, without it")
        written = written[: probability.start()]
    return target, parse_rule(written)


def _check_input(name: str, folded_targets: Mapping[str, str]) -> None:
    """Refuse a regulator without a rule if it is more likely a slip, such as `A+B`."""
    if twin := folded_targets.get(name.casefold()):
        raise RuleError(
            f"{name} has no rule, but {twin} has. "
            f"Spell them alike, or add the line `{name}, {name}` if they are two variables"
        )
    if not re.fullmatch(r"(?![\d.]+$)[\w.]+", name):
        raise RuleError(
            f"{name[:40]!r} is neither a variable with a rule nor 0 or 1. "
            "Give it a rule, or join names with & (and), | (or) and ! (not)"
        )


def _with_names(rules: dict[str, Rule], originals: Mapping[str, str], source: str) -> BooleanModel:
    def original(name: str) -> str:
        return originals.get(name, name)

    named = {original(target): renamed(rule, original) for target, rule in rules.items()}
    if len(named) < len(rules):
        raise InputError(f"{source} gives two variables one name. Mend its `# name:` comments.")
    return BooleanModel(named)
