"""Say what a job will cost, and refuse one that cannot finish."""

import logging
import sys
from pathlib import Path

import psutil

from lagwire.errors import InputError

LONGEST_SECONDS = 3600
_WORTH_SAYING_SECONDS = 5
_GIB = 2**30


def check(seconds: float, memory: float, remedy: str, *, force: bool) -> None:
    """Announce a long job. Unless forced, refuse one that takes hours or outgrows the memory."""
    cost = f"about {_duration(seconds)} and {max(memory / _GIB, 0.1):,.1f} GiB of memory"
    free = free_memory()
    if not force and (memory > free or seconds > LONGEST_SECONDS):
        shortage = f", and only {free / _GIB:,.1f} GiB is free" if memory > free else ""
        raise InputError(f"This would take {cost}{shortage}. {remedy}, or add --force to run it.")
    if seconds > _WORTH_SAYING_SECONDS:
        logging.getLogger("lagwire").info("This will take %s.", cost)


def free_memory() -> int:
    """The bytes that this process can still take, under a container's or a shell's cap too."""
    free = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        if (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            free.append(cap - used.vms)
        container = Path("/sys/fs/cgroup/memory.max")
        if container.exists() and (limit := container.read_text().strip()).isdigit():
            free.append(int(limit) - used.rss)
    return max(0, min(free))


def _duration(seconds: float) -> str:
    for unit, size in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
