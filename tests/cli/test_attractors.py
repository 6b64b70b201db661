import sys

import pandas as pd
import pytest

import lagwire
from tests.formats.samples import network_of


@pytest.fixture
def clock(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.bnet").write_text("Signal, Signal\nClock, Signal & !Clock\n")
    return "m.bnet"


def rows(done):
    assert done.returncode == 0, done.stderr
    return [line.split("\t") for line in done.stdout.splitlines()]


def test_a_pipe_gets_a_row_per_state(cli, clock):
    done = cli("attractors", clock)
    assert rows(done) == [
        ["attractor", "basin", "size", "complete", "Signal", "Clock"],
        ["1", "0.5", "1", "true", "0", "0"],
        ["2", "0.5", "2", "true", "1", "0"],
        ["2", "0.5", "2", "true", "1", "1"],
    ]
    assert "1 fixed point and 1 cycle, and no other" in done.stderr


def test_a_terminal_gets_words(cli, clock, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    printed = cli("attractors", clock, "--overexpress", "Signal").stdout
    assert (
        "cycle of 2 states, basin 100% (2 of 2 states)\n  always on: Signal\n  Clock  . 1"
        in printed
    )


def test_a_partial_result_is_marked_in_the_table_too(cli, clock):
    done = cli("attractors", clock, "--max-attractors", 1, "-o", "a.tsv", "-o", "a.xlsx")
    assert (rows(done), "Partial result" in done.stderr) == ([], True)
    assert not pd.read_csv("a.tsv", sep="\t")["complete"].any()


def test_the_screen(cli, clock):
    header, first, _ = rows(cli("attractors", clock, "--screen"))
    assert (first[0], first[header.index("falls")]) == ("Signal", "Clock")
    assert len(rows(cli("attractors", clock, "--variables", "Clock", "--hold", "both"))) == 3


def test_a_single_run(cli, clock):
    run = rows(cli("attractors", clock, "--start", "Signal", "--steps", 2))
    assert run == [["step", "Signal", "Clock"], ["0", "1", "0"], ["1", "1", "1"], ["2", "1", "0"]]


@pytest.mark.parametrize("mode", [[], ["--screen"]])
def test_a_saved_result_gets_support(mode, cli, tmp_path):
    lagwire.bestfit(lagwire.example("fission_yeast")).save(tmp_path / "r.json")
    assert "support" in rows(cli("attractors", tmp_path / "r.json", "--draws", 3, *mode))[0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["m.bnet", "-o", "a.png"], "End it in .tsv, .csv, .xlsx"),
        (["m.bnet", "--knock-out", "clock"], "Did you mean 'Clock'"),
        (["m.bnet", "--steps", "3", "--screen"], "no use for --screen"),
        (["absent.bnet"], "absent.bnet"),
        (["edges.json"], "needs Boolean rules"),
    ],
)
def test_mistakes_are_named(words, message, cli, clock):
    network_of(["A", "B", "C"]).save("edges.json")
    done = cli("attractors", *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_a_run_that_is_too_long_needs_force(cli, tmp_path, monkeypatch):
    (tmp_path / "m.bnet").write_text("A, !A")
    monkeypatch.setattr("lagwire.engine.budget.LONGEST_SECONDS", 0)
    line = ("attractors", tmp_path / "m.bnet", "--steps", 3)
    assert "Lower --steps, or add --force" in cli(*line).stderr
    assert cli(*line, "--force").stdout.count("\n") == 5
