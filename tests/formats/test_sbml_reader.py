import operator

import pytest

from lagwire import InputError, read_model
from lagwire.core.rules import Not
from lagwire.formats.markup import MATHML, QUAL, SBML
from tests.formats.samples import all_states

A, B, C = (f"<ci> {name} </ci>" for name in "ABC")


def applied(operation, *operands):
    return f"<apply><{operation}/>{''.join(operands)}</apply>"


@pytest.fixture
def read(tmp_path):
    """Read a model of A, B and C, in which only A has a transition."""

    def run(formula=B, *, default=0, result=1, a="", b="", prologue=""):
        (tmp_path / "m.xml").write_text(
            f"""{prologue}<sbml xmlns="{SBML}" xmlns:q="{QUAL}"><model>
            <q:listOfQualitativeSpecies><q:qualitativeSpecies q:id="A" {a}/>
            <q:qualitativeSpecies q:id="B" {b}/><q:qualitativeSpecies id="C"/>
            </q:listOfQualitativeSpecies><q:listOfTransitions><q:transition q:id="t">
            <q:listOfInputs><q:input q:id="theta" q:qualitativeSpecies="B" q:thresholdLevel="1"/>
            </q:listOfInputs><q:listOfOutputs><q:output q:qualitativeSpecies="A"/></q:listOfOutputs>
            <q:listOfFunctionTerms><q:defaultTerm q:resultLevel="{default}"/>
            <q:functionTerm q:resultLevel="{result}"><math xmlns="{MATHML}">{formula}</math>
            </q:functionTerm></q:listOfFunctionTerms></q:transition></q:listOfTransitions>
            </model></sbml>"""
        )
        return read_model(tmp_path / "m.xml")

    return run


def table(model):
    return model.step(all_states(3))[:, 0].tolist()


@pytest.mark.parametrize(
    ("tag", "holds"),
    {
        "eq": "eq",
        "neq": "ne",
        "gt": "gt",
        "geq": "ge",
        "lt": "lt",
        "leq": "le",
        "implies": "le",
    }.items(),
)
def test_comparisons_of_species_numbers_and_thresholds(read, tag, holds):
    levels = {B: lambda b, c: b, C: lambda b, c: c, "<cn>0</cn>": lambda b, c: 0}
    levels["<ci>theta</ci>"] = lambda b, c: 1
    for left, first in levels.items():
        for right, second in levels.items():
            expected = [
                getattr(operator, holds)(first(b, c), second(b, c)) for _, b, c in all_states(3)
            ]
            assert table(read(applied(tag, left, right))) == expected


def test_xor_is_parity(read):
    assert table(read(applied("xor", A, B, C))) == list(all_states(3).sum(axis=1) % 2 == 1)


def test_terms_may_say_when_a_species_is_off(read):
    assert read(default=1, result=0).rules["A"] == Not("B")


def test_a_species_without_a_transition_holds_its_value_unless_it_is_set(read):
    assert read(b='q:constant="true"').rules["B"] == "B"
    assert read(b='q:constant="true" q:initialLevel="1"').rules["B"] is True
    assert read(b='q:constant="true" q:initialLevel="0"').rules["B"] is False


def test_species_with_one_label_stay_apart(read):
    assert read(a='q:name="p53"', b='q:name="p53"').variables == ("p53 (A)", "p53 (B)", "C")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"b": 'q:maxLevel="2"'}, "maxLevel of B is 2, so the model is multi-valued"),
        ({"result": 2}, "transition t: .*multi-valued"),
        ({"formula": applied("eq", B, "<cn>2</cn>")}, "multi-valued"),
        ({"formula": "<ci>D</ci>"}, "'D' is not among the species"),
        ({"formula": applied("plus", B, C)}, "<plus>"),
        ({"formula": "<apply/>"}, "<apply>"),
        ({"formula": ""}, "no formula"),
        ({"formula": "<apply>"}, "not well-formed XML .*line 8"),
        ({"formula": "<apply><not/>" * 5000 + B + "</apply>" * 5000}, "too deeply"),
        ({"formula": applied("xor", *[A, B, C] * 15)}, "expands"),
    ],
)
def test_what_is_no_boolean_model_is_refused(read, changes, message):
    with pytest.raises(InputError, match=message):
        read(**changes)


def test_entities_are_not_read(read, tmp_path):
    (tmp_path / "name.txt").write_text("B")
    for definition in (f'SYSTEM "{(tmp_path / "name.txt").as_uri()}"', '"B"'):
        with pytest.raises(InputError, match="XML entities"):
            read("<ci>&x;</ci>", prologue=f"<!DOCTYPE sbml [<!ENTITY x {definition}>]>")


def test_a_kinetic_model_is_refused(tmp_path):
    (tmp_path / "m.sbml").write_text(f'<sbml xmlns="{SBML}"><model><listOfSpecies/></model></sbml>')
    with pytest.raises(InputError, match="no qualitative species"):
        read_model(tmp_path / "m.sbml")
