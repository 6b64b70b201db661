"""Exact synchronous attractors, side by side with BoolNet's exhaustive search.

Published models join in if LAGWIRE_DATA names the public data. Those with thousands of attractors
take BoolNet minutes, so they are left out unless `--all` is given.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import lagwire
from benchmarks.tables import header, row
from benchmarks.timing import best_time
from lagwire.dynamics.circuit import feedback_core
from lagwire.formats import save_model
from tests.dynamics import boolnet, plain

MOST_VARIABLES = 26


def model_files(folder):
    for count in (16, 20, 22, 24, 25):
        path = folder / f"random_{count}.bnet"
        save_model(plain.random_model(count, regulators=3), path)
        yield path
    if data := os.environ.get("LAGWIRE_DATA"):
        yield Path(data, "as_saved", "faure_cellcycle.bnet")
        yield from sorted(Path(data, "boolean_models").glob("*.bnet"))


def compare(path, model):
    run = {"capture_output": True, "text": True, "check": True}
    printed = subprocess.run(["Rscript", "-"], input=boolnet.script(path), **run).stdout
    expected, theirs = boolnet.basins(printed, model.variables)
    ours = best_time(partial(lagwire.attractors, model))
    found = lagwire.attractors(model)
    same = "yes" if plain.basins_of(found) == expected else "NO"
    sizes = len(model.variables), len(feedback_core(model)), len(found)
    return *sizes, same, f"{theirs:.3f}", f"{ours:.3f}", f"{theirs / ours:.1f}"


def main():
    sizes = "Model", "Variables", "In feedback", "Attractors"
    header(*sizes, "Same basins", "BoolNet, s", "lagwire, s", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        for path in model_files(Path(folder)):
            model = lagwire.read_model(path)
            if len(model.variables) <= MOST_VARIABLES and (
                "--all" in sys.argv or len(lagwire.attractors(model)) < 1000
            ):
                row(path.stem, *compare(path, model))


if __name__ == "__main__":
    main()
