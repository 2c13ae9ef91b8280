"""What the harnesses share whose tests run in the student's own namespace: otter's, nbgrader's and doctests."""

import ast
import os
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TextIO

import whymark_notebook  # type: ignore[import-not-found]
from whymark_notebook import Cell, Kernel, time_limit
from whymark_suite import NOTE_OPERAND, Suite, frames_of
from whymark_values import describe

NOTE_SIDES = "__whymark_sides__"
# Added to the limit of a cell, which may import much.
IMPORT_SECONDS = 3
BINDING = re.compile(r"^\s*(?:async +)?(?:def|class) +(\w+)|^([\w, ()\[\]]+)(?::.*)?=|\bimport +(.+)", re.MULTILINE)


class Case(NamedTuple):
    """One test, as `Reader::test` in `protocol.rs` reads it."""

    id: str
    name: str
    code: str
    weight: object = ""
    is_hidden: bool = False
    title: str = ""
    # The name of the function that it is written as.
    function: str = ""
    # From which the grader writes a file that has only the visible tests.
    definition: str = ""


class Stream:
    """Standard output or error. What cells print goes nowhere, so that it cannot pass a limit."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.is_muted, self.first = stream, False, ""

    def write(self, text: str) -> int:
        self.first = self.first or text
        return len(text) if self.is_muted else self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class NoteOperands(ast.NodeTransformer):
    """Lets the harness see what a test compares."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if any(isinstance(one, (ast.Eq, ast.NotEq, ast.In, ast.NotIn)) for one in node.ops):
            node.left, *node.comparators = (self.call(NOTE_OPERAND, one) for one in [node.left, *node.comparators])
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.test = self.with_sides(self.visit(node.test))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        node.value = self.with_sides(self.visit(node.value))
        return node

    def with_sides(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Compare) and [type(one) for one in node.ops] == [ast.Eq]:
            return self.call(NOTE_SIDES, node.left, node.comparators[0])
        return node

    @staticmethod
    def call(name: str, *arguments: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
        return ast.fix_missing_locations(ast.copy_location(call, arguments[0]))


def words_in(text: str) -> "set[str]":
    return set(re.findall(r"\w+", text))


class Steps:
    """Runs cells and tests in their order. A test that is not asked for is still run, for what it changes."""

    def __init__(self) -> None:
        self.suite = Suite()
        self.send = self.suite.channel.send
        self.waiting = None if self.suite.ids is None else set(self.suite.ids)
        self.streams = Stream(sys.stdout), Stream(sys.stderr)
        # For each cell that failed: the names that it would have bound, and the words of its error.
        self.failed: dict[str, tuple[set[str], set[str]]] = {}
        self.errors: dict[str, Exception] = {}
        self.step = self.error_text = ""
        # What the last comparison had on its two sides, if they differed.
        self.sides: tuple[object, object] | None = None

    def begin(self, framework: "Iterable[object]") -> None:
        """The caller has read the tests by now, so their files can go."""
        suite = self.suite
        for path in map(os.path.abspath, suite.files):
            os.remove(path)
            suite.guard.files[path] = None
        suite.begin([Steps, Suite, Kernel, *framework])

    def has_work(self, script: str, prefix: str) -> bool:
        """If not, the tests whose ids begin with `prefix` fail."""
        if os.path.isfile(os.path.join(self.suite.top, script)):
            return True
        self.suite.open_scope(prefix)
        self.send("unfit", f"The tests need the notebook {script.removesuffix('.py')}, which was not handed in.")
        self.suite.close()
        return False

    def start_kernel(self, script: str) -> Any:
        path, module = os.path.join(self.suite.top, script), type(sys)("__main__")
        sys.modules["__main__"], self.failed = module, {}
        sys.stdout, sys.stderr = self.streams
        os.chdir(os.path.dirname(path))
        kernel = Kernel(vars(module), os.path.normpath(path))
        kernel.seconds += IMPORT_SECONDS
        return kernel

    def open_step(self, step: str) -> None:
        self.step, self.suite.has_failed = step, False
        self.mute(True)
        self.suite.channel.end_turn("step", step)

    def mute(self, is_muted: bool) -> None:
        for stream in self.streams:
            stream.is_muted, stream.first = is_muted, ""

    def run_cell(self, kernel: Any, cell: Cell) -> None:
        source, message = "\n".join(cell.lines), ""
        step = f"{os.path.relpath(cell.path, self.suite.top)}:{cell.first_line}"
        if not source.strip():
            return
        if step not in self.suite.fatal_steps:
            self.open_step(step)
            try:
                kernel.run(cell)
                return
            except BaseException as error:  # noqa: BLE001 - the student's code can raise anything.
                message = describe(error, as_text=True)
                if isinstance(error, Exception) and not isinstance(error, (AssertionError, MemoryError)):
                    self.errors[step] = error
                self.suite.channel.send_trace("threw", type(error).__name__, message, frames_of(error.__traceback__))
        self.failed[step] = words_in(" ".join(map("".join, BINDING.findall(source)))), words_in(message)

    def run_test(self, case: Case, test: "Callable[[], None]") -> bool:
        """Says whether it passed. `test` fails by raising, or by `fail`."""
        suite, path = self.suite, case.id.split("::")[0]
        if case.id in suite.fatal_steps:
            return False
        if suite.wants(case.id):
            self.mute(False)
            suite.open_case(case, path)
        else:
            self.open_step(case.id)
        self.sides, self.error_text = None, ""

        def attempt() -> None:
            try:
                with time_limit(Kernel.seconds):
                    test()
            except BaseException as error:  # noqa: BLE001 - the student's code can raise anything.
                self.report(error)

        # With a frame of the tests' file above any of the student's, the test may use that file's helpers.
        eval(compile("attempt()", os.path.normpath(os.path.join(suite.top, path)), "eval"))
        has_passed = not suite.has_failed
        if has_passed:
            self.send("passed")
        else:
            self.send("after", *self.needed_cells(case.code + " " + self.error_text))
        suite.close(test)
        if self.waiting is not None:
            self.waiting.discard(case.id)
            if not self.waiting:
                suite.finish()
        return has_passed

    def report(self, error: BaseException) -> None:
        self.error_text = describe(error, as_text=True)
        # A name is missing because its cell failed, so that is the error to mend.
        causes = self.needed_cells(self.error_text) if type(error) is NameError else []
        self.suite.report(self.errors.get(causes[0], error) if causes else error, self.sides)

    def fail(self, message: str, values: "tuple[str, str] | None" = None) -> None:
        """`values` are the expected and the actual one. Without them, `message` is all that is said."""
        if not self.suite.has_failed:
            self.suite.has_failed = True
            self.send("asserted", "", message)
            self.send(*(("values", *values) if values else ("worded",)))

    def needed_cells(self, text: str) -> "list[str]":
        """The failed cells that would have bound a name in the text, or one that such a cell lacked."""
        words, needed = words_in(text), []
        for step, (names, lacking) in reversed(self.failed.items()):
            if names & words:
                needed.append(step)
                words |= lacking
        return needed[::-1]

    def notes(self) -> "dict[str, object]":
        """The names that code needs once `NoteOperands` has been through it."""

        def compare(left: Any, right: Any) -> object:
            equal = left == right
            self.sides = (left, right) if type(equal).__name__ in ("bool", "bool_") and not equal else None
            return equal

        return {NOTE_OPERAND: self.suite.compared.note, NOTE_SIDES: compare}

    def read_cells(self, path: str) -> "list[Any]":
        return list(whymark_notebook.read_cells(os.path.normpath(os.path.join(self.suite.top, path))))
