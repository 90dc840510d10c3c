"""How many cores to use."""

import os


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if OMP_NUM_THREADS says so, as it does in a batch's workers."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, int(limit)) if limit.isdecimal() and int(limit) > 0 else cores
