"""How much memory is left."""

import sys
from pathlib import Path

import psutil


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
