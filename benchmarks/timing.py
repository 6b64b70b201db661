"""What the benchmark scripts share. Run each as `uv run python -m benchmarks.NAME`."""

import os
import subprocess
import time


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
