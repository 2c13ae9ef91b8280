"""Rows for the cave, beside a plain shell loop, check50 and online-judge-tools.

The loop compiles once, then starts the program for each cave and compares with diff, serially and unconfined.
"""

from __future__ import annotations

import os
import random
import re
import shutil
import statistics
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .bench import CASES, CLASS_SIZE, Bench, Rows, install_rivals
from .timing import (
    PROJECT,
    Timing,
    medians,
    tell,
    timed,
)

EXAMPLES = PROJECT / "examples/cave/right"
CAVES = sorted((PROJECT / "fixtures/cave").glob("*/*.txt"))
RIVALS = ["check50>=3.4,<4", "online-judge-tools>=11.5,<12", "setuptools"]
# It has no option that keeps it from asking the internet for updates.
OJ = "import onlinejudge_command.main as m; m.update_checking.run = lambda: True; m.main()"
# What the loop needs around a class, and whymark does not.
JAVA_MAIN = """public class Main {
    public static void main(String[] args) throws Exception {
        CaveExplorer explorer = new CaveExplorer(args[0]);
        System.out.println(explorer);
        explorer.solve();
        System.out.println(explorer);
        System.out.println(explorer.getPath());
    }
}
"""


@dataclass
class Language:
    example: str
    build: str
    run: str


LANGUAGES = {
    "java": Language("java-class", "javac *.java", "java Main"),
    "c": Language("c", "gcc -O2 *.c -o program", "./program"),
    # The real interpreter: a version manager's shim would slow the loop down.
    "python": Language("python", "true", f"{sys.executable} explorer.py"),
}


def prepare(bench: Bench, name: str) -> Path:
    """A copy of the example, with the inputs and outputs that the loop and the rivals need."""
    language, folder = LANGUAGES[name], bench.top / name
    if folder.exists():
        return folder
    shutil.copytree(EXAMPLES / language.example, folder / "work")
    if name == "java":
        (folder / "work/Main.java").write_text(JAVA_MAIN)
    (folder / "cases").mkdir()
    for number in range(CASES):
        shutil.copy(CAVES[number % len(CAVES)], folder / f"cases/{number}.in")
    record = f'for f in ../cases/*.in; do {language.run} "$f" < "$f" > "${{f%.in}}.out"; done'
    timed(["sh", "-ec", f"{language.build}; {record}"], folder / "work")
    return folder


def loop(bench: Bench, name: str) -> Timing:
    language = LANGUAGES[name]
    each = f'{language.run} "$f" < "$f" | diff - "${{f%.in}}.out"'
    script = f"{language.build}; for f in ../cases/*.in; do {each}; done"
    return timed(["sh", "-ec", script], prepare(bench, name) / "work")


def check50(bench: Bench, name: str) -> Timing:
    language, folder = LANGUAGES[name], prepare(bench, name)
    lines = ["import check50", "@check50.check()", "def builds():"]
    lines += [f"    check50.run({language.build!r}).exit(0, timeout=60)"]
    for number in range(CASES):
        case = folder / f"cases/{number}"
        lines += ["@check50.check(builds)", f"def case_{number}():"]
        lines += [
            f"    ran = check50.run('{language.run} {case}.in < {case}.in')",
            f"    ran.stdout(open('{case}.out').read(), regex=False, timeout=60)",
        ]
    (folder / "checks").mkdir(exist_ok=True)
    (folder / "checks/.cs50.yml").write_text("check50: true\n")
    (folder / "checks/__init__.py").write_text("\n".join(lines))
    return timed([install_rivals(RIVALS, "oj"), "-m", "check50", "--dev", "../checks"], folder / "work")


def online_judge_tools(bench: Bench, name: str) -> Timing:
    language = LANGUAGES[name]
    python = install_rivals(RIVALS, "oj")
    test = f"{python} -c '{OJ}' test -d ../cases -c '{language.run} /dev/stdin'"
    return timed(["sh", "-ec", f"{language.build}; {test}"], prepare(bench, name) / "work")


def check(bench: Bench, submission: Path, allowed: tuple[int, ...] = (0,)) -> Timing:
    command = [bench.whymark, "check", "cave", str(submission), "--no-cache"]
    return timed(command, bench.top, allowed)


