"""How much memory is left."""

import sys

import proclimits
import psutil


def free_memory() -> int:
    """The bytes that this process can still take, under a job's, container's or shell's cap too."""
    free = [psutil.virtual_memory().available]
    if budget := proclimits.get_memory_budget():
        free.append(budget.available)
    if sys.platform == "linux":
        process = psutil.Process()
        if (cap := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            free.append(cap - process.memory_info().vms)
    return max(0, min(free))
