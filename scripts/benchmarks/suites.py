"""Rows for JUnit and Python's frameworks, and for the criteria that go with them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .bench import CASES, CLASS_SIZE, Bench, Rows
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

SUITE_SPEC = 'format = 1\nname = "suite"\nreference = "solution"\n[[criteria]]\nname = "All"\npoints = 100\ntests = "tests"\n'
PANDAS_CALLS = 20
PANDAS_WORK = """import pandas as pd
def totals(count):
    sales = pd.DataFrame({"shop": ["a", "b"] * count, "sold": range(2 * count)})
    return sales.groupby("shop")["sold"].sum()
"""
BUGS = 20
LINT_RULES = PROJECT / "src/graders/lint/defaults"
# A framework, a glob for its tests, a linter, that linter's own run, and a call for `growth`.
CRITERIA = [
    ("pytest", "test_*.py", "pylint", f"{TOOLS}/pylint --rcfile {LINT_RULES}/pylintrc total.py", 'call = "total(range({n}))"'),
    (
        "junit5",
        "*Test.java",
        "checkstyle",
        f"checkstyle -c {LINT_RULES}/checkstyle.xml Deque.java || true",
        'setup = "Deque d = new Deque(); for (int i = 0; i < {n}; i++) d.addFirst(i);", call = "d.removeFirst()"',
    ),
]


@dataclass
class Framework:
    """`test` is formatted with a test's number. `run` is the framework's own run, in a flat folder."""

    head: str
    test: str
    tail: str
    run: str


def junit(imports: str, jars: list[str], runner: str) -> Framework:
    path = ":".join([".", *(f"/usr/share/java/{jar}.jar" for jar in jars)])
    head = f"import static {imports};\npublic class DequeTest {{\n"
    body = "Deque d = new Deque(); for (int n = 0; n <= {0}; n++) d.addFirst(n); assertEquals({0}, d.removeFirst());"
    test = f"    @{imports.rsplit('.', 2)[0]}.Test public void adds{{0}}() {{{{ {body} }}}}\n"
    return Framework(head, test, "}\n", f"javac -cp {path} *.java; java -cp {path} {runner} DequeTest")


JUPITER = ["junit-platform-console", "junit-jupiter-engine", "junit-jupiter-params"]
FRAMEWORKS = {
    "junit4": junit("org.junit.Assert.*", ["junit4", "hamcrest"], "org.junit.runner.JUnitCore"),
    "junit5": junit("org.junit.jupiter.api.Assertions.*", JUPITER, "org.junit.platform.console.ConsoleLauncher -c"),
    "pytest": Framework(
        "from total import total\n",
        "def test_{0}():\n    assert total(range({0} + 1)) == {0} * ({0} + 1) // 2\n",
        "",
        f"{TOOLS}/python3 -B -m pytest -q -p no:cacheprovider",
    ),
    "unittest": Framework(
        "import unittest\nfrom total import total\nclass TotalTest(unittest.TestCase):\n",
        "    def test_{0}(self):\n        self.assertEqual(total(range({0} + 1)), {0} * ({0} + 1) // 2)\n",
        "",
        f"{TOOLS}/python3 -B -m unittest",
    ),
}


def suite(bench: Bench, name: str) -> tuple[Path, Callable[[], Timing]]:
    """A spec with 40 tests, and the framework's own unconfined run of them."""
    framework, folder = FRAMEWORKS[name], bench.top / name
    tests = framework.head + "".join(map(framework.test.format, range(CASES))) + framework.tail
    files = {"tests/test_total.py": tests, "solution/total.py": "def total(items):\n    return sum(items)\n"}
    if name.startswith("junit"):
        deque = (PROJECT / "examples/assignments/deque/solution/Deque.java").read_text()
        files = {"tests/DequeTest.java": tests, "solution/Deque.java": deque}
    flat = {f"flat/{Path(path).name}": text for path, text in files.items()}
    write_files(folder, {**files, **flat, "whymark.toml": SUITE_SPEC})
    return folder, lambda: timed(["sh", "-ec", framework.run], folder / "flat")


def one_suite(bench: Bench, name: str) -> None:
    folder, own = suite(bench, name)
    command = with_tools(bench.whymark, "check", str(folder), str(folder / "solution"), "--no-cache")
    tell(f"{name}: whymark, first use of the spec", timed(command, bench.top).seconds)
    times = medians({"own": own, "whymark": lambda: timed(command, bench.top)}, bench.rounds)
    tell(f"{name}: its own run", times["own"])
    tell(f"{name}: whymark", times["whymark"], f"{times['whymark'] / times['own']:.2f} of its own run")


