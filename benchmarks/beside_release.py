"""The headline timings, side by side with another checkout. The two take turns at each job.

Give the other's `src` folder, and perhaps words from the names of the jobs to run. It needs the
libraries that the other imports, and the public data.
"""

import compileall
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import lagwire
from benchmarks.scale import staged
from benchmarks.tables import header, row
from benchmarks.timing import Cost, command_cost
from lagwire import simulation

PYTHON = """
import gc, logging, timeit, lagwire
from lagwire import datasets, figures, simulation
logging.disable(logging.WARNING)
{setup}
print(min(timeit.repeat(lambda: {call}, "gc.enable()", number=1, repeat={repeats}, globals=vars())))
"""
GENES = "data = simulation.kinetics(variables={}, series=10, points=20, seed=21).data"


def in_python(setup, call, repeats=4):
    def cost(_):
        code = PYTHON.format(setup=setup, call=call, repeats=repeats)
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
        return Cost(float(done.stdout), None)

    return cost


def command(variables, points, method="posterior", listed=0, repeats=1, simulator="linear"):
    def cost(is_ours):
        size = {"series": 8, "points": points // 8, "regulators": listed / variables}
        size = size if simulator == "cultures" else {"points": points}
        simulated = getattr(simulation, simulator)(variables=variables, seed=11, **size)
        # The first release could not learn from a prior.
        arguments, _ = staged(simulated, method, listed, prior=is_ours)
        return min(command_cost(*arguments) for _ in range(repeats))

    return cost


def written(method, call, variables=400):
    return in_python(f"{GENES.format(variables)}\nfound = lagwire.infer(data, {method!r})", call, 3)


JOBS = {
    "A small `infer`, whole command": command(15, 100, repeats=7),
    "`posterior`, DREAM4 size 100, in Python": in_python(
        "data = datasets.load('dream4_100_2').data", "lagwire.infer(data)"
    ),
    "`posterior`, 1,500 x 200": command(1500, 200),
    "`posterior`, 5,000 x 200": command(5000, 200),
    "`posterior`, 20,000 x 200, 1,500 regulators, a prior": command(20_000, 200, listed=1500),
    "The same on cultures": command(20_000, 200, listed=1500, simulator="cultures"),
    "`posterior`, 50 x 100,000": command(50, 100_000),
    "`mider`, B7, in Python": in_python(
        "data = datasets.load('mider_b7').data.values", "lagwire.infer(data, 'mider')", 30
    ),
    "`mider`, 5,000 x 200": command(5000, 200, "mider"),
    "Writing .xlsx, 400 variables": written("posterior", "found.save('a.xlsx')"),
    "Writing .mat, 400 variables": written("mider", "found.save('a.mat')"),
    "The series figure": written("posterior", "figures.save(figures.series(found), 'a.png')", 15),
}

if __name__ == "__main__":
    other, *words = sys.argv[1:]
    sources = Path(lagwire.__file__).parents[1], Path(other).resolve()
    for source in sources:  # As an installer does. Otherwise every start may compile Python.
        compileall.compile_dir(source, quiet=1)
    header("Job", "Seconds", "GiB", "The other's seconds", "Ratio")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, job in JOBS.items():
            if words and not any(word in name for word in words):
                continue
            costs = []
            for source in sources:
                with patch.dict(os.environ, PYTHONPATH=str(source)):
                    costs.append(job(source == sources[0]))
            ours, theirs = costs
            times = (f"{each.seconds:.3g}" for each in costs)
            row(name, next(times), ours.gibibytes or "", next(times), ours.seconds / theirs.seconds)
