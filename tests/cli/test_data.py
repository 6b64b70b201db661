import json

import pytest

import lagwire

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
    (other := table.with_name("other.csv")).write_text(TABLE.replace("9", "8"))
    facts = json.loads(cli("inspect", table, other, "--json", "--variables", "A,B").stdout)
    assert (facts["variables"], facts["series_lengths"], facts["constant"]) == (2, [3, 3], ["B"])


def test_infer_says_how_it_read_the_file(cli, table):
    said = cli("infer", table, "--method", "mibni").stderr
    assert "3 variables (A, B, C); 1 series of 3 time points at 0, 15, 60" in said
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


@pytest.fixture
def runs(monkeypatch):
    """The data that each run of a method would start from."""
    started = []

    def run(self, data, *arguments, **options):
        started.append(data)
        raise lagwire.InputError("Stopped here.")

    monkeypatch.setattr("lagwire.engine.method.Method.run", run)
    return started


def test_python_takes_the_commands_options_and_both_keep_what_is_named(cli, runs, tmp_path):
    (path := tmp_path / "genes.csv").write_text(
        "gene,a,b,c\nbig,1,64,2\nmid,1,8,1\nTF,1,2,2\nR,2,2,4\n"
    )
    (sheet := tmp_path / "sheet.csv").write_text(
        "id,condition,time,drug\na,ko,0,1\nb,ko,1,1\nc,ko,2,2"
    )
    flags = "--log --most-variable 1 --inputs drug --regulators R --knockouts ko=TF"
    cli("infer", path, "--samples", sheet, *flags.split())
    options = {"inputs": "drug", "regulators": "R", "knockouts": {"ko": "TF"}}
    with pytest.raises(lagwire.InputError, match="Stopped"):
        lagwire.infer(path, samples=sheet, log=True, most_variable=1, **options)
    assert runs[0] == runs[1]
    for data in runs:
        assert (data.variables, data.values[1, 0]) == (("big", "TF", "R", "drug"), 6)
        assert (data.design.inputs, data.held[0].tolist()) == (("drug",), [0, 1, 0, 0])
