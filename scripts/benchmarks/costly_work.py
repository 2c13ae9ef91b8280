"""Rows for work that can cost far more than usual: searches, hangs, many cases and large headers.

All figures are processor time.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .bench import Bench, Rows
from .timing import (
    PROJECT,
    TOOLS,
    Timing,
    medians,
    tell,
    timed,
    with_tools,
    write_files,
)

Run = Callable[[], Timing]

PYTEST = [f"{TOOLS}/python3", "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
TWICE = "def twice(n):\n    return 2 * n\n"
SQUARES = """def squares(n):
    total = 0
    for i in range(1, n + 1):
        total += i * i
    return total
"""
# The first is mended by one edit, and the second by none.
WRONG_SQUARES = {
    "one slip": SQUARES.replace("n + 1", "n"),
    "no fix": SQUARES.replace("total += i * i", "total = total * 3 + 7 if i % 3 else total - n // i"),
}
SORTER = """#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<int> items;
    for (int item; cin >> item;) items.push_back(item);
    sort(items.begin(), items.end());
    cout << items[items.size() / 2] << endl;
}
"""


class Workspace(Bench):
    def write(self, files: dict[str, str]) -> None:
        write_files(self.top, files)

    def write_spec(self, criterion: str, keys: str = "") -> None:
        text = f'format = 1\nname = "lab"\n{keys}\n[[criteria]]\nname = "All"\npoints = 100\n{criterion}\n'
        self.write({"spec/whymark.toml": text})

    def write_suite(self, solution: str, assertions: list[str], keys: str = "") -> None:
        """The folder `flat` is for pytest's own run."""
        tests = "from lab import *\n" + "".join(f"def test_{n}():\n    assert {it}\n" for n, it in enumerate(assertions))
        self.write_spec('tests = "tests"', f'reference = "solution"\n{keys}')
        self.write({"spec/solution/lab.py": solution, "spec/tests/test_lab.py": tests})
        self.write({"flat/lab.py": solution, "flat/test_lab.py": tests})

    def write_calls(self, count: int) -> None:
        cases = "".join(f'{{ call = "twice({n})", returns = "{2 * n}" }},\n' for n in range(count))
        self.write_spec(f"cases = [{cases}]")

    def command(self, *words: str, code: int = 0) -> Run:
        return partial(timed, with_tools(self.whymark, *words), self.top, (code,))

    def check(self, work: str, *options: str, code: int = 0) -> Run:
        """It has run once, so the tests are listed and the toolchain is known."""
        run = self.command("check", "spec", work, "--no-cache", *options, code=code)
        run()
        return run

    def compare(self, row: str, ours: Run, other: Run, title: str, rounds: int | None = None) -> None:
        times = medians({"ours": ours, "other": other}, rounds or self.rounds, "processor_seconds")
        tell(row, times["ours"], f"{times['ours'] / times['other']:.2f} times {title} ({times['other']:.3f} s)")


def explain_cave(space: Workspace) -> None:
    wrong = str(PROJECT / "examples/cave/wrong")

    def grade(*options: str) -> Timing:
        shutil.rmtree(Path(os.environ["WHYMARK_CACHE"]) / "runs", ignore_errors=True)
        return space.command("grade", "cave", wrong, "--out", tempfile.mkdtemp(dir=space.top), *options)()

    grade()
    space.compare("explain-cave: examples/cave/wrong", partial(grade, "--explain"), grade, "a plain run", rounds=1)


def regrade(space: Workspace) -> None:
    space.write_spec("cases = [" + ", ".join(f'{{ input = "{n}", output = "{n * n}" }}' for n in range(2, 12)) + "]")
    for number in range(10):
        space.write({f"class/s{number}/main.py": f"{WRONG_SQUARES['no fix']}print(squares(int(input())) + {number})\n"})
    for out, options in {"plain": [], "explained": ["--explain"]}.items():
        tell(f"regrade: first run, {out}", space.command("grade", "spec", "class", "--out", out, *options)().processor_seconds)
    space.compare("regrade: after --explain", space.command("regrade", "explained"), space.command("regrade", "plain"), "a plain regrade")


def explain_pytest(space: Workspace) -> None:
    space.write_suite(SQUARES, [f"squares({n}) == {n * (n + 1) * (2 * n + 1) // 6}" for n in range(40)])
    for name, code in WRONG_SQUARES.items():
        space.write({"work/lab.py": code})
        explained, plain = space.check("work", "--explain", code=1), space.check("work", code=1)
        space.compare(f"explain-pytest: {name}", explained, plain, "a plain check")


