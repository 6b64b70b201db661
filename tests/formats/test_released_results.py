"""A file of each released format version. They are never written again, and must always open."""

import json
from pathlib import Path

import pytest

import lagwire
from lagwire.formats.packing import unpacked
from lagwire.formats.result import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_released_result_opens_whole(version, tmp_path):
    saved = Path(__file__).with_name(f"result_version_{version}.json")
    network = lagwire.load(saved)
    assert (network.data.lengths, len(network.edges)) == ((41,), 6)
    assert network.model.variables == network.variables == ("lacI", "tetR", "cI")
    assert {"targets", "groups", "thresholds", "rules"} <= network.details.keys()
    assert len(network.derive("models", count=2)) == 2
    if version == FORMAT_VERSION:
        network.save(tmp_path / "again.json")
        assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(saved.read_bytes())


def test_packed_columns_of_version_3_open():
    packed = {"dtype": "<f8", "decimals": 1, "zlib": "eF5jYEADBz5YFtkfcAAAEFoDmw=="}
    assert unpacked(packed).tolist() == [0.1, -2.5, 30.0]


def test_version_1_knock_outs_and_inputs_become_the_design():
    network = lagwire.load(Path(__file__).with_name("result_version_1_knockout.json"))
    assert network.data.design.perturbations == (lagwire.Perturbation("G1_off", "G1"),)
    assert network.data.design.inputs == ("G2",)
