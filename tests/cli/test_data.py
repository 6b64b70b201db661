import json

import pytest

TABLE = "gene,wt_0_r1,wt_0_r2,wt_15_r1,wt_60_r1\nA,1,3,4,9\nB,5,5,5,5\nC,1,1,NA,0\n"


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "counts.csv").write_text(TABLE)
    return path


def test_inspect_shows_what_was_understood(cli, table):
    done = cli("inspect", table)
    assert done.returncode == 0
    assert "wt: 3 points at 0, 15, 60; each the mean of 1 to 2 samples; 1 missing" in done.stdout
    for part in ("variables in rows", "Constant   B", "1 value, in C", "too few", "uneven"):
        assert part in done.stdout


def test_inspect_as_json(cli, table):
    facts = json.loads(cli("inspect", table, table, "--json", "--variables", "A,B").stdout)
    assert (facts["variables"], facts["series_lengths"], facts["constant"]) == (2, [3, 3], ["B"])


def test_infer_says_how_it_read_the_file(cli, table):
    said = cli("infer", table, "--method", "mibni").stderr
    assert "3 variables, 1 series of 3 time points, steps of 15 to 45" in said
    assert "uneven" in said


def test_prepare_saves_the_states(cli, table, tmp_path):
    expected = "series\ttime\tA\tC\nwt\t0\t0\t1\nwt\t15\t0\tNA\nwt\t60\t1\t0\n"
    options = ("--most-variable", 2, "--binarise", "kmeans")
    assert cli("prepare", table, *options).stdout == expected
    assert cli("prepare", table, *options, "-o", tmp_path / "states.tsv").returncode == 0
    assert (tmp_path / "states.tsv").read_text() == expected


def test_mistakes_exit_2_and_leave_the_data_alone(cli, table, tmp_path):
    for output in (table, tmp_path / "clean.png"):
        assert cli("prepare", table, "-o", output).returncode == 2
    assert table.read_text() == TABLE
    for source in (tmp_path / "absent.csv", tmp_path):
        done = cli("inspect", source)
        assert (done.returncode, done.stdout) == (2, "")
        assert f"Cannot read {source}" in done.stderr