def one_submission(bench: Bench, name: str) -> None:
    example = EXAMPLES / LANGUAGES[name].example
    caches: list[str] = []

    def check_with(cache: str) -> Timing:
        return timed(["env", f"WHYMARK_CACHE={cache}", bench.whymark, "check", "cave", str(example), "--no-cache"], bench.top)

    def first_check() -> Timing:
        caches.append(tempfile.mkdtemp(dir=bench.top))
        return check_with(caches[-1])

    contenders = {
        "loop": lambda: loop(bench, name),
        "whymark": lambda: check(bench, example),
        "whymark, empty cache": first_check,
        # For Java, this one makes the class-data archive.
        "whymark, second check": lambda: check_with(caches[-1]),
    }
    if bench.has_rivals:
        contenders["check50"] = lambda: check50(bench, name)
        contenders["online-judge-tools"] = lambda: online_judge_tools(bench, name)
    times = medians(contenders, bench.rounds)
    for contender, seconds in times.items():
        tell(f"{name}: {contender}", seconds, f"{seconds / times['loop']:.2f} of the loop")


def make_class(bench: Bench, size: int) -> Path:
    """Distinct submissions in two styles. One in four gives wrong paths."""
    folder, dice = bench.top / f"class-{size}", random.Random(size)
    for number in range(size):
        student = folder / f"student{number:04}"
        shutil.copytree(EXAMPLES / ("java-class", "java-walk")[number % 2], student)
        source = next(student.rglob("CaveExplorer.java"))
        text = re.sub(r"\brow\b", f"row{number}", source.read_text())
        if number % 4 == 0:
            slip = dice.choice(["path.reverse().toString()", "path.toString().toUpperCase()"])
            text = text.replace("path.toString()", slip)
        for helper in range(dice.randint(1, 4)):
            terms = " ".join(f"{dice.choice('+-*^|&')} n" for _ in range(dice.randint(3, 30)))
            text = f"{text.rstrip()[:-1]}    int helper{helper}(int n) {{ return n {terms}; }}\n}}\n"
        source.write_text(text)
    return folder


def whole_class(bench: Bench) -> None:
    loops = medians({"loop": lambda: loop(bench, "java")}, bench.rounds)["loop"] * CLASS_SIZE
    tell(f"class: loop, one submission x {CLASS_SIZE}", loops)
    submissions = make_class(bench, CLASS_SIZE)
    first = bench.grade("cave", submissions)
    remark = f"{loops / first.seconds:.0f} times faster, {first.peak_megabytes:.0f} MB"
    tell(f"class: whymark, {CLASS_SIZE} submissions", first.seconds, remark)

    for part in ("specs", "fixtures"):
        shutil.copytree(PROJECT / part, bench.top / "reweighted" / part)
    spec = bench.top / "reweighted/specs/cave.toml"
    spec.write_text(spec.read_text().replace("points = 10\n", "points = 12\n"))
    again = bench.grade(str(spec), submissions)
    remark = f"{first.seconds / again.seconds:.0f} times faster than the first run"
    tell("class: again, with other weights", again.seconds, remark)


def scale(bench: Bench) -> None:
    # The row "class" has stored the runs of the same submissions.
    shutil.rmtree(Path(os.environ["WHYMARK_CACHE"]) / "runs", ignore_errors=True)
    usual, large = (bench.grade("cave", make_class(bench, size)) for size in (CLASS_SIZE, CLASS_SIZE * 10))
    remark = f"{large.seconds / usual.seconds:.1f} times as long as {CLASS_SIZE}, {large.peak_megabytes:.0f} MB"
    tell(f"scale: {CLASS_SIZE * 10} submissions", large.seconds, remark)


def solve(bench: Bench) -> None:
    """One corridor that winds through every second row, so the path is as long as can be."""
    for side in (500, 1000, 2000):
        walls = ["R" * (side - 1) + ".", "." + "R" * (side - 1)]
        rows = [walls[row // 2 % 2] if row % 2 else "." * side for row in range(side)]
        rows[0], rows[-1] = "S" + rows[0][1:], rows[-1].replace(".", "M")
        cave = bench.top / "large.txt"
        cave.write_text(f"{side} {side}\n" + "\n".join(rows) + "\n")
        command = [bench.whymark, "solve", "cave", str(cave)]
        runs = [timed(command, bench.top) for _ in range(bench.rounds)]
        seconds = statistics.median(run.seconds for run in runs)
        peak = max(run.peak_megabytes for run in runs)
        tell(f"solve: {side} x {side}", seconds, f"{seconds / side**2 * 1e9:.0f} ns a cell, {peak:.0f} MB")


def looping(bench: Bench) -> None:
    folder = bench.top / "looping"
    shutil.copytree(EXAMPLES / "java-class", folder)
    source = folder / "CaveExplorer.java"
    endless = "solve() { for (long n = 0; n < 1L << 40; n++) { path.setLength(0); }"
    source.write_text(source.read_text().replace("solve() {", endless))
    tell("looping: a class that loops on every case", check(bench, folder, (1,)).seconds)


ROWS: Rows = {
    **{name: partial(one_submission, name=name) for name in LANGUAGES},
    "class": whole_class,
    "scale": scale,
    "solve": solve,
    "looping": looping,
}
