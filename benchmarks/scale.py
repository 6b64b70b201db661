"""Whole commands on large lagged linear processes. Name methods to run only those."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import command_cost
from lagwire import simulation
from lagwire.preparation import write_series
from lagwire.reading import read_table

LARGE = (
    ("posterior", 5000, 200, None),
    ("posterior", 20_000, 200, 1500),
    ("mider", 5000, 200, None),
    ("mibni", 5000, 200, None),
    ("clr", 10_000, 200, None),
    ("aracne", 10_000, 200, None),
    ("posterior", 50, 100_000, None),
    ("mider", 50, 100_000, None),
)
NAMED = set(sys.argv) & set(lagwire.methods.NAMES) or lagwire.methods.NAMES


def staged(simulated, method, listed=None, *, prior=True):
    """Write a run's files and compile. Returns its arguments, and the edges that could be found."""
    data, truth = simulated
    write_series(data, "data.tsv")
    options = ["--method", method, "-o", "edges.tsv"]
    command_cost("infer", "example:cell_cycle", *options)
    if listed:
        Path("listed.txt").write_text("\n".join(data.variables[:listed]))
        truth = truth[truth["source"].isin(data.variables[:listed])]
        truth[["source", "target"]][::2].to_csv("prior.csv", index=False)
        options += ["--regulators", "listed.txt", *["--prior", "prior.csv"] * prior]
    return ["infer", "data.tsv", *options], truth


def cost(method, variables, points, listed=None, jobs=2):
    """Run on a fresh simulation. Returns the cost, and the true edges that could be found."""
    simulated = simulation.linear(variables=variables, points=points, seed=11)
    arguments, truth = staged(simulated, method, listed)
    return command_cost(*arguments, "--jobs", jobs), truth


def large():
    header("Method", "Variables x points", "Seconds", "GiB", "Selected", "Precision", "One thread")
    for method, variables, points, listed in (job for job in LARGE if job[0] in NAMED):
        spent, truth = cost(method, variables, points, listed)
        selected = read_table("edges.tsv").query("selected == 'true'")
        precision = len(selected.merge(truth, on=["source", "target"])) / max(len(selected), 1)
        single = (
            "" if listed else cost(method, variables, points, jobs=1)[0].seconds / spent.seconds
        )
        size = f"{variables:,} x {points:,}" + (
            f", {listed:,} regulators, a prior" if listed else ""
        )
        row(method, size, f"{spent.seconds:.1f}", spent.gibibytes, len(selected), precision, single)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        large()
