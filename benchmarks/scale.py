"""Whole commands on large lagged linear processes. Name parts, or methods, to run only those."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import command_cost
from lagwire import simulation
from lagwire.figures import style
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
FIGURE = Path(__file__).parents[1] / "docs/images/scaling.png"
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
        size = f"{variables:,} x {points:,}" + (f", {listed:,} regulators" if listed else "")
        row(method, size, f"{spent.seconds:.1f}", spent.gibibytes, len(selected), precision, single)


@style.styled
def growth():
    sheet = style.figure(8, 5.5)
    panels = sheet.subplots(2, 2, sharex="col")
    sweeps = {
        "Variables, at 200 time points": [(count, 200) for count in (300, 1000, 3000)],
        "Time points, at 50 variables": [(50, count) for count in (3000, 10_000, 30_000)],
    }
    for column, (title, sizes) in enumerate(sweeps.items()):
        along = [size[column] for size in sizes]
        for method, marker in zip(
            ("posterior", "mider", "mibni", "clr"), style.MARKERS, strict=False
        ):
            costs = zip(*(cost(method, *size)[0] for size in sizes), strict=True)
            for axes, values in zip(panels[:, column], costs, strict=True):
                axes.plot(along, values, marker=marker, label=method)
                axes.set_xscale("log")
        panels[1, column].set_xticks(along, [f"{count:,}" for count in along])
        panels[1, column].set_xticks([], minor=True)
        panels[1, column].set_xlabel(title)
    for axes, label in zip(panels.flat, ["Seconds"] * 2 + ["Peak memory, GiB"] * 2, strict=True):
        axes.set(ylabel=label, ylim=(0, None))
    panels[0, 0].legend()
    style.save(sheet, FIGURE)


if __name__ == "__main__":
    parts = [part for part in (large, growth) if part.__name__ in sys.argv] or (large, growth)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for part in parts:
            part()
