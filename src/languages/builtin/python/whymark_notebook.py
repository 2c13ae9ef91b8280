"""Runs a notebook's script cell by cell, as Jupyter would. `syntax/notebook/layout.rs` has its form."""

import _signal  # type: ignore[import-not-found]
import ast
import builtins
import json
import os
import re
import sys
import warnings
from _frozen_importlib_external import SourceFileLoader
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

import whymark_ipython

HEADER = b"# whymark: the cells of "
MARKER = re.compile(r"# %% \[(\d+)\] (\w+) (.*)")
# A cell that catches the interruption gets another after this many seconds.
REPEAT_SECONDS = 0.1
TAKES_AWAIT = 0x2000
IS_COROUTINE = 0x80

# Each is told of the cells that fail in `run_all`.
listeners: "list[Callable[[BaseException], None]]" = []


class CellTimeout(KeyboardInterrupt):
    """As when Jupyter's kernel is interrupted."""


class Cell(NamedTuple):
    path: str
    number: int
    settings: "dict[str, Any]"
    # In the script.
    first_line: int
    # Empty unless it is code.
    lines: "list[str]"


def is_script(source: bytes) -> bool:
    return source.startswith(HEADER)


def read_cells(path: str) -> "list[Cell]":
    """Any other file is one cell."""
    with open(path, "rb") as file:
        source = file.read()
    lines = source.decode("utf-8-sig", "replace").split("\n")
    if not is_script(source):
        return [Cell(path, 1, {}, 1, lines)]
    cells: list[Cell] = []
    is_code = False
    for number, line in enumerate(lines, 1):
        if marker := MARKER.match(line):
            cells.append(Cell(path, int(marker[1]), json.loads(marker[3]), number + 1, []))
            is_code = marker[2] == "code"
        elif is_code:
            cells[-1].lines.append(line)
    return cells


def interrupt(*arguments: object) -> NoReturn:
    raise CellTimeout


def set_timer(seconds: float, repeat: float = REPEAT_SECONDS) -> float:
    """Returns what was left of the earlier one. Windows has no such timer, and leaves it to the sandbox."""
    if sys.platform == "win32":
        return 0
    _signal.signal(_signal.SIGPROF, interrupt)
    return float(_signal.setitimer(_signal.ITIMER_PROF, seconds, repeat)[0])


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In processor time. An outer limit waits meanwhile."""
    outer = set_timer(seconds)
    try:
        yield
    finally:
        set_timer(outer)


def raise_in_place(error: SyntaxError, path: str) -> NoReturn:
    """Raises it from its own line, so that it has a frame as other errors do."""
    place = compile("\n" * ((error.lineno or 1) - 1) + "raise error", path, "exec")
    exec(place, {"error": type(error)(error.msg)})  # noqa: S102
    raise error


def parse(cell: Cell) -> "list[ast.stmt]":
    source = "\n" * (cell.first_line - 1) + "\n".join(whymark_ipython.as_python(cell.lines))
    try:
        tree = ast.parse(source.rstrip() + "\n", cell.path)
        # Some errors are found only now, and Jupyter runs nothing of such a cell.
        compile(tree, cell.path, "exec", TAKES_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        raise_in_place(error, cell.path)
    whymark_ipython.redirect_imports(tree)
    return tree.body


class Kernel:
    """One notebook's namespace."""

    seconds = float(sys._xoptions.get("whymark_cell_seconds", 0))

    def __init__(self, names: "dict[str, Any]", path: str) -> None:
        self.names, self.path, self.flags = names, path, TAKES_AWAIT
        self.shell = whymark_ipython.Shell(names)
        vars(builtins).update(display=whymark_ipython.display, get_ipython=whymark_ipython.get_ipython)
        whymark_ipython.shell = self.shell
        os.environ["MPLBACKEND"] = "Agg"
        warnings.filterwarnings("ignore", ".*non-(interactive|GUI)", UserWarning)

    def execute(self, statement: ast.stmt) -> object:
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), self.path, "eval", self.flags, dont_inherit=True)
        else:
            code = compile(ast.Module([statement], []), self.path, "exec", self.flags, dont_inherit=True)
        self.flags |= code.co_flags & ~0xFFFF
        value = eval(code, self.names)
        whymark_ipython.fit_plots()
        return __import__("asyncio").run(value) if code.co_flags & IS_COROUTINE else value

    def run(self, cell: Cell, statements: "list[ast.stmt] | None" = None, execute: Any = None, seconds: float = 0) -> object:
        """Returns the cell's value. `execute` runs each statement in place of the kernel."""
        own_path, self.path, value = self.path, cell.path, None
        try:
            with time_limit(seconds or self.seconds), self.shell.cell_magic(cell.lines):
                for statement in parse(cell) if statements is None else statements:
                    value = (execute or self.execute)(statement)
        finally:
            self.path = own_path
            whymark_ipython.close_plots()
        if value is not None:
            self.names["_"] = value
        return value

    def run_all(self, passes: Any = (), execute: Any = None) -> None:
        """An exception of the type `passes` ends the notebook, and any other only its cell."""
        for cell in read_cells(self.path):
            try:
                self.run(cell, execute=execute)
            except passes:
                raise
            except BaseException as error:  # noqa: BLE001 - the student's code can raise anything.
                for listener in listeners:
                    listener(error)


def limit_rest() -> None:
    """A call has the time limit once, though its process has it several times, for the cells."""
    if "whymark_cell_seconds" in sys._xoptions:
        set_timer(Kernel.seconds)


def install(top: str, report: "Callable[[BaseException], None]") -> None:
    """From now on, importing the script of a notebook beneath `top` runs its cells."""
    listeners.append(report)
    exec_module = SourceFileLoader.exec_module

    def run_cells(loader: Any, module: ModuleType) -> None:
        if os.path.normpath(loader.path).startswith(os.path.normpath(top)) and is_script(loader.get_data(loader.path)):
            Kernel(vars(module), loader.path).run_all()
        else:
            exec_module(loader, module)

    SourceFileLoader.exec_module = run_cells  # type: ignore[method-assign, assignment]
