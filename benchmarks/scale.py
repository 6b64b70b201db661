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


def cost(method, variables, points, listed=None, jobs=2):
    """Run on a fresh simulation. Returns the cost, and the true edges that could be found."""
    data, truth = simulation.linear(variables=variables, points=points, seed=11)
    write_series(data, "data.tsv")
    options = ["--method", method, "--jobs", jobs, "-o", "edges.tsv"]
    command_cost("infer", "example:cell_cycle", *options)  # Compiles, if need be.
    if listed:
        Path("listed.txt").write_text("\n".join(data.variables[:listed]))
        options += ["--regulators", "listed.txt"]
        truth = truth[truth["source"].isin(data.variables[:listed])]
        truth[["source", "target"]][::2].to_csv("prior.csv", index=False)
        options += ["--prior", "prior.csv"]
    return command_cost("infer", "data.tsv", *options), truth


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
