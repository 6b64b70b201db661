"""What the .bnet and the SBML writers both owe: other tools read the same model."""

import re

import numpy as np
import pytest
from hypothesis import given

from lagwire import InputError, read_model
from lagwire.formats import save_model
from lagwire.formats.identifiers import identifiers
from tests.dynamics.plain import models
from tests.formats.samples import AWKWARD, UNPRINTABLE, all_states, awkward_model

both_formats = pytest.mark.parametrize("ending", [".bnet", ".sbml"])
MODEL = awkward_model(AWKWARD + UNPRINTABLE)


def test_identifiers_are_safe_and_distinct():
    safe = identifiers(MODEL.variables)
    assert len(set(safe.values())) == len(MODEL.variables)
    assert all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", word) for word in safe.values())
    assert [safe[name] for name in ("HLA_DRA", "HLA-DRA", "14-3-3\u03c3", "all")] == [
        *("HLA_DRA", "HLA_DRA_2", "_14_3_3sigma", "all_")
    ]


@both_formats
def test_names_and_order_survive(ending, tmp_path):
    save_model(MODEL, tmp_path / f"m{ending}")
    assert list(read_model(tmp_path / f"m{ending}").rules.items()) == list(MODEL.rules.items())


@both_formats
@given(model=models(most=5))
def test_any_model_reads_back_with_the_same_transitions(model, ending, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / f"any{ending}"
    save_model(model, path)
    states = all_states(len(model.variables))
    assert np.array_equal(read_model(path).step(states), model.step(states))


@pytest.mark.parametrize(("ending", "loader"), [(".bnet", "loadNetwork"), (".sbml", "loadSBML")])
def test_boolnet_makes_the_same_transitions(ending, loader, rscript, tmp_path):
    states = np.random.default_rng(0).integers(2, size=(40, len(MODEL.variables)))
    states[:, -3:-1] = 1, 0  # BoolNet insists that constants start at their values.
    np.savetxt(tmp_path / "states.txt", states, fmt="%d")
    save_model(MODEL, tmp_path / f"m{ending}")
    printed = rscript(
        "BoolNet",
        f"""options(warn = 2)
        net <- {loader}("{tmp_path}/m{ending}")
        cat(net$genes, "\\n")
        states <- as.matrix(read.table("{tmp_path}/states.txt"))
        for (row in seq_len(nrow(states))) cat(stateTransition(net, states[row, ]), "\\n")""",
    )
    genes, *rows = (line.split() for line in printed.splitlines())
    assert genes == list(identifiers(MODEL.variables).values())
    assert np.array_equal(np.array(rows, dtype=int), MODEL.step(states))


def test_aeon_loads_the_bnet(tmp_path):
    aeon = pytest.importorskip("biodivine_aeon")
    save_model(MODEL, tmp_path / "m.bnet")
    loaded = aeon.BooleanNetwork.from_file(str(tmp_path / "m.bnet"))
    assert set(loaded.variable_names()) == set(identifiers(MODEL.variables).values())
    assert loaded.regulation_count() == len(MODEL.edges)


def test_libsbml_finds_no_errors_and_reads_the_signs(tmp_path):
    libsbml = pytest.importorskip("libsbml")
    save_model(MODEL, tmp_path / "m.sbml")
    document = libsbml.readSBMLFromFile(str(tmp_path / "m.sbml"))
    document.checkConsistency()
    problems = [document.getError(number) for number in range(document.getNumErrors())]
    assert [one.getMessage() for one in problems if one.isError() or one.isFatal()] == []
    qual, safe = document.getModel().getPlugin("qual"), identifiers(MODEL.variables)
    words = {1: libsbml.INPUT_SIGN_POSITIVE, -1: libsbml.INPUT_SIGN_NEGATIVE}
    assert [
        (
            one.getQualitativeSpecies(),
            transition.getOutput(0).getQualitativeSpecies(),
            one.getSign(),
        )
        for transition in qual.getListOfTransitions()
        for one in transition.getListOfInputs()
    ] == [(safe[source], safe[target], words[sign]) for source, target, sign in MODEL.edges.values]
    assert qual.getQualitativeSpecies("NF_kB").getName() == "NF kB"


def test_other_endings_and_missing_files_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"End it in \.bnet, \.sbml"):
        save_model(MODEL, tmp_path / "m.tsv")
    for name in ("m.bnet", "m.sbml", "m.json", "m.zip"):
        with pytest.raises(InputError, match=name):
            read_model(tmp_path / name)
