import os
import shlex
import sys

import numpy as np
import psutil
import pytest

import lagwire
from lagwire import BooleanModel, InputError
from lagwire.dynamics import asynchronous
from lagwire.formats.bnet import parse
from tests.dynamics import plain

pytest.importorskip("biodivine_aeon")

MIXED = parse("S, S\nA, S & !B\nB, A\nC, C | (D & !D)\nD, !C & !D\nOn, 1\nOff, !On")


@pytest.mark.parametrize("model", [MIXED, *(plain.random_model(7, 2, seed) for seed in range(4))])
def test_attractors_equal_a_plain_search(model):
    found = lagwire.attractors(model, update="asynchronous")
    assert found.complete
    assert {frozenset(plain.states_of(one)) for one in found} == plain.asynchronous(model)
    for one in found:
        assert one.size == len(one.states)
        assert np.allclose(one.activity, one.states.mean(axis=0))


def test_a_vast_attractor_is_counted_but_not_listed():
    model = parse("\n".join(f"x{number}, !x{number}" for number in range(70)))
    (found,) = lagwire.attractors(model, update="asynchronous")
    assert (found.size, found.is_listed, set(found.activity)) == (2**70, False, {0.5})


def test_the_time_limit_stops_the_worker():
    before = psutil.Process().children()
    model = plain.random_model(300, regulators=4)
    found = lagwire.attractors(model, update="asynchronous", time_limit=0.3)
    assert (found.complete, found.notes) == (
        False,
        ("The search was cut short: it reached `time_limit=`.",),
    )
    assert set(psutil.Process().children()) <= set(before)


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """A python that runs the real one as its child, as a virtual environment's does on Windows."""
    if os.name == "posix":
        script = tmp_path / "python"
        script.write_text(f'#!/bin/sh\n{shlex.quote(sys.executable)} "$@"\nexit $?\n')
        script.chmod(0o755)
        monkeypatch.setattr(sys, "executable", str(script))


def test_the_memory_limit_stops_the_worker_behind_a_launcher(launcher):
    """In this order of variables, the decision diagram of the last rule has 2**40 nodes."""
    inputs = "".join(f"x{number}, x{number}\n" for number in range(80))
    rule = " | ".join(f"x{number} & x{number + 40}" for number in range(40))
    model = parse(f"{inputs}y, {rule}")
    found = lagwire.attractors(model, update="asynchronous", memory_limit=0.1, time_limit=20)
    assert not found.complete
    assert "`memory_limit=`" in found.notes[0]


@pytest.mark.parametrize(("most", "complete"), [(3, False), (4, True)])
def test_the_list_stops_at_max_attractors(most, complete):
    found = lagwire.attractors(MIXED, update="asynchronous", max_attractors=most)
    assert (len(found), found.complete) == (most, complete)


def test_a_worker_that_fails_gives_no_complete_result(monkeypatch):
    monkeypatch.setattr(asynchronous, "text", lambda rule, spell: "(")
    found = lagwire.attractors(MIXED, update="asynchronous")
    assert not found.complete
    assert "AEON failed" in found.notes[0]


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "biodivine_aeon", None)
    with pytest.raises(InputError, match=r"\.\[aeon\]"):
        lagwire.attractors(BooleanModel({"A": "A"}), update="asynchronous")
