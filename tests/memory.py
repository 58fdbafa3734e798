"""Fit the test run to the memory of a small machine or container."""

import os
from pathlib import Path

import psutil
import pytest
from joblib import cpu_count

GIGABYTE = 2**30
GIGABYTES_A_PROCESS = 3
MOST_PROCESSES = 4


def gigabytes():
    """Return the machine's memory, or the limit of a control group that this process is in."""
    limits, groups = [psutil.virtual_memory().total], Path("/proc/self/cgroup")
    for line in groups.read_text().splitlines() if groups.exists() else ():
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for one in (group, *group.parents):
            for name in (f"{one}/memory.max", f"memory/{one}/memory.limit_in_bytes"):
                file = Path("/sys/fs/cgroup", name)
                if file.exists() and (limit := file.read_text().strip()).isdigit():
                    limits.append(int(limit))
    return min(limits) / GIGABYTE


def pytest_xdist_auto_num_workers():
    """With room for only one, use none: the controlling process takes memory too."""
    processes = min(int(gigabytes() // GIGABYTES_A_PROCESS), cpu_count(), MOST_PROCESSES)
    return processes if processes > 1 else 0


def pytest_runtest_setup(item):
    if item.get_closest_marker("large") and gigabytes() < 3.5:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs 4 GB of memory.")
