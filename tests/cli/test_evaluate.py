import json

import pytest

import lagwire

TRUTH = "example:fission_yeast"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    network = lagwire.mibni(lagwire.example("fission_yeast"))
    for ending in ("tsv", "json", "bnet"):
        network.save(folder / f"net.{ending}")
    return folder


def test_a_table_and_a_saved_result_score_alike(cli, results):
    table, saved = (
        json.loads(cli("evaluate", results / name, TRUTH, "--json").stdout)
        for name in ("net.tsv", "net.json")
    )
    for measure in table["chance"]:
        assert table[measure] == saved[measure] > table["chance"][measure]
    assert saved["one_step_accuracy"] > saved["chance"]["one_step_accuracy"]


def test_rules_are_tested_on_other_data(cli, results):
    done = cli("evaluate", results / "net.bnet", TRUTH, "--data", f"{TRUTH}_trajectory")
    lines = done.stdout.splitlines()
    assert lines[0] == "measure\tvalue\tchance"
    assert lines[-1].startswith("free_running_accuracy\t")


def test_the_wrong_reference_is_a_mistake(cli, results):
    done = cli("evaluate", results / "net.tsv", "example:irma")
    assert (done.returncode, done.stdout) == (2, "")
    assert "No name matches" in done.stderr
