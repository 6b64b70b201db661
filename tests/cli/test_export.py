import numpy as np
import pytest
from scipy.io import loadmat

import lagwire
from lagwire.export import FORMATS, output_format
from lagwire.formats import save_model
from tests.formats.samples import awkward_model, network_of


def test_every_format_comes_from_a_saved_result(cli, tmp_path):
    data = lagwire.example("repressilator")
    network = lagwire.mider(data)
    network.save(tmp_path / "saved.json")
    own = [ending for ending, found in FORMATS.items() if ".formats." in found.writer]
    outputs = [word for ending in own for word in ("-o", tmp_path / f"n{ending}")]
    done = cli("export", tmp_path / "saved.json", *outputs)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert all((tmp_path / f"n{ending}").stat().st_size for ending in own)
    network.save(tmp_path / "direct.tsv")
    assert (tmp_path / "n.tsv").read_bytes() == (tmp_path / "direct.tsv").read_bytes()
    assert lagwire.read_model(tmp_path / "n.sbml").variables == data.variables

    toolbox = loadmat(tmp_path / "n.mat", simplify_cells=True)
    assert tuple(toolbox["variables"]) == data.variables
    assert set(toolbox["Output"]) >= {"con_array", "MI", "dist", "taumin", "T", "Y"}
    for name, array in network.derive("toolbox").items():
        np.testing.assert_array_equal(toolbox["Output"][name], array)


def test_a_model_converts_to_the_other_format(cli, tmp_path):
    save_model(awkward_model(), tmp_path / "m.bnet")
    assert cli("export", tmp_path / "m.bnet", "-o", tmp_path / "m.sbml").returncode == 0
    assert lagwire.read_model(tmp_path / "m.sbml") == awkward_model()


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([], "Name the file"),
        (["n.tsv", "n.docx"], "no known format"),
        (["n.tsv", "n.mat"], "--method mider"),
        (["saved.json"], "is an input"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(outputs, message, cli, tmp_path):
    network_of(["A", "B", "C"]).save(tmp_path / "saved.json")
    words = [word for name in outputs for word in ("-o", tmp_path / name)]
    done = cli("export", tmp_path / "saved.json", *words)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["saved.json"]


def test_a_format_can_be_refused_from_the_method_s_name(tmp_path):
    assert output_format(tmp_path / "n.MAT", "mider") == FORMATS[".mat"]
    with pytest.raises(lagwire.InputError, match="bestfit does not compute"):
        output_format(tmp_path / "n.mat", "bestfit")
