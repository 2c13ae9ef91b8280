"""Runs otter's tests, OK's and doctests for the grader."""

import ast
import doctest
import importlib
import inspect
import json
import os
import random
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import whymark_examples
import whymark_notebook  # type: ignore[import-not-found]
from whymark_questions import Definition, install_otter, read_definitions
from whymark_steps import Case, Steps

CONFIG_FILE = "otter_config.json"


def checked_in(cell: Any) -> "set[str]":
    """The questions that a cell names in its metadata, or in calls such as `grader.check("q1")`."""
    names = set(map(str, cell.settings.get("checks", ())))
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.Module(whymark_notebook.parse(cell), [])):
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("check", "grade"):
                names.update(str(one.value) for one in node.args[:1] if isinstance(one, ast.Constant))
    return names


class Questions:
    def __init__(self, steps: Steps, framework: str) -> None:
        self.steps, self.framework = steps, framework
        # The tests that have not run, by their question.
        self.waiting: dict[str, list[Definition]] = {}
        self.errors: dict[str, BaseException] = {}
        self.names: dict[str, Any] = {}
        self.checked_later: set[str] = set()
        self.config: dict[str, Any] = {}

    def read(self) -> None:
        suite = self.steps.suite
        install_otter(self.check)
        sys.path.append(suite.top)
        for path in suite.files:
            try:
                names = {"__name__": "tests", **self.steps.notes()}
                for one in read_definitions(os.path.abspath(path), self.framework, names, suite.ids is None):
                    self.waiting.setdefault(one["question"], []).append({**one, "path": path})
            except Exception as error:  # noqa: BLE001 - it is told as the author's error.
                self.errors[path] = error
        sys.path.remove(suite.top)
        for path in (path for path in suite.settings if os.path.basename(path) == CONFIG_FILE):
            with open(path, "rb") as file:
                self.config = json.load(file)

    def run_notebook(self, script: str) -> None:
        """As under otter, a question sees the state at the last cell that checks it, or else at the end."""
        if not self.steps.has_work(script, ""):
            self.steps.suite.finish()
        kernel = self.steps.start_kernel(script)
        cells = [cell for cell in self.steps.read_cells(script) if not cell.settings.get("ignored")]
        self.names, checks = kernel.names, [checked_in(cell) for cell in cells]
        for at, cell in enumerate(cells):
            self.checked_later = set().union(*checks[at + 1 :])
            self.set_seed()
            self.steps.run_cell(kernel, cell)
            for question in cell.settings.get("checks", ()):
                self.check(question)

    def set_seed(self) -> None:
        seed, variable = self.config.get("seed"), self.config.get("seed_variable")
        if seed is not None and variable:
            self.names[variable] = seed
        elif seed is not None:
            random.seed(seed)
            with suppress(ImportError):
                importlib.import_module("numpy.random").seed(seed)

    def check(self, question: str, global_env: object = None) -> None:
        if question in self.waiting and question not in self.checked_later:
            step = self.steps.step
            # The cell's own limit waits.
            with whymark_notebook.time_limit(0):
                self.run_question(question)
                self.steps.open_step(step)

    def import_modules(self) -> None:
        """Here they are loaded for what they define. A test that needs one that fails meets its error again."""
        suite = self.steps.suite
        for subject in suite.subjects:
            if subject not in suite.fatal_steps:
                self.steps.open_step(subject)
                suite.is_collecting = True
                with suppress(BaseException):
                    importlib.import_module(os.path.splitext(os.path.basename(subject))[0])
                suite.is_collecting = False

    def run_question(self, question: str) -> None:
        has_passed = True
        for one in self.waiting.pop(question):
            test_id, function = f"{one['path']}::{one['id']}", getattr(one.get("function"), "__name__", "")
            definition = "" if function else json.dumps(one)
            case = Case(test_id, one["name"], one["code"], one["weight"], bool(one["hidden"]), "", function, definition)
            # Only a notebook's tests build on each other.
            if self.names or self.steps.suite.wants(test_id):
                has_passed &= self.steps.run_test(case, lambda: self.run(one, has_passed))  # noqa: B023

    def run(self, one: Definition, have_others_passed: bool) -> None:
        if one.get("failure_message"):
            self.steps.send("advice", one["failure_message"])
        if one["kind"] == "doctest":
            names = self.names or (vars(importlib.import_module(one["module"])) if one["module"] else {})
            whymark_examples.run_doctest(self.steps, one["code"], names)
        elif one["kind"] == "ok":
            whymark_examples.run_ok(self.steps, one, self.names)
        elif one["kind"] == "function":
            wanted = inspect.signature(one["function"]).parameters
            one["function"](**{name: self.names if name == "env" else self.names.get(name) for name in wanted})
        elif one["kind"] == "skipped":
            self.steps.send("skipped")
        elif not have_others_passed:
            self.steps.fail("This question gives its points only when all its tests pass.")


def main() -> None:
    framework, steps = sys.argv[2], Steps()
    suite, questions = steps.suite, Questions(steps, framework)
    questions.read()
    steps.begin([Questions, whymark_examples, doctest.DocTestRunner, doctest.OutputChecker, *whymark_examples.CLASSES])
    for path, error in questions.errors.items():
        suite.open_scope(path + "::")
        suite.report(error)
        suite.close()
    tests = [one for own in questions.waiting.values() for one in own]
    work = Path(suite.subjects[0])
    is_notebook = work.is_file() and whymark_notebook.is_script(work.read_bytes())
    # Docstrings have a module, and OK's suites import one.
    own = [one for one in tests if "module" not in one]
    if any(one["kind"] == "doctest" or framework != "ok" or is_notebook for one in own):
        questions.run_notebook(suite.subjects[0])
    else:
        questions.import_modules()
    for question in list(questions.waiting):
        questions.run_question(question)
    suite.finish()


if __name__ == "__main__":
    main()
