import subprocess
import sys

import pytest

import lagwire
from lagwire import formats
from lagwire.engine.runner import Runner


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    cli("prepare", "example:repressilator", "-o", "data.tsv")
    return tmp_path / "data.tsv"


def edges(done):
    assert done.returncode == 0, done.stderr
    return {tuple(line.split("\t")[:2]) for line in done.stdout.splitlines()[1:]}


def test_edges_go_to_standard_output_and_notes_to_standard_error(cli):
    done = cli("infer", "data.tsv")
    assert done.stdout.startswith("source\ttarget\tscore\tselected\tsign\tlag\tundirected\t")
    assert edges(done) == {("lacI", "tetR"), ("tetR", "cI"), ("cI", "lacI")}
    assert "3 variables" in done.stderr


def test_outputs_repeat_and_options_reach_the_method(cli, tmp_path):
    done = cli(
        "infer",
        "data.tsv",
        "--method=mibni",
        "--no-swap",
        "--seed",
        3,
        "-o",
        "a.json",
        "-o",
        "a.bnet",
    )
    assert (done.returncode, done.stdout) == (0, "")
    provenance = lagwire.load("a.json").provenance
    assert (provenance.method, provenance.options["swap"], provenance.seed) == ("mibni", False, 3)
    assert "targets, factors" in (tmp_path / "a.bnet").read_text()


def test_lists_and_tables_come_from_files(cli, tmp_path):
    (tmp_path / "regulators.txt").write_text("lacI\ntetR\n")
    (tmp_path / "prior.csv").write_text("source;target;weight\ntetR;cI;forbidden\nlacI;tetR;1,5\n")
    done = cli("infer", "data.tsv", "--regulators", "regulators.txt", "--prior", "prior.csv")
    assert ("lacI", "tetR") in edges(done)
    assert not edges(done) & {("tetR", "cI"), ("cI", "lacI")}


def test_a_model_is_fitted_for_a_method_without_rules(cli):
    assert cli("infer", "data.tsv", "--method", "mider", "-o", "a.bnet").returncode == 0
    assert lagwire.read_model("a.bnet").variables == lagwire.read("data.tsv").variables


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o nowhere/a.tsv", "no folder nowhere"),
        ("-o a.docx", "no known format"),
        ("-o .", "is a folder"),
        ("-o data.tsv", "is an input"),
        ("-o a.mat", "--method mider"),
        ("--method midr", "Did you mean 'mider'"),
        ("--max-lag 0", "--max-lag must be a whole number, from 1 to 100"),
        ("--max-lag two", "max-lag"),
        ("--jobs 0", "--jobs must be"),
        ("--seed -1", "--seed must be"),
        ("--stability 0", "--stability must be"),
        ("--alpha 0.1", "posterior has no option --alpha. It belongs to --method mider"),
        ("--method mider --alpha nan", "--alpha must be"),
        ("--regulators nobody", "None of the regulators"),
    ],
)
def test_a_mistake_exits_2_before_any_work(cli, monkeypatch, arguments, message):
    monkeypatch.setattr(Runner, "map", None)
    done = cli("infer", "data.tsv", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_failed_write_leaves_the_old_file(cli, monkeypatch, tmp_path):
    def fill_the_disk(network, path):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.tsv").write_text("old")
    monkeypatch.setattr(formats.pkgutil, "resolve_name", lambda _: fill_the_disk)
    assert "No space left" in cli("infer", "data.tsv", "-o", "a.tsv").stderr
    assert (tmp_path / "a.tsv").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tsv", "data.tsv"]


def test_no_edges_is_no_mistake(cli, table):
    table.write_text("time\tA\tB\n0\t1\t5\n1\t2\t5\n2\t4\t5\n")
    done = cli("infer", table)
    assert edges(done) == set()
    assert "without edges: B" in done.stderr
    assert "No edge is selected: fewer than two variables vary" in done.stderr


@pytest.mark.parametrize("method", lagwire.methods.NAMES)
def test_every_method_is_listed_and_has_help(cli, method):
    assert cli("methods", method).stdout.startswith(method)
    assert f"Options of {method}" in cli("infer", "--method", method, "--help").stdout


def test_help_loads_no_heavy_library():
    code = "import sys, lagwire.cli; lagwire.cli.main(['--help']); sys.exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, "infer" in done.stdout) == (0, True)


def test_too_many_reruns_are_refused_before_the_first_run_unless_forced(cli, monkeypatch):
    monkeypatch.setattr("lagwire.engine.budget._SECONDS_PER_RUN", 2000)
    line = ("infer", "example:irma", "--method", "clr", "--stability", 2)
    assert cli(*line, "--force").returncode == 0
    monkeypatch.setattr("lagwire.engine.runner.Runner.map", None)
    assert "fewer resamples, or add --force" in cli(*line).stderr
