"""Read a Boolean model from SBML with the qual package."""

import json
import operator
from collections import ChainMap, Counter
from collections.abc import Mapping
from functools import partial, reduce
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from lagwire.core.model import BooleanModel
from lagwire.core.rules import And, Not, Or, Rule, any_of
from lagwire.errors import InputError
from lagwire.formats.logic import DEEPEST_TEXT, TOO_DEEP, RuleError, joined, within_limits
from lagwire.formats.markup import LAGWIRE
from lagwire.reading import read_text

_COMPARISONS = {
    "eq": operator.eq,
    "neq": operator.ne,
    "gt": operator.gt,
    "geq": operator.ge,
    "lt": operator.lt,
    "leq": operator.le,
}
_MULTI_VALUED = "so the model is multi-valued. Make it Boolean first, as GINsim and bioLQM can"


def read(path: Path) -> BooleanModel:
    root = _document(path)
    species = root.findall("{*}model/{*}listOfQualitativeSpecies/{*}qualitativeSpecies")
    if not species:
        raise InputError(f"{path} has no qualitative species. Give a logical model in SBML-qual.")
    transitions = root.findall("{*}model/{*}listOfTransitions/{*}transition")
    place = "the list of species"
    try:
        names = _names(species)
        rules: dict[str, Rule] = {}
        for number, transition in enumerate(transitions, 1):
            place = f"transition {_get(transition, 'id') or number}"
            rule = _rule(transition, names)
            for output in transition.iterfind("{*}listOfOutputs/{*}output"):
                target = _target(output, names)
                place += f" to {target}"
                if target in rules:
                    raise RuleError("an earlier transition has the same output. Join the two")
                if rule is not None:
                    rules[target] = rule
    except RuleError as error:
        raise InputError(f"{path}, {place}: {error}.") from None
    for one, name in zip(species, names.values(), strict=True):
        is_set = _get(one, "constant") in ("true", "1") and _get(one, "initialLevel")
        rules.setdefault(name, _get(one, "initialLevel") != "0" if is_set else name)
    return BooleanModel({name: rules[name] for name in names.values()})


def _document(path: Path) -> Element:
    try:
        root: Element = ElementTree.fromstring(read_text(path).lstrip())
    except DefusedXmlException:
        raise InputError(
            f"{path} declares XML entities, which SBML has no use for. Remove them."
        ) from None
    except ParseError as error:
        raise InputError(f"{path} is not well-formed XML ({error}). Export it again.") from None
    return root


def _get(element: Element, attribute: str) -> str:
    """An attribute with or without the qual prefix, since tools write both; empty if absent."""
    found = (value for key, value in element.items() if key.rpartition("}")[2] == attribute)
    return next(found, "").strip()


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _names(species: list[Element]) -> dict[str, str]:
    """The name of each identifier. A label that two species share gets the identifier added."""
    labels: dict[str, str] = {}
    for one in species:
        identifier = _get(one, "id")
        if not identifier or identifier in labels:
            raise RuleError(f"the id {identifier!r} is empty or repeated. Give each its own")
        labels[identifier] = _original_name(one) or _get(one, "name") or identifier
        for level in ("maxLevel", "initialLevel"):
            _level(_get(one, level) or "0", f"the {level} of {labels[identifier]}")
    uses = Counter(labels.values())
    names = {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in labels.items()}
    return names if len(set(names.values())) == len(names) else {key: key for key in names}


def _original_name(species: Element) -> str:
    try:
        return str(json.loads(species.findtext(f"{{*}}annotation/{{{LAGWIRE}}}name") or '""'))
    except ValueError, RecursionError:
        raise RuleError(f"the annotation of {_get(species, 'id')} is damaged. Delete it") from None


def _level(written: str, what: str) -> bool:
    try:
        level = float(written)
    except ValueError:
        raise RuleError(f"{what} is {written[:20]!r}. Give 0 or 1") from None
    if level not in (0, 1):
        raise RuleError(f"{what} is {level:g}, {_MULTI_VALUED}")
    return level == 1


