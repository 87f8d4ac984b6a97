"""How many cores this process may use. joblib knows too, but importing it would slow start-up."""

import math
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

# For each version of Linux's control groups, the files with the quota and its period.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, quota() or cores or 1)


@cache
def quota(groups: Path = Path("/sys/fs/cgroup")) -> int | None:
    """The cores' worth of time that a container is given, rounded up."""
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no quota is written as "max" or -1
            time, period = map(int, " ".join((groups / n).read_text() for n in names).split())
            return math.ceil(time / period) if time > 0 else None
    return None


def limit_library_threads() -> None:
    """NumPy's BLAS and Arrow start a thread for each of the host's cores as they are imported."""
    if quota():
        os.environ.setdefault("OMP_NUM_THREADS", str(usable_cores()))