def junit_class(bench: Bench, name: str) -> None:
    """Distinct submissions. One in four fails tests, and one in twenty lacks a method."""
    folder, own = suite(bench, name)
    loop = medians({"own": own}, bench.rounds)["own"] * CLASS_SIZE
    tell(f"{name} class: its own run x {CLASS_SIZE}", loop)
    for number in range(CLASS_SIZE):
        text = (folder / "solution/Deque.java").read_text().replace("front", f"front{number}")
        text = text.replace("items.length - 1", "1") if number % 4 == 0 else text
        text = text.replace("removeFirst", "remove") if number % 20 == 1 else text
        write_files(folder, {f"class/student{number:04}/Deque.java": text})
    graded = bench.grade(str(folder), folder / "class")
    remark = f"{loop / graded.seconds:.1f} times faster, {graded.peak_megabytes:.0f} MB"
    tell(f"{name} class: whymark, {CLASS_SIZE} submissions", graded.seconds, remark)


def pandas(bench: Bench) -> None:
    """Calls that each return a Series, beside pytest's unconfined run of as many tests."""
    folder = bench.top / "pandas"
    answers = {count: {"a": count * (count - 1), "b": count * count} for count in range(1, PANDAS_CALLS + 1)}
    tests = "".join(f"def test_{n}():\n    assert totals({n}).to_dict() == {answer}\n" for n, answer in answers.items())
    cases = ", ".join(f'{{ call = "totals({n})", returns = "{answer}" }}' for n, answer in answers.items())
    (folder / "work").mkdir(parents=True)
    (folder / "work/sales.py").write_text(PANDAS_WORK)
    (folder / "test_sales.py").write_text(f"from work.sales import totals\n{tests}")
    (folder / "whymark.toml").write_text(f'format = 1\nname = "sales"\n[[criteria]]\nname = "All"\npoints = 100\ncases = [{cases}]\n')
    check = with_tools(bench.whymark, "check", ".", "work", "--no-cache")
    timed(check, folder)
    own = FRAMEWORKS["pytest"].run.split()
    times = medians({"own": lambda: timed(own, folder), "whymark": lambda: timed(check, folder)}, bench.rounds)
    tell(f"pandas: pytest, {PANDAS_CALLS} tests", times["own"])
    tell(f"pandas: whymark, {PANDAS_CALLS} calls", times["whymark"], f"{times['whymark'] / times['own']:.2f} of pytest's run")


def criterion(bench: Bench, folder: Path, table: str, work: str = "solution") -> Callable[[], Timing]:
    """The check of a spec whose points are all for this table, beside the tests that `suite` wrote."""
    name = table.split()[0]
    spec = SUITE_SPEC.replace("points = 100", "points = 0") + f'[[criteria]]\nname = "{name}"\npoints = 100\n{table}\n'
    (folder / f"{name}.toml").write_text(spec)
    command = with_tools(bench.whymark, "check", f"{name}.toml", work, "--no-cache", "--only", f"{name}*")
    timed(command, folder, (0, 1))
    return lambda: timed(command, folder, (0, 1))


def criteria(bench: Bench) -> None:
    for name, glob, linter, own_lint, call in CRITERIA:
        folder, own = suite(bench, name)
        (folder / "bugs").mkdir(exist_ok=True)
        source = next((folder / "solution").iterdir())
        for number in range(BUGS):
            wrong = re.sub(r"(return (sum\(items\)|item))", rf"\1 + {number + 1}", source.read_text())
            (folder / f"bugs/{number}{source.suffix}").write_text(wrong)
        contenders: dict[str, Callable[[], Timing]] = {
            "own": own,
            "plain": criterion(bench, folder, f"cases = [{{ name = 'cases', {call.replace('{n}', '100')} }}]"),
            "bugs": criterion(bench, folder, f'student_tests = {{ files = "{glob}", bugs = "bugs/*" }}', "flat"),
            "linter": partial(timed, ["sh", "-c", own_lint], folder / "solution"),
            "lint": criterion(bench, folder, f'lint = {{ tool = "{linter}" }}'),
            "growth": criterion(bench, folder, f'growth = {{ at_most = "n", {call} }}'),
        }
        times = medians(contenders, bench.rounds)
        tell(f"criteria: {BUGS} bugs, {name}", times["bugs"], f"{times['bugs'] / times['own'] / BUGS:.2f} of {BUGS} of its own runs")
        tell(f"criteria: lint, {linter}", times["lint"], f"{times['lint'] / times['linter']:.2f} of its own run")
        tell(f"criteria: growth, {source.suffix}", times["growth"], f"{times['growth'] / times['plain']:.1f} checks of one call")


def suites(bench: Bench) -> None:
    for name in FRAMEWORKS:
        one_suite(bench, name)


def junit_classes(bench: Bench) -> None:
    for name in ("junit4", "junit5"):
        junit_class(bench, name)


ROWS: Rows = {"suites": suites, "junit-class": junit_classes, "pandas": pandas, "criteria": criteria}
