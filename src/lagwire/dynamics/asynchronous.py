"""Asynchronous attractors, by AEON's symbolic search."""

import json
import math
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

import numpy as np
import psutil

from lagwire.core.model import BooleanModel
from lagwire.core.rules import text
from lagwire.dynamics.found import Attractor, Attractors
from lagwire.dynamics.limits import MOST_VALUES, Limits, most_states
from lagwire.errors import import_extra

_SECONDS_BETWEEN_CHECKS = 0.02


def search(model: BooleanModel, limits: Limits) -> Attractors:
    import_extra("biodivine_aeon", "aeon")
    # AEON orders its variables by name, and the order of the model is usually a good one.
    safe = {name: f"v{number:09}" for number, name in enumerate(model.variables)}
    rules = (f"{safe[name]}, {text(rule, safe.__getitem__)}" for name, rule in model.rules.items())
    request = {
        "bnet": "\n".join(["targets, factors", *rules]),
        "names": list(safe.values()),
        "seconds": limits.seconds_left,
        "attractors": limits.attractors + 1,  # One more shows whether the list is whole.
        "states": most_states(len(safe)),
    }
    with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as answer:
        question.write(json.dumps(request).encode())
        question.seek(0)
        stop = _run_worker(question, answer, limits)
        answer.seek(0)
        found = [_attractor(line) for line in answer if line.endswith(b"\n")]
    if len(found) > limits.attractors:
        stop = f"there are over {limits.attractors:,} attractors (`max_attractors=`)"
    leading = sorted(found[: limits.attractors], key=lambda one: (one.size, bytes(one.states[0])))
    notes = (f"The search was cut short: {stop}.",) if stop else ()
    return Attractors(model.variables, "asynchronous", tuple(leading), not stop, notes=notes)


def _run_worker(question: IO[bytes], answer: IO[bytes], limits: Limits) -> str | None:
    """Run the search to its end, or stop it and say why."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("aeon_worker.py"))]
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, stdin=question, stdout=answer, stderr=errors) as worker,
    ):
        started = psutil.Process(worker.pid)
        try:
            while worker.poll() is None:
                if not limits.seconds_left:
                    return "it reached `time_limit=`"
                if _memory(started) > limits.memory:
                    return "it reached `memory_limit=`"
                if answer.tell() > MOST_VALUES:
                    return "the attractors have too many states to list"
                with suppress(subprocess.TimeoutExpired):
                    worker.wait(_SECONDS_BETWEEN_CHECKS)
        finally:
            with suppress(psutil.NoSuchProcess):
                for child in started.children(recursive=True):
                    child.kill()
            worker.kill()
        errors.seek(0)
        last_words = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
    return f"AEON failed ({last_words or worker.returncode})" if worker.returncode else None


def _memory(process: psutil.Process) -> int:
    """With its children's: on Windows, a virtual environment's python is only a launcher."""
    try:
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    except psutil.NoSuchProcess:
        return 0


def _attractor(line: bytes) -> Attractor:
    found = json.loads(line)
    digits = np.frombuffer("".join(sorted(found["states"])).encode(), dtype=np.uint8)
    states = digits.reshape(len(found["states"]), -1) == ord("1")
    activity = np.array(found["activity"] or states[0], dtype=np.float64)
    return Attractor(states, int(found["size"], 16), math.nan, activity)
