import pytest

import lagwire
from lagwire import simulation
from lagwire.evaluation import read_reference


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "kind", ["barabasi-albert", "and-or", "kinetics", "reactions", "linear", "lorenz96"]
)
def test_each_kind_writes_its_data_and_its_truth(cli, kind):
    assert cli("simulate", kind, "-o", "d.tsv", "--points", 8, "--seed", 3).returncode == 0
    data, truth = getattr(simulation, kind.replace("-", "_"))(points=8, seed=3)
    assert lagwire.read("d.tsv") == data
    assert read_reference("d_truth.tsv").equals(truth[["source", "target", "sign"]])


def test_saved_rules_can_be_run_again_or_given_kinetics(cli):
    cli("simulate", "and-or", "--variables", 5, "-o", "d.tsv", "--truth", "rules.bnet")
    for kind in ("boolean", "kinetics"):
        done = cli("simulate", kind, "rules.bnet", "-o", "e.tsv", "--series=1", "--knockouts=G1,G2")
        assert done.returncode == 0
        assert lagwire.read("e.tsv").series == ("1", "G1_off", "G2_off")
        assert lagwire.evaluate("e_truth.tsv", "rules.bnet")["f1"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("linear -o d.xlsx", ".tsv"),
        ("linear -o d.tsv --truth d.tsv", "both named"),
        ("linear -o d.tsv --truth t.bnet", "needs Boolean rules"),
        ("linear -o d.tsv --variables 0", "--variables must be"),
        ("kinetics d_truth.tsv -o d.tsv", "is an input"),
        ("linear -o nowhere/d.tsv", "no folder"),
    ],
)
def test_mistakes_write_nothing(cli, folder, arguments, message):
    (folder / "d_truth.tsv").write_text("A\tB\n")
    done = cli("simulate", *arguments.split())
    assert done.returncode == 2
    assert message in done.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["A\tB\n"]
