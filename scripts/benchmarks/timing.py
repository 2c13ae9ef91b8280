"""Timing a command, and printing a row."""

from __future__ import annotations

import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
# The Python that has pytest, from scripts/install-tools.
TOOLS = PROJECT / "target/tools/bin"


@dataclass
class Timing:
    seconds: float
    # Of the command and all the processes that it waited for.
    processor_seconds: float
    peak_megabytes: float


def with_tools(*command: str) -> list[str]:
    return ["env", f"PATH={TOOLS}:{os.environ['PATH']}", *command]


def write_files(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], folder: Path, allowed: tuple[int, ...] = (0,)) -> Timing:
    """Runs a command that must succeed. The peak is that of its own process alone."""
    with tempfile.TemporaryFile() as log:
        started, used, peak = time.perf_counter(), children_seconds(), 0
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        if command[1] in ("grade", "solve"):
            while process.poll() is None:
                found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                peak = int(found[1]) if found else peak
                time.sleep(0.005)
        if process.wait() not in allowed:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')[-2000:]}")
        return Timing(time.perf_counter() - started, children_seconds() - used, peak / 1000)


def medians(contenders: dict[str, Callable[[], Timing]], rounds: int, field: str = "seconds") -> dict[str, float]:
    times = [{name: getattr(run(), field) for name, run in contenders.items()} for _ in range(rounds)]
    return {name: statistics.median(round_[name] for round_ in times) for name in contenders}


def tell(row: str, seconds: float, remark: str = "") -> None:
    print(f"{row:<44}{seconds:9.3f} s   {remark}", flush=True)
