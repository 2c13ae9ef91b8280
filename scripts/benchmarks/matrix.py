"""Every kind of criterion in every language, through each command, at one size and at ten times it.

`check` and `verify` get ten times the cases and the code, and the other commands ten times the students.
Each figure is the processor time of one run, but for `mark`, which is the wait for its first answer.
"""

from __future__ import annotations

import itertools
import json
import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from .marker import Commenter
from .programs import CALLS, GENERATOR, PROGRAMS, SLIPS, SUITES, Suite
from .timing import timed, with_tools, write_files

CASES, FUNCTIONS, STUDENTS = 8, 20, 3
LIMIT = "200ms"
LINTERS = {"ruff": "python", "pylint": "python", "checkstyle": "java", "clang-tidy": "c", "eslint": "javascript"}
COLUMNS = ["setup", "verify", *SLIPS, "grade", "regrade", "mark"]


@dataclass
class Assignment:
    """`files` go beside the spec, and `handed_in` beside each student's source."""

    language: str
    criterion: str
    keys: str = ""
    main: bool = True
    files: dict[str, str] = field(default_factory=dict)
    handed_in: dict[str, str] = field(default_factory=dict)
    source_path: str = ""

    def work(self, slip: str, functions: range) -> dict[str, str]:
        program = PROGRAMS[self.language]
        return {self.source_path or program.file: program.source(slip, functions, self.main), **self.handed_in}


def examples(count: int) -> Iterator[dict[str, str]]:
    dice = random.Random(count)
    for number in range(count):
        items = [str(item) for item in [1, 1, *dice.choices([1, 2, 3], k=dice.randint(5, 30))]]
        answer = max(len(list(run)) for _, run in itertools.groupby(items))
        text = f"{len(items)}\n{' '.join(items)}\n"
        yield {"number": str(number), "items": ", ".join(items), "count": str(len(items)), "input": text, "answer": str(answer)}


def listed(cases: list[dict[str, str]]) -> str:
    tables = (", ".join(f"{key} = {json.dumps(value)}" for key, value in case.items()) for case in cases)
    return "cases = [" + "".join(f"{{ {table} }},\n" for table in tables) + "]"


def tests(suite: Suite, cases: list[dict[str, str]]) -> str:
    return suite.head + "".join(suite.test.format(**case) for case in cases) + suite.tail


def assignments(scale: int) -> Iterator[tuple[str, Assignment]]:
    cases = list(examples(CASES * scale))
    runs = listed([{"input": case["input"], "output": case["answer"]} for case in cases])
    pairs = {f"own/{case['number']}.{end}": case[key] for case in cases for end, key in (("in", "input"), ("out", "answer"))}
    generator = {"generator.py": GENERATOR}
    for language in PROGRAMS:
        yield f"cases/{language}", Assignment(language, runs)
        yield f"prompts/{language}", Assignment(language, runs, 'io.prompts = "ignore"')
        yield f"source/{language}", Assignment(language, 'source.forbid = { names = ["sort"], recursion = true }')
        if language != "php":
            yield f"growth/{language}", Assignment(language, 'growth = { at_most = "n", generator = "generator.py" }', files=generator)
    for language, call in CALLS.items():
        calls = listed([{"call": call.replace("@", case["items"]), "returns": case["answer"]} for case in cases])
        yield f"calls/{language}", Assignment(language, calls, main=False)
    for language in ("c", "cpp"):
        yield f"memory/{language}", Assignment(language, f"memory_check = true\n{runs}")
    for language, keys, command in (("c", 'submission.build = "cc lab.c -o lab"', "./lab"), ("python", "", "python3 lab.py")):
        commands = listed([{"run": command, "input": case["input"], "output": case["answer"]} for case in cases])
        yield f"commands/{language}", Assignment(language, commands, keys)
    for language in ("python", "c"):
        drawn = f"generate = {{ count = {len(cases)} }}"
        yield f"generate/{language}", Assignment(language, drawn, 'seed = 1\nio.generator = "generator.py"', files=generator)
    for name, suite in SUITES.items():
        files = {f"tests/{suite.path}": tests(suite, cases)}
        assignment = Assignment(suite.language, 'tests = "tests"', main=False, files=files)
        if name == "jest":
            assignment.files["package.json"] = "{}"
        if name == "cargo":
            assignment.source_path, assignment.handed_in = "src/lib.rs", {"Cargo.toml": '[package]\nname = "lab"\nedition = "2021"\n'}
        yield f"tests/{name}", assignment
    for name in ("pytest", "junit4", "googletest", "node"):
        suite = SUITES[name]
        criterion = f'tests = "tests"\n[[criteria]]\nname = "Own"\npoints = 100\nstudent_tests.files = "{suite.path}"'
        files, own = {f"tests/{suite.path}": tests(suite, list(examples(3)))}, {f"own/{suite.path}": tests(suite, cases)}
        yield f"student_tests/{name}", Assignment(suite.language, criterion, main=False, files=files, handed_in=own)
    criterion = f'{runs}\n[[criteria]]\nname = "Own"\npoints = 100\nstudent_tests.files = "own/*"'
    yield "student_tests/pairs", Assignment("c", criterion, handed_in=pairs)
    for tool, language in LINTERS.items():
        yield f"lint/{tool}", Assignment(language, f'lint.tool = "{tool}"')
    yield "manual/python", Assignment("python", "manual = true")


