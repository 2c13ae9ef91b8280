"""The row for notebooks, beside otter and nbgrader."""

from __future__ import annotations

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from .bench import Rows, install_rivals
from .timing import (
    tell,
    timed,
)

NOTEBOOK_RIVALS = ["otter-grader>=6,<8", "nbgrader>=0.9,<1", "pandas"]
NOTEBOOKS = 30


class NotebookCourse:
    """Five questions on a pandas frame, each with a visible and a hidden test. One student in four is wrong."""

    QUESTIONS = range(1, 6)
    OPENING = "import pandas as pd\nsales = pd.DataFrame({'day': range(1000), 'sold': range(1000)})"

    def __init__(self, whymark: str, top: Path) -> None:
        self.whymark, self.top = whymark, top
        tools = Path(install_rivals(NOTEBOOK_RIVALS, "otter")).parent
        self.on_path = ["env", f"PATH={tools}{os.pathsep}{os.environ['PATH']}"]

    @staticmethod
    def cell(source: str, kind: str = "code", shown: str = "", **metadata: object) -> dict[str, Any]:
        result = {"output_type": "execute_result", "execution_count": 1, "metadata": {}, "data": {"text/plain": shown}}
        ran = {"execution_count": 1, "outputs": [result] if shown else []} if kind == "code" else {}
        return {"cell_type": kind, "source": source, "metadata": metadata, **ran}

    @staticmethod
    def save(path: Path, cells: list[dict[str, Any]]) -> None:
        kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}))

    @staticmethod
    def answer(question: int, student: int = 1) -> str:
        slip = int(student % 4 == 0 and question == 2)
        return f"def total{question}(days{student}):\n    return int(sales.sold[: days{student} + {slip}].sum()) * {question}"

    def otter(self) -> tuple[Path, Path, list[str]]:
        folder, raw = self.top / "otter", partial(self.cell, kind="raw")
        cells = [raw("# ASSIGNMENT CONFIG\ngenerate: true\nexport_cell: false"), self.cell(self.OPENING)]
        for n in self.QUESTIONS:
            cells += [raw(f"# BEGIN QUESTION\nname: q{n}"), raw("# BEGIN SOLUTION"), self.cell(self.answer(n)), raw("# END SOLUTION")]
            cells += [raw("# BEGIN TESTS"), self.cell(f"total{n}(3)", shown=str(3 * n))]
            cells += [self.cell(f"# HIDDEN\ntotal{n}(5)", shown=str(10 * n)), raw("# END TESTS"), raw("# END QUESTION")]
        self.save(folder / "lab.ipynb", cells)
        for student in range(NOTEBOOKS):
            work = [self.cell("import otter\ngrader = otter.Notebook()"), self.cell(self.OPENING)]
            work += [self.cell(code) for n in self.QUESTIONS for code in (self.answer(n, student), f"grader.check('q{n}')")]
            self.save(folder / f"class/student{student}/lab.ipynb", work)
        timed([*self.on_path, "otter", "assign", "--no-run-tests", "lab.ipynb", "dist"], folder)
        loop = 'for f in class/*/lab.ipynb; do otter run -a dist/autograder/*.zip "$f"; done'
        return folder, folder / "lab.ipynb", ["sh", "-ec", loop]

    def nbgrader(self) -> tuple[Path, Path, list[str]]:
        folder = self.top / "nbgrader"

        def cells(student: int) -> list[dict[str, Any]]:
            own = [self.cell(self.OPENING)]
            for n in self.QUESTIONS:
                test = f"assert total{n}(3) == {3 * n}\n### BEGIN HIDDEN TESTS\nassert total{n}(5) == {10 * n}\n### END HIDDEN TESTS"
                marks = {"schema_version": 3, "locked": False}
                own += [self.cell(self.answer(n, student), nbgrader={**marks, "grade_id": f"a{n}", "grade": False, "solution": True})]
                own += [self.cell(test, nbgrader={**marks, "grade_id": f"t{n}", "grade": True, "solution": False, "points": 1})]
            return own

        self.save(folder / "source/lab/lab.ipynb", cells(1))
        for student in range(NOTEBOOKS):
            self.save(folder / f"class/student{student}/lab/lab.ipynb", cells(student))
        timed([*self.on_path, "nbgrader", "generate_assignment", "lab"], folder)
        return folder, folder / "source/lab", ["nbgrader", "autograde", "lab", "--CourseDirectory.submitted_directory=class"]

    def run(self) -> None:
        for name, prepare in {"otter": self.otter, "nbgrader": self.nbgrader}.items():
            folder, source, command = prepare()
            for words in (["new", "spec", "--from", str(source)], ["setup", "spec"], ["verify", "spec"]):
                timed([self.whymark, *words], folder)
            theirs = timed([*self.on_path, *command], folder).seconds
            tell(f"{name}: its own run, {NOTEBOOKS} notebooks", theirs)
            for jobs in sorted({1, len(os.sched_getaffinity(0))}):
                grade = ["grade", "spec", "class", "--out", f"results{jobs}", "--no-cache", "--jobs", str(jobs)]
                ours = timed([self.whymark, *grade], folder).seconds
                tell(f"{name}: whymark with --jobs {jobs}", ours, f"{ours / theirs:.2f} of its own run")


ROWS: Rows = {"notebooks": lambda bench: NotebookCourse(bench.whymark, bench.top).run()}
