"""What a process costs, as Linux counts it."""

import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float
    seconds: float
    peak_mb: float


def measure(*command: object, stdin: Path = Path(os.devnull)) -> Usage:
    """Run a command to its end. Its peak is polled, since `ru_maxrss` starts at the parent's size."""
    began, peak = time.monotonic(), 0.0
    with stdin.open("rb") as source:
        process = subprocess.Popen(list(map(str, command)), stdin=source, stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        peak = max(peak, memory_mb(process.pid, "VmHWM"))
        time.sleep(0.005)
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Usage(ended[2].ru_utime + ended[2].ru_stime, time.monotonic() - began, peak)


def memory_mb(pid: int, field: str = "VmRSS") -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith(field)), 0.0)


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