class Matrix:
    def __init__(self, whymark: str, top: Path) -> None:
        self.whymark, self.top = whymark, top

    def run(self, folder: Path, *words: str) -> float:
        return timed(with_tools(self.whymark, *words), folder, (0, 1)).processor_seconds

    def one_student(self, folder: Path, assignment: Assignment, scale: int) -> dict[str, float]:
        spec = f'format = 1\nname = "lab"\nreference = "solution"\nlimits.time = "{LIMIT}"\n{assignment.keys}\n'
        spec += f'[[criteria]]\nname = "All"\npoints = 100\n{assignment.criterion}\n'
        write_files(folder / "spec", {"whymark.toml": spec, **assignment.files})
        write_files(folder / "spec/solution", assignment.work("right", range(0)))
        times = {command: self.run(folder, command, "spec") for command in ("setup", "verify")}
        for slip in SLIPS:
            write_files(folder / slip, assignment.work(slip, range(FUNCTIONS * scale)))
            times[slip] = self.run(folder, "check", "spec", slip, "--no-cache")
        return times

    def whole_class(self, folder: Path, assignment: Assignment, scale: int) -> dict[str, float]:
        """One student in three is wrong, and no two hand in the same."""
        work, results = f"class-{scale}", f"results-{scale}"
        for number in range(STUDENTS * scale):
            first = 100 * scale + number
            write_files(folder / work / f"s{number}", assignment.work("right" if number % 3 else "wrong", range(first, first + FUNCTIONS)))
        times = {"grade": self.run(folder, "grade", "spec", work, "--out", results), "regrade": self.run(folder, "regrade", results)}
        with ExitStack() as running:
            started = time.perf_counter()
            Commenter(self.whymark, str(folder / results), running)
            return {**times, "mark": time.perf_counter() - started}

    def tell(self, patterns: list[str]) -> None:
        print(f"{'matrix: seconds, and at ten times':<34}" + "".join(f"{column:>14}" for column in COLUMNS))
        for (name, usual), (_, large) in zip(assignments(1), assignments(10), strict=True):
            if any(fnmatch(name, pattern) for pattern in patterns):
                folder = self.top / name
                small = self.one_student(folder / "1", usual, 1) | self.whole_class(folder / "1", usual, 1)
                tenfold = self.one_student(folder / "10", large, 10) | self.whole_class(folder / "1", usual, 10)
                print(f"{name:<34}" + "".join(f"{small[column]:8.2f}{tenfold[column]:6.2f}" for column in COLUMNS), flush=True)
