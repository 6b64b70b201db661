import pytest

import lagwire
from tests.figures.networks import planted


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, network = tmp_path_factory.mktemp("results"), planted(3, lengths=[40])
    network.save(folder / "rules.json")
    lagwire.mider(network.data, max_lag=2).save(folder / "mider.json")
    network.selected[["source", "target"]].to_csv(folder / "truth.tsv", sep="\t", index=False)
    return folder


@pytest.fixture
def plot(cli, folder, monkeypatch, tmp_path):
    monkeypatch.chdir(folder)
    return lambda line, name="out.svg": cli("plot", *line.split(), "-o", tmp_path / name)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("rules.json --most-variables 2", "strongest part"),
        ("mider.json --kind map", "Distance map"),
        ("mider.json --kind surface --variable G2", "information with G2"),
        ("mider.json --kind heatmap", "Lag (steps of 10 min)"),
        ("rules.json --kind series --variables G1,G3", "their thresholds"),
        ("rules.json --kind states", "Observed"),
        ("rules.json --kind evidence --source G1 --target G3", "G3, fitted without G1"),
        ("rules.json --kind attractors", "basin"),
        ("rules.json --kind reference --reference truth.tsv", "right ("),
        ("rules.json mider.json --kind precision-recall --reference truth.tsv", ">mider<"),
    ],
)
def test_every_kind_is_drawn(plot, tmp_path, line, shown):
    assert plot(line).returncode == 0
    assert shown in (tmp_path / "out.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "name", "remedy"),
    [
        ("rules.json", "out.jpg", "End it in .png, .svg, .pdf"),
        ("truth.tsv", "out.png", "lagwire infer -o result.json"),
        ("rules.json --kind reference", "out.png", "--reference FILE"),
        ("rules.json --variables G1", "out.png", "no use for --variables"),
        ("rules.json --most-variables 0", "out.png", "from 2 to 500"),
        ("rules.json mider.json", "out.png", "Give one"),
        ("mider.json --kind states", "out.png", "--rules"),
        ("mider.json --kind heatmap --variable G22", "out.png", "Did you mean 'G2'"),
    ],
)
def test_mistakes_get_their_remedy_and_no_file(plot, tmp_path, line, name, remedy):
    done = plot(line, name)
    assert done.returncode == 2
    assert remedy in done.stderr
    assert not list(tmp_path.iterdir())
