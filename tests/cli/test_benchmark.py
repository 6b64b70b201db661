import pandas as pd
import pytest

import lagwire


@pytest.fixture
def benchmark(cli, public_data, tmp_path):
    def run(name, methods):
        done = cli("benchmark", name, "--size=tiny", "--methods", methods, "-o", tmp_path / "new")
        assert done.returncode == 0, done.stderr
        page = (tmp_path / f"new/{name}.md").read_text(encoding="utf-8")
        assert page.startswith(done.stdout)
        assert page.count("![") == len(list(tmp_path.glob("new/*.png"))) > 0
        return page, pd.read_csv(tmp_path / f"new/{name}.tsv", sep="\t")

    return run


def test_mibnis_experiments(benchmark):
    page, runs = benchmark("mibni", "mibni,clr")
    assert set(runs["method"]) == {"mibni", "mibni, no SWAP", "clr"}
    assert runs["setting"].nunique() == 6
    assert "| mibni | 11 | 2 | 0.86 | 1.00 |" in page.partition("Fission yeast")[2]


def test_miders_benchmarks(benchmark):
    page, runs = benchmark("mider", "mider,aracne,clr,mrnet,tdaracne,community")
    assert runs.set_index(["benchmark", "method"]).loc[("B3", "mider"), "precision"] == 1
    assert "| mider is perfect | B3 | B3 |" in page


def test_the_leaderboard_holds_what_evaluate_gives(benchmark):
    _, runs = benchmark("leaderboard", "clr")
    dream = lagwire.datasets.load("dream4_10_1")
    expected = lagwire.evaluate(lagwire.clr(dream.data), dream.truth).measures["aupr"]
    found = runs[runs["data"] == "dream4_10_1"].set_index("method")["aupr"]
    assert (found["clr"], found["chance"]) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("arguments", [["midder"], ["mider", "--methods", "nope"]])
def test_a_wrong_name_is_refused_before_any_work(cli, tmp_path, arguments):
    assert cli("benchmark", *arguments, "-o", tmp_path / "new").returncode == 2
    assert not (tmp_path / "new").exists()
