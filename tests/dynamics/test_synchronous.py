import sys

import numpy as np
import pytest
from hypothesis import given, settings

import lagwire
from lagwire import BooleanModel, InputError
from lagwire.core.rules import And, Not
from lagwire.dynamics import cycles, exhaustive
from lagwire.dynamics.circuit import feedback_core
from lagwire.formats import save_model
from lagwire.formats.bnet import parse
from tests.dynamics import boolnet, plain


@settings(max_examples=100)
@given(plain.models())
def test_basins_equal_a_plain_search(model):
    found = lagwire.attractors(model)
    assert plain.basins_of(found) == plain.synchronous(model)
    assert (found.complete, found.sampled, found.notes) == (True, False, ())
    assert [one.basin for one in found] == sorted((one.basin for one in found), reverse=True)


@pytest.mark.parametrize("count", [5, 6, 7, 12, 13])
def test_searches_resume_across_words_blocks_and_calls(count, monkeypatch):
    monkeypatch.setattr(exhaustive, "_MOVES_AT_ONCE", 7)
    monkeypatch.setattr(exhaustive, "_GATE_WORDS_AT_ONCE", 1)
    monkeypatch.setattr(cycles, "_GATE_WORDS_AT_ONCE", 1)
    model = plain.random_model(count, regulators=3, seed=count)
    assert plain.basins_of(lagwire.attractors(model)) == plain.synchronous(model)


def boolnet_basins(rscript, path, variables, setup=""):
    return boolnet.basins(rscript("BoolNet", boolnet.script(path, setup)), variables)[0]


@pytest.mark.parametrize(
    "name",
    [
        "as_saved/faure_cellcycle.bnet",
        "as_saved/budding_yeast_2009.cellcollective.sbml",
        *(f"boolean_models/{number}.bnet" for number in ("003", "026", "049", "055")),
    ],
)
def test_published_models_equal_boolnet(name, public_data, rscript):
    """benchmarks/attractors.py compares the larger models, which take BoolNet longer."""
    model = lagwire.read_model(public_data / name)
    expected = boolnet_basins(rscript, public_data / name, model.variables)
    assert plain.basins_of(lagwire.attractors(model)) == expected


def test_perturbations_equal_boolnet(rscript, tmp_path):
    model = plain.random_model(11, regulators=3)
    save_model(model, tmp_path / "m.bnet")
    setup = 'net <- fixGenes(net, c("x1", "x7"), c(0, 1))'
    found = lagwire.attractors(model, knock_out=["x1"], overexpress="x7")
    expected = boolnet_basins(rscript, tmp_path / "m.bnet", model.variables, setup)
    assert plain.basins_of(found) == expected


def test_followers_do_not_count_towards_the_limit():
    chain = {f"f{number}": f"f{number - 1}" for number in range(1, 200)}
    model = BooleanModel({**chain, "f0": Not("B"), "A": "B", "B": "A"})
    found = lagwire.attractors(model)
    assert feedback_core(model) == ["A", "B"]
    assert (found.complete, found.starts) == (True, 2**202)
    assert [(one.size, one.basin) for one in found] == [(2, 0.5), (1, 0.25), (1, 0.25)]
    assert np.array_equal(model.step(found[0].states), found[0].states[::-1])
    assert "3.21e+60 of 6.43e+60 states" in repr(found)


@given(plain.models())
def test_the_solver_and_the_sample_agree_with_the_exact_search(model):
    pytest.importorskip("pysat")
    exact = {plain.states_of(one): one.basin for one in lagwire.attractors(model)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exhaustive, "MOST_VARIABLES", -1)
        found = lagwire.attractors(model)
    assert (found.complete, found.sampled) == (False, True)
    assert {plain.states_of(one): one.basin for one in found} == pytest.approx(exact, abs=0.02)


def needle(count=40):
    """All off is the rule. All on is a fixed point that no other state leads to."""
    names = tuple(f"x{number}" for number in range(count))
    return BooleanModel(dict.fromkeys(names, And(names)))


def test_the_solver_finds_a_fixed_point_that_no_sample_would():
    pytest.importorskip("pysat")
    found = lagwire.attractors(needle())
    assert [(one.states.sum(), one.basin) for one in found] == [(0, 1), (40, 0)]
    assert "exactly 2 fixed points" in found.notes[-1]
    assert repr(found).startswith("Partial result")


def test_without_the_solver_the_result_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    found = lagwire.attractors(needle())
    assert (len(found), found.complete) == (1, False)
    assert ".[sat]" in found.notes[-1]


def test_a_chaotic_model_stops_at_the_time_limit():
    found = lagwire.attractors(plain.random_model(300, regulators=4), time_limit=0.3)
    assert not found.complete
    assert found.to_frame().shape[1] == 302


def test_the_memory_limit_turns_the_search_into_a_sample():
    found = lagwire.attractors(needle(26), memory_limit=0.1)
    assert found.sampled
    assert "`memory_limit=`" in found.notes[0]


def test_a_cut_list_keeps_the_largest_basins_and_says_so():
    model = parse("A, A\nB, B | A\nC, C")
    found = lagwire.attractors(model, max_attractors=2)
    assert ([one.basin for one in found], found.complete) == ([0.25, 0.25], False)
    assert "Of 6 attractors" in found.notes[0]


def test_countless_attractors_are_sampled():
    model = BooleanModel({f"x{number}": f"x{number}" for number in range(21)})
    found = lagwire.attractors(model, max_attractors=10)
    assert (len(found), found.complete) == (10, False)
    assert "over a million" in found.notes[0]


def test_a_long_cycle_has_its_true_size_and_its_first_states():
    found = lagwire.attractors(plain.counter(15))
    assert (found[0].size, len(found[0].states), found.complete) == (2**15, 10_000, True)
    assert "10,000 states" in found.notes[0]


def test_the_table_has_a_row_per_state_whatever_the_names():
    table = lagwire.attractors(BooleanModel({"basin": Not("basin")})).to_frame()
    assert list(table.columns) == ["attractor", "basin", "basin"]
    assert table.to_numpy().tolist() == [[1, 1, 0], [1, 1, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"knock_out": ["x00"]}, "Did you mean 'x0'"),
        ({"knock_out": "x0", "overexpress": "x0"}, "Choose one"),
        ({"update": "sync"}, "`update=` must be one of"),
        ({"time_limit": 0}, "`time_limit=` must be"),
        ({"draws": 5}, "single model"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        lagwire.attractors(needle(3), **options)
