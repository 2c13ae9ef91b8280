"""Rows for the marking page and its server."""

from __future__ import annotations

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from .bench import CLASS_SIZE, Bench, Rows
from .cave import EXAMPLES, check
from .console import mean_spec
from .marker import Commenter
from .timing import (
    PROJECT,
    medians,
    tell,
    timed,
)


def marking(bench: Bench) -> None:
    """The marking page in Chromium, from a key to the laid-out page. It needs scripts/install-tools."""
    example = EXAMPLES / "java-class"
    java = medians({"check": lambda: check(bench, example)}, bench.rounds)["check"]
    tell("marking: one Java check", java)
    sizes, servers = (CLASS_SIZE // 10, CLASS_SIZE * 10), []
    with ExitStack() as running:
        for size in sizes:
            # Runs are stored, so a class with two distinct programs is quick to grade.
            folder = bench.top / f"marking-{size}"
            for number in range(size):
                program = "right/python" if number % 4 else "wrong/reversed"
                shutil.copytree(EXAMPLES.parent / program, folder / f"student{number:04}")
            bench.grade("cave", folder)
            started, command = time.perf_counter(), [bench.whymark, "mark", f"{folder}-results", "--no-open"]
            server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
            running.enter_context(server)
            running.callback(server.terminate)
            assert server.stdout
            servers.append((server.pid, server.stdout.readline().strip()))
            tell(f"marking: start, {size} students", time.perf_counter() - started)
        timing = ["node", str(PROJECT / "tests/browser/timing.js"), *(url for _, url in servers)]
        small, large = json.loads(subprocess.check_output(timing))
        for action, few, many in zip(("next student", "save a mark"), small, large, strict=True):
            tell(f"marking: {action}, {sizes[0]} students", few)
            tell(f"marking: {action}, {sizes[1]} students", many, f"{many / few:.1f} times as long, {many / java:.3f} of a Java check")
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{servers[1][0]}/status").read_text())[0]
        print(f"marking: the server's peak memory is {int(peak) / 1000:.0f} MB")

    # Emptied files would score nothing, so an unchanged table shows that they were not read.
    grades = Path(f"{folder}-results/grades.csv")
    before = grades.read_text()
    for source in sorted(folder.glob("*/explorer.py"))[1:]:
        source.write_text("")
    one = timed([bench.whymark, "regrade", f"{folder}-results", "--student", "student0000"], bench.top)
    if grades.read_text() != before:
        sys.exit("regrading one student read the others' code")
    tell(f"marking: regrade one of {sizes[1]}", one.seconds, "the others' code was not read")


def comments(bench: Bench) -> None:
    """The server's processor time for a student's first comment, when others have 150 or 1,500."""
    spec, saves, others = mean_spec(bench), 50, 150
    with ExitStack() as running:
        markers = {}
        for total in (150, 1500):
            folder = bench.top / f"comments-{total}"
            for number in range(saves + others):
                (folder / f"student{number:04}").mkdir(parents=True)
                (folder / f"student{number:04}/a.py").write_text("print(0)\n")
            bench.grade(str(spec), folder)
            markers[total] = Commenter(bench.whymark, f"{folder}-results", running)
            for number in range(total):
                markers[total].comment(saves + number % others)
            markers[total].post("summary", None)
        used: dict[tuple[str, int], list[float]] = {}
        sizes = {}
        for student in range(saves):
            for total, marker in markers.items():
                before, started = marker.processor_seconds(), time.perf_counter()
                sizes[total] = marker.comment(student)
                used.setdefault(("a save, by the clock", total), []).append(time.perf_counter() - started)
                marker.post("summary", None)
                used.setdefault(("with the tables", total), []).append(marker.processor_seconds() - before)
    for (part, total), times in sorted(used.items()):
        ratio = statistics.median(times) / statistics.median(used[part, 150])
        tell(f"comments: {part}, {total} comments", statistics.median(times), f"{ratio:.2f} times as long, {sizes[total]} bytes")


ROWS: Rows = {"marking": marking, "comments": comments}