def cpp_headers(space: Workspace) -> None:
    space.write_spec('cases = "*.in"')
    for number in range(20):
        space.write({f"spec/{number}.in": f"{number + 1} -1 {number}\n", f"spec/{number}.out": f"{number}\n"})
    space.write({"work/main.cpp": SORTER})
    for use in ("first", "second"):
        tell(f"cpp-headers: {use} check on a machine", space.command("check", "spec", "work", "--no-cache")().processor_seconds)
    loop = 'g++ -O2 work/main.cpp -o program; for f in spec/*.in; do ./program < "$f" | diff - "${f%.in}.out"; done'
    space.compare("cpp-headers: bits/stdc++.h", space.check("work"), partial(timed, ["sh", "-ec", loop], space.top), "the loop")


def python_calls(space: Workspace) -> None:
    space.write_suite(TWICE, [f"twice({n}) == {2 * n}" for n in range(400)])
    space.write_calls(400)
    space.compare("python-calls: 400 calls", space.check("spec/solution"), partial(timed, PYTEST, space.top / "flat"), "pytest")


def javascript_calls(space: Workspace) -> None:
    tests = "".join(f'test("{n}", () => assert.equal(twice({n}), {2 * n}));\n' for n in range(400))
    head = 'const test = require("node:test"), assert = require("node:assert"), { twice } = require("./work/lab.js");\n'
    space.write({"work/lab.js": "exports.twice = (n) => 2 * n;\n", "lab.test.js": head + tests})
    space.write_calls(400)
    own = partial(timed, ["node", "--test", "lab.test.js"], space.top)
    space.compare("javascript-calls: 400 calls", space.check("work"), own, "node:test")


def lint_class(space: Workspace) -> None:
    """Each submission is a copy of an example with a comment of its own."""
    for tool, example in {"pylint": "python/explorer.py", "checkstyle": "java-class/CaveExplorer.java"}.items():
        source = PROJECT / "examples/cave/right" / example
        space.write_spec(f'lint = {{ tool = "{tool}" }}')
        comment = "#" if source.suffix == ".py" else "//"
        space.write({f"{tool}/s{n}/{source.name}": f"{source.read_text()}{comment} {n}\n" for n in range(30)})
        one = space.command("check", "spec", f"{tool}/s0", "--no-cache", "--min-score", "0")
        whole = space.command("grade", "spec", tool, "--out", f"{tool}-results", "--no-cache")
        space.compare(f"lint-class: 30 submissions, {tool}", whole, one, "one check")


def pytest_hangs(space: Workspace) -> None:
    space.write({"work/lab.py": "def twice(n):\n    while True:\n        pass\n"})
    for limit in (0.25, 1.0):
        space.write_suite(TWICE, [f"twice({n}) == {2 * n}" for n in range(40)], f'limits.time = "{limit}s"')
        space.check("spec/solution")
        seconds = space.command("check", "spec", "work", "--no-cache", code=1)().processor_seconds
        tell(f"pytest-hangs: 40 tests of {limit} s", seconds, f"{seconds / 40 / limit:.2f} times their limits")


def pytest_many(space: Workspace) -> None:
    for count in (400, 4000):
        space.write_suite(TWICE, [f"twice({n}) == {2 * n}" for n in range(count)])
        space.compare(f"pytest-many: {count} tests", space.check("spec/solution"), partial(timed, PYTEST, space.top / "flat"), "pytest")


def java_misnamed(space: Workspace) -> None:
    space.write_calls(400)
    for name in ("twice", "doubled"):
        space.write({f"{name}/Lab.java": f"public class Lab {{ public static int {name}(int n) {{ return 2 * n; }} }}\n"})
    right = space.check("twice")
    space.compare("java-misnamed: 400 calls", space.check("doubled", code=1), right, "right work")


def in_workspace(row: Callable[[Workspace], None], bench: Bench) -> None:
    row(Workspace(**vars(bench)))


ROWS: Rows = {
    row.__name__.replace("_", "-"): partial(in_workspace, row)
    for row in (
        *(regrade, explain_cave, explain_pytest, cpp_headers, python_calls, javascript_calls),
        *(lint_class, pytest_hangs, pytest_many, java_misnamed),
    )
}