def _named(identifier: str, known: Mapping[str, Rule]) -> Rule:
    if identifier not in known:
        raise RuleError(f"{identifier[:40]!r} is not among the species. List it there")
    return known[identifier]


def _target(output: Element, names: Mapping[str, str]) -> str:
    if _get(output, "transitionEffect") == "production":
        raise RuleError("it produces tokens, as in a Petri net. Give a logical model")
    return str(_named(_get(output, "qualitativeSpecies"), names))


def _rule(transition: Element, names: Mapping[str, str]) -> Rule | None:
    """The transition's rule. Some tools write an input as a transition without any terms."""
    thresholds: dict[str, Rule] = {}
    inputs = transition.findall("{*}listOfInputs/{*}input")
    for one in inputs:
        if _get(one, "transitionEffect") == "consumption":
            raise RuleError("it consumes tokens, as in a Petri net. Give a logical model")
        if _get(one, "thresholdLevel"):
            thresholds[_get(one, "id")] = _level(_get(one, "thresholdLevel"), "a threshold")
    default = transition.find("{*}listOfFunctionTerms/{*}defaultTerm")
    terms = transition.findall("{*}listOfFunctionTerms/{*}functionTerm")
    if default is None and not terms:
        if inputs:
            raise RuleError("it has regulators but no rule. Add its function terms")
        return None
    usual = default is not None and _level(_get(default, "resultLevel"), "a result")
    known = ChainMap(thresholds, names)  # type: ignore[arg-type]
    exceptions = []
    for term in terms:
        formula = term.find("{*}math/*")
        if formula is None:
            raise RuleError("a function term has no formula. Add it")
        if _level(_get(term, "resultLevel"), "a result") != usual:
            exceptions.append(_formula(formula, known, DEEPEST_TEXT))
    rule = joined(Or, exceptions)
    return within_limits(_negated(rule) if usual else rule)


def _formula(node: Element, known: Mapping[str, Rule], depth_left: int) -> Rule:
    """MathML as a rule. A level is 0 or 1, so it is a rule too."""
    if not depth_left:
        raise RuleError(TOO_DEEP)
    match _tag(node):
        case "true" | "false" as constant:
            return constant == "true"
        case "cn":
            return _level((node.text or "").strip(), "a number")
        case "ci":
            return _named((node.text or "").strip(), known)
        case "apply" if len(node):
            operands = [_formula(child, known, depth_left - 1) for child in node[1:]]
            return _applied(_tag(node[0]), operands)
    raise RuleError(f"<{_tag(node)}> has no meaning in a rule. Use and, or, not and comparisons")


def _applied(operation: str, operands: list[Rule]) -> Rule:
    match operation, operands:
        case "and", _:
            return joined(And, operands)
        case "or", _:
            return joined(Or, operands)
        case "not", [operand]:
            return _negated(operand)
        case "xor", [first, *others]:
            return reduce(partial(_compared, "neq"), others, first)
        case "implies", [first, second]:
            return joined(Or, [_negated(first), second])
        case _, [first, second] if operation in _COMPARISONS:
            return _compared(operation, first, second)
    raise RuleError(
        f"<{operation}> of {len(operands)} operands has no meaning in a rule. "
        "Use and, or, not and comparisons"
    )


def _compared(comparison: str, first: Rule, second: Rule) -> Rule:
    def cases(rule: Rule) -> list[tuple[bool, list[Rule]]]:
        """Each value that the rule can take, with the conditions for it."""
        return [(rule, [])] if isinstance(rule, bool) else [(True, [rule]), (False, [Not(rule)])]

    holds = _COMPARISONS[comparison]
    return any_of(
        joined(And, when_left + when_right)
        for left, when_left in cases(first)
        for right, when_right in cases(second)
        if holds(left, right)
    )


def _negated(rule: Rule) -> Rule:
    return not rule if isinstance(rule, bool) else Not(rule)
