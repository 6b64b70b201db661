import shutil

import pytest

import lagwire
from lagwire import datasets
from lagwire.datasets.download import sources


def test_every_checksum_is_that_of_the_public_file(public_data):
    for file in sources():
        assert datasets.fetch(file).is_file()


@pytest.mark.parametrize(
    ("name", "variables", "lengths"),
    [
        ("dream3_10_ecoli1", 10, (21,) * 4),
        ("dream4_100_5", 100, (21,) * 10),
        ("ecoli_gnw_16_1", 16, (56,) * 10),
        ("boolean_noisy_003", 20, (10,) * 20),
        ("mider_b5", 12, (21,) * 10),
        ("mider_b6", 10, (21,) * 5),
        ("beeline_gsd", 19, (37, 35)),
        ("irma_measured", 5, (16, 21)),
        ("sos_measured", 8, (14,)),
    ],
)
def test_public_sets_load_with_their_references(public_data, name, variables, lengths):
    dataset = datasets.load(name)
    assert (len(dataset.data.variables), dataset.data.lengths) == (variables, lengths)
    assert set() < set(dataset.truth["source"]) <= set(dataset.data.variables)


@pytest.mark.parametrize(("name", "genes"), [("spellman", 6178), ("fission_stress", 6011)])
def test_whole_genomes_load_without_a_reference(public_data, name, genes):
    dataset = datasets.load(name)
    assert len(dataset.data.variables) == genes
    assert dataset.truth.empty


@pytest.mark.parametrize("number", range(1, 6))
def test_miders_references_are_written_down_right(public_data, number):
    [file] = (public_data / "mider/truth").glob(f"b{number}_*")
    dataset = datasets.load(f"mider_b{number}")
    assert lagwire.evaluate(dataset.truth, file, directed=number == 4)["f1"] == 1
    assert set(dataset.truth["target"]) <= set(dataset.data.variables)


def test_tables_without_an_address_are_simulated_or_asked_for(public_data, tmp_path, monkeypatch):
    (tmp_path / "boolean_models").mkdir()
    shutil.copy(public_data / "boolean_models/003.bnet", tmp_path / "boolean_models")
    monkeypatch.setenv("LAGWIRE_DATA", str(tmp_path))
    dataset = datasets.load("boolean_clean_003")
    assert "simulated here" in dataset.credit
    assert dataset.data.lengths == (10,) * 20
    with pytest.raises(lagwire.InputError, match="LAGWIRE_DATA"):
        datasets.load("sos_measured")


def test_an_example_gives_each_note_once(public_data, caplog):
    notes = lagwire.read("example:glabrata").notes
    assert notes
    assert tuple(caplog.messages) == notes
