"""The manual's `python` and `sh` blocks run, in order, page by page, in a fresh folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks import methods_table

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def write_the_readers_files():
    """Simulated stand-ins for the files that the tutorial asks its reader to bring."""
    generator = np.random.default_rng(0)

    def study(table, sheet, names, **labels):
        samples = pd.MultiIndex.from_product(labels.values(), names=labels).to_frame(index=False)
        samples.index = pd.Index([f"S{row + 1}" for row in samples.index], name="sample")
        means = np.geomspace(50, 5000, len(names))[:, None]
        counts = generator.poisson(means * generator.lognormal(0, 0.2, (len(names), len(samples))))
        pd.DataFrame(counts, names, samples.index).to_csv(table, sep="\t")
        samples.to_csv(sheet)
        return samples.index

    genes = ["PHO4", *(f"gene{number}" for number in range(24))]
    design = {"genotype": ["wt", "mutant"], "replicate": [1, 2]}
    study("counts.tsv", "sheet.csv", genes, **design, time=[f"{20 * t}min" for t in range(6)])
    taxa = [f"ASV_{number}" for number in range(25)]
    samples = study("taxa.tsv", "subjects.csv", taxa, subject=["a", "b"], time=range(20))
    pd.Series(generator.lognormal(20, 0.2, len(samples)), samples, name="load").to_csv("loads.csv")
    Path("treatments.csv").write_text("name,start,end\nantibiotic,10,15\n")


@pytest.mark.parametrize("page", [*filter(blocks, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    if page.name == "tutorial.md":
        write_the_readers_files()
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            done = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr


def test_the_table_of_methods_follows_their_records():
    page = methods_table.PAGE.read_text(encoding="utf-8")
    assert page == methods_table.updated(page), "Run `python -m benchmarks.methods_table`."


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            linked = page.parent / file if file else page
            if not linked.exists() or (anchor and anchor not in anchors(linked)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
