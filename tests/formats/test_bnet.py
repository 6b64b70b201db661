import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lagwire import InputError, read_model
from lagwire.formats.bnet import parse
from tests.formats.samples import all_states

PLAIN = "targets, factors\nA, B & !C\nB, A | C\nC, 1\n"


@pytest.mark.parametrize(
    "content",
    [
        b"A,B&!C\nB,A|C\nC,1",
        b"\xef\xbb\xbfTargets,Functions\r\nA, B & !C\r\nB, A | C\r\nC, TRUE\r\n",
        b"# caf\xe9\r\r TARGETS , FACTORS \rA,\t(B) && !C # why\r\rB, A || C\rC, true",
        b"targets, factors, probabilities\nA, ALL(B, !C), 1\nB, any(A, C), 1.0\nC, 1, 1",
        PLAIN.encode("utf-16"),
    ],
)
def test_files_as_people_save_them(content, tmp_path):
    (tmp_path / "M.BNET").write_bytes(content)
    assert read_model(tmp_path / "M.BNET") == parse(PLAIN)


def test_a_regulator_without_a_rule_holds_its_value(caplog):
    assert list(parse("B, EGF\nA, B").rules.items()) == [("B", "EGF"), ("A", "B"), ("EGF", "EGF")]
    assert "EGF" in caplog.text


def test_names_that_other_tools_allow():
    assert parse("NF-kB, !all\nall, NF-kB & p53.1").variables == ("NF-kB", "all", "p53.1")


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("A | B & !C", lambda a, b, c: a or (b and not c)),
        ("!(A | B) | !!C", lambda a, b, c: not (a or b) or c),
        ("Maj(A, B, C)", lambda *values: sum(values) >= 2),
        ("maj(A, !B)", lambda a, b, c: a and not b),
        *((f"sumgt(A, B, C, {n})", lambda *values, n=n: sum(values) > n) for n in range(5)),
        *((f"sumlt(A, B, C, {n})", lambda *values, n=n: sum(values) < n) for n in range(5)),
        *((f"SUMIS(A, B, C, {n})", lambda *values, n=n: sum(values) == n) for n in range(5)),
    ],
)
def test_operators(rule, holds):
    states = all_states(4)
    following = parse(f"A, {rule}\nB, B\nC, C\nD, D").step(states)[:, 0]
    assert following.tolist() == [bool(holds(*state[:3])) for state in states.tolist()]


def test_a_long_rule_that_is_bracketed_pair_by_pair():
    model = parse("A, " + "(" * 250 + "A" + " | B)" * 250)
    assert len(model.rules["A"].operands) == 251


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("A B", "no comma"),
        ("A,", "ends too soon"),
        ("A, (B & Z", "ends too soon"),
        ("A, B & & Z", "'&' is unexpected after 'B &'"),
        ("A, B AND Z", "'AND' is unexpected"),
        ("A, B ^ Z", "'\\^' cannot stand"),
        ("A, B+Z", "neither a variable"),
        ("A, 2", "neither a variable"),
        ("A, z", "z has no rule, but Z has"),
        ("A A, B", "cannot name"),
        ("true, B", "cannot name"),
        ("Z, B", "has a rule on line 2"),
        ("A, B, 0.4", "probability"),
        ("A, B[-2]", "time delay"),
        ("A, any[t=-3..-1](B[t])", "time delay"),
        ("A, TimeGt(3)", "clock"),
        ("A, sumgt(B, Z)", "whole number"),
        ("A, exec(B)", "no operator 'exec'"),
        ('# name: Z = "\\x"', "damaged"),
        pytest.param("A, " + "(" * 100_000 + "B" + ")" * 100_000, "too deeply", id="brackets"),
        pytest.param("A, " + "!" * 20_000 + "B", "too deeply", id="negations"),
        pytest.param("A, " + "(B & (Z | " * 60 + "B" + "))" * 60, "too deeply", id="logic"),
        pytest.param("A, maj(" + "B, " * 60 + "B)", "expands", id="wide"),
        pytest.param("A, " + "maj(B, Z, " * 40 + "B" + ")" * 40, "expands", id="doubling"),
    ],
)
def test_a_bad_rule_is_refused_with_its_line(line, message):
    with pytest.raises(InputError, match=f"m.bnet, line 4: .*{message}"):
        parse(f"targets, factors\nZ, Z\n\n{line}\n", "m.bnet")


@pytest.mark.parametrize(
    ("content", "message"),
    [("targets, factors\n# nothing", "no rules"), ('# name: A = "B"\nA, 1\nB, 0', "one name")],
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        parse(content)


PIECES = [
    *"AB01()!&|,#[] \n\x00\u00b2\u0663",
    " & ",
    " | ",
    "maj(",
    "sumis(",
    ", 2)",
    "A, ",
    "true",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_working_model_or_a_clear_error(rule):
    try:
        model = parse(f"A, {rule}")
    except InputError as error:
        message = str(error)
    else:
        assert model.step(np.ones(len(model.variables))).shape == (len(model.variables),)
        return
    assert ", line " in message


def test_booleannets_rules(tmp_path):
    (path := tmp_path / "rules.txt").write_text(
        "signal = android = True\nsignal *= signal\n1: android* = signal and not (pho OR android)\n"
        "pho *= android\n"
    )
    expected = "signal, signal\nandroid, signal & !(pho | android)\npho, android"
    assert read_model(path) == parse(expected)
