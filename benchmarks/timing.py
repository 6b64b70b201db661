"""What the benchmark scripts share. Run each as `uv run python -m benchmarks.NAME`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


def best_time(job, repeats=3):
    """The shortest of several warm runs, in seconds."""
    job()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def r_time(setup, job, *, threads, repeats=1):
    """The shortest time that R takes for an expression, without its start-up and setup."""
    code = f"{setup}\ncat(min(replicate({repeats}, system.time({job})[['elapsed']])))"
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
    done = subprocess.run(
        ["Rscript", "-"], input=code, env=environment, capture_output=True, text=True, check=True
    )
    return float(done.stdout.split()[-1])


class Cost(NamedTuple):
    seconds: float
    gibibytes: float


# A child starts with its parent's peak memory on record, so a small process starts the command.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)
"""


def command_cost(*arguments, cold=False):
    """The time and peak memory of a whole `lagwire` command, on Linux."""
    line = [sys.executable, "-c", _WATCHER, Path(sys.executable).with_name("lagwire")]
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryDirectory() as empty:
        environment |= {"NUMBA_CACHE_DIR": empty} if cold else {}
        done = subprocess.run(
            [*line, *map(str, arguments)], env=environment, capture_output=True, text=True
        )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(*map(float, done.stdout.split()))
