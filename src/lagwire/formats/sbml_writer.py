"""Write a Boolean model as SBML Level 3 with the qual package."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from lagwire.core.model import BooleanModel
from lagwire.core.rules import And, Not, Or, Rule, evaluate, signs
from lagwire.formats.identifiers import identifiers
from lagwire.formats.markup import LAGWIRE, MATHML, QUAL, SBML

_SIGNS = {1: "positive", -1: "negative", 0: "dual"}


def write(model: BooleanModel, path: Path) -> None:
    safe = identifiers(model.variables)
    compartment = "cell"
    while compartment in safe.values():
        compartment += "_"
    namespaces = {"xmlns": SBML, "xmlns:qual": QUAL, "qual:required": "true"}
    root = Element("sbml", namespaces, level="3", version="1")
    body = SubElement(root, "model")
    SubElement(
        SubElement(body, "listOfCompartments"), "compartment", id=compartment, constant="true"
    )
    species, transitions = _add(body, "listOfQualitativeSpecies"), _add(body, "listOfTransitions")
    for name, rule in model.rules.items():
        _add_species(species, name, safe[name], compartment)
        _add_transition(transitions, safe[name], rule, safe)
    indent(root)
    ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    qualified = {f"qual:{key}": value for key, value in attributes.items()}
    return SubElement(parent, f"qual:{tag}", qualified)


def _add_species(parent: Element, name: str, identifier: str, compartment: str) -> None:
    # BoolNet makes its own identifier from the label, and fails where that is not a safe one.
    suits_boolnet = re.sub(r"[^A-Za-z0-9_]+", "_", name) == identifier and name.isprintable()
    species = _add(
        parent,
        "qualitativeSpecies",
        id=identifier,
        name=name if suits_boolnet else identifier,
        compartment=compartment,
        constant="false",
        maxLevel="1",
    )
    if name != identifier:
        original = SubElement(SubElement(species, "annotation"), "name", xmlns=LAGWIRE)
        original.text = json.dumps(name, ensure_ascii=not name.isprintable())


def _add_transition(parent: Element, target: str, rule: Rule, safe: Mapping[str, str]) -> None:
    transition = _add(parent, "transition")
    if regulators := signs(rule):
        inputs = _add(transition, "listOfInputs")
        for name, sign in regulators.items():
            about = {"qualitativeSpecies": safe[name], "sign": _SIGNS[sign]}
            _add(inputs, "input", **about, transitionEffect="none")
    outputs = _add(transition, "listOfOutputs")
    _add(outputs, "output", qualitativeSpecies=target, transitionEffect="assignmentLevel")
    terms = _add(transition, "listOfFunctionTerms")
    _add(terms, "defaultTerm", resultLevel="0" if regulators else str(int(evaluate(rule, str))))
    if regulators:
        term = _add(terms, "functionTerm", resultLevel="1")
        _add_math(SubElement(term, "math", xmlns=MATHML), rule, safe)


def _add_math(parent: Element, rule: Rule, safe: Mapping[str, str]) -> None:
    if isinstance(rule, bool):
        SubElement(parent, str(rule).lower())
        return
    applied = SubElement(parent, "apply")
    match rule:
        case str():
            SubElement(applied, "eq")
            SubElement(applied, "ci").text = safe[rule]
            SubElement(applied, "cn", type="integer").text = "1"
        case Not(operand):
            SubElement(applied, "not")
            _add_math(applied, operand, safe)
        case And(operands) | Or(operands):
            SubElement(applied, "and" if isinstance(rule, And) else "or")
            for operand in operands:
                _add_math(applied, operand, safe)
