import html
import re
import shlex
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import lagwire
from lagwire import TimeSeries
from lagwire.core.network import Provenance
from lagwire.preparation import write_series
from lagwire.report.reproduce import file_names, recipe, without_folders
from tests.figures.networks import planted

NAMES = ["-a", "NF kB", "it's $(x)", "cdc2/cdc13"]


def block(report, name):
    return html.unescape(re.search(f'<pre id="{name}">(.*?)</pre>', report, re.DOTALL)[1])


@pytest.mark.parametrize(
    "options",
    [
        [
            "--method",
            "mibni",
            "--ignore",
            NAMES[3],
            "--no-swap",
            "--seed",
            "3",
            "--regulators=" + ",".join(NAMES[:3]),
        ],
        ["--method", "relnet", "--rules", "--stability", "2", "--binarise", "0.3"],
    ],
)
def test_the_command_and_the_python_repeat_the_run(cli, tmp_path, monkeypatch, options):
    folder = tmp_path / "Secret, Plans"
    folder.mkdir()
    files = [folder / "-wild type's.tsv", folder / "liver, day 1.tsv"]
    for file, length in zip(files, (30, 40), strict=True):
        write_series(planted(NAMES, lengths=[length]).data, file)
    first = cli("infer", *files, *options, "-o", tmp_path / "a.html", "-o", tmp_path / "a.json")
    assert first.returncode == 0, first.stderr
    report, original = (tmp_path / "a.html").read_text("utf-8"), lagwire.load(tmp_path / "a.json")
    assert not re.search(f"Secret|Plans|{tmp_path.name}", report)

    monkeypatch.chdir(folder)
    assert cli(*shlex.split(block(report, "command"))[1:], "-o", "b.json").returncode == 0
    variables = {}
    exec(block(report, "python"), variables)
    for again in (lagwire.load("b.json"), variables["network"]):
        pd.testing.assert_frame_equal(again.edges, original.edges)
        assert (again.provenance, again.model) == (original.provenance, original.model)


def test_recorded_options_of_reading_and_preparing_are_repeated():
    network = planted(3, method="clr", rules=False)
    layout = {
        "read_options": {"samples": "/home/me/sheet.csv", "ignore": ["a,b"]},
        "prepare_options": {"log": True, "binarise": {"G1": 0.5}},
    }
    found = recipe(replace(network, data=network.data.replace(source="x.tsv", layout=layout)))
    assert found.command == (
        "lagwire infer x.tsv --samples sheet.csv --ignore ignore.txt --log --binarise binarise.tsv "
        "--method clr --seed 0 -o report.html"
    )
    assert "lagwire.read('x.tsv', samples='sheet.csv', ignore=['a,b'])" in found.python
    assert [remark.split()[0] for remark in found.remarks[1:]] == ["binarise.tsv", "ignore.txt"]


def test_a_pattern_is_no_path_and_a_path_needs_no_ending():
    network = planted(3, method="clr", rules=False)
    given = {"pattern": r"(?P<time>\d+)\.bam", "samples": "/a.data, x/sheet"}
    data = network.data.replace(source="x.tsv", layout={"read_options": given})
    words = shlex.split(recipe(replace(network, data=data)).command)
    assert words[3:7] == ["--pattern", given["pattern"], "--samples", "sheet"]


def test_data_and_tables_from_memory_get_files_that_stand_for_them():
    provenance = Provenance("posterior", {"prior": pd.DataFrame({"source": ["G1"]})}, 0, "0.1.0")
    found = recipe(replace(planted(3, rules=False), provenance=provenance))
    assert found.command.startswith("lagwire infer data.tsv --method posterior --prior prior.tsv")
    assert "prior=lagwire.reading.read_table('prior.tsv')" in found.python
    assert "write_series" in found.remarks[0]


@pytest.mark.parametrize(
    "paths",
    [
        ["a.data, x/d.tsv"],
        ["a.data, x/d.tsv", "b.csv, sheet 1/e, f.tsv"],
        ["a/x.tsv", "b/x.tsv"],
        ["liver, day 1.csv"],
        ["Smith, Jane/d"],
        ["run1", "run2"],
    ],
)
def test_files_are_named_without_their_folders(paths, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, path in enumerate(map(Path, paths)):
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"time\tA\tB\n0\t1\t2\n1\t3\t{number}\n")
    data, names = lagwire.read(paths), [Path(path).name for path in paths]
    assert (data.source, file_names(data)) == (", ".join(paths), names)
    assert without_folders(f"In {data.source}: x.", data) == f"In {', '.join(names)}: x."
    assert file_names(lagwire.read([data, TimeSeries([[1, 2]], "AB")])) == []


def test_a_workbook_is_named_once_and_without_its_sheets(tmp_path):
    with pd.ExcelWriter(tmp_path / "a, b.xlsx") as book:
        for sheet in ("c, d.csv", "e"):
            pd.DataFrame({"time": [0, 1], "A": [1, 2], "B": [5, 3]}).to_excel(
                book, sheet_name=sheet, index=False
            )
    assert file_names(lagwire.read(tmp_path / "a, b.xlsx", sheet="*")) == ["a, b.xlsx"]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (r"C:\Users\A Name\x.tsv", ["x.tsv"]),
        (r"\\server\share\y.csv", ["y.csv"]),
        ("example:irma", ["example:irma"]),
        ("standard input", []),
        ("a.data, x/d.tsv", []),
    ],
)
def test_a_source_alone_is_never_split_into_files(source, names):
    data = planted(2).data.replace(origins=["old.tsv"]).replace(source=source)
    assert file_names(data) == names


def test_notes_lose_their_folders_and_keep_their_other_slashes():
    note = "In /home/A Name/sheet.csv but not in the data: cdc2/cdc13, on / off / x."
    bare = "In sheet.csv but not in the data: cdc2/cdc13, on / off / x."
    assert without_folders(note, planted(2).data) == bare


def test_a_relative_folder_is_left_out_of_options_and_notes(tmp_path):
    network = planted(3, method="clr", rules=False)
    data = network.data.replace(
        source="Smith, Jane/d.csv",
        origins=["Smith, Jane/d.csv"],
        layout={"read_options": {"samples": "Smith, Jane/s.csv"}},
        notes=["In Smith, Jane/s.csv but not in Smith, Jane/d.csv: x."],
    )
    replace(network, data=data).save(tmp_path / "a.html")
    report = (tmp_path / "a.html").read_text("utf-8")
    assert block(report, "command").startswith("lagwire infer d.csv --samples s.csv ")
    assert not re.search("Smith|Jane", report)


def test_only_rules_that_were_fitted_afterwards_are_fitted_again():
    own = lagwire.mibni(lagwire.example("fission_yeast"))
    assert "--rules" not in recipe(own).command
    assert "--rules" in recipe(replace(lagwire.fit_rules(own), notes=())).command
