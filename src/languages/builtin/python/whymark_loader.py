"""Loads a student's module for a call or a test, so that a trial at its top level costs nothing."""

import _ast
import builtins
import io
import sys
from _frozen_importlib_external import PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, ModuleType
    from typing import Any

# Without these the student's functions cannot work, so an error in one is not passed over.
DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef, _ast.Import, _ast.ImportFrom)
# A statement that asks for input more often than this is taken to be in a loop.
MAX_PROMPTS = 3
BUILT_IN = {name for name in vars(builtins) if name[0] != "_"}


class Prompted(BaseException):
    """Ends a statement that keeps asking for input."""


class Input(io.TextIOBase):
    """Is at its end while a module loads. Afterwards, it serves a module that kept hold of it."""

    def __init__(self, stream: "Any", loader: "Loader", empty: "str | bytes" = "") -> None:
        self.stream, self.loader, self.empty = stream, loader, empty

    def __getattr__(self, name: str) -> "Any":
        return Input(self.stream.buffer, self.loader, b"") if name == "buffer" else getattr(self.stream, name)

    def read(self, size: "Any" = -1, method: str = "read") -> "Any":
        if not self.loader.depth:
            return getattr(self.stream, method)(size)
        self.loader.prompts += 1
        if self.loader.prompts <= MAX_PROMPTS:
            return self.empty

        # A loop that catches every exception would ask for ever, so its handler is left too.
        def leave(frame: "FrameType", event: str, argument: object) -> "Any":
            if event == "line":
                raise Prompted
            return leave

        frame: Any = sys._getframe(1 if method == "read" else 2)
        while frame and frame.f_globals is not globals():
            frame.f_trace, frame = leave, frame.f_back
        sys.settrace(lambda *event: None)
        # Raising from a tracer turns tracing off, so each return turns it on for the caller's handler.
        sys.setprofile(lambda *event: sys.settrace(lambda *event: None))
        raise Prompted

    def readline(self, size: "Any" = -1) -> "Any":
        return self.read(size, "readline")


class Loader:
    """Once installed, it loads each module of the student's that is imported while `is_on()`."""

    def __init__(self, is_students: "Callable[[str], bool]", is_on: "Callable[[], bool]") -> None:
        self.is_students, self.is_on = is_students, is_on
        self.depth = self.prompts = 0
        self.streams: Any = sys.stdin, sys.stdout
        # A wrapper that a module made of a stream would close that when it is collected.
        self.kept: list[object] = []

    def install(self) -> None:
        finders: Any = sys.meta_path
        finders.insert(finders.index(PathFinder), self)

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if not (self.depth or self.is_on()):
            return None
        spec: Any = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and self.is_students(spec.origin):
            vars(spec.loader)["exec_module"] = lambda module: self.load(module, spec.origin)
        return spec

    def load(self, module: "ModuleType", path: str) -> None:
        """It gets no input and prints nothing, unless a test has put streams of its own in place."""
        stdin, stdout = before = sys.stdin, sys.stdout
        if stdin is self.streams[0]:
            sys.stdin = Input(stdin, self)
        output = vars(stdout.buffer) if stdout is self.streams[1] and not self.depth else {}
        stdout.flush()
        output["write"] = lambda data: len(data) if self.depth else self.streams[1].buffer.write(data)
        self.depth += 1
        try:
            self.run_statements(vars(module), path)
        finally:
            self.kept += sys.stdin, sys.stdout
            for stream in (sys.stdout, stdout):
                if isinstance(stream, io.TextIOWrapper) and not stream.closed:
                    stream.flush()
            self.depth -= 1
            del output["write"]
            sys.stdin, sys.stdout = before

    def run_statements(self, names: "dict[str, Any]", path: str) -> None:
        with open(path, "rb") as file:
            source = file.read()
        notebooks = sys.modules.get("whymark_notebook")
        if notebooks and notebooks.is_script(source):
            return self.run_cells(notebooks, names, path)
        tree: Any = compile(source, path, "exec", _ast.PyCF_ONLY_AST)
        flags, tracer, defined = 0, sys.gettrace(), {}
        for statement in tree.body:
            # Compiled alone, any string would become the module's documentation.
            is_constant = isinstance(statement, _ast.Expr) and isinstance(statement.value, _ast.Constant)
            if is_constant and statement is not tree.body[0]:
                continue
            code = compile(_ast.Module([statement], []), path, "exec", flags)
            if isinstance(statement, _ast.ImportFrom) and statement.module == "__future__":
                flags |= code.co_flags & ~0xFFFF
            self.prompts = 0
            try:
                exec(code, names)  # noqa: S102
            except BaseException:
                if isinstance(statement, DEFINITIONS):
                    raise
            finally:
                if self.prompts > MAX_PROMPTS:
                    sys.setprofile(None)
                    sys.settrace(tracer)
            if isinstance(statement, (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)):
                defined[statement.name] = names[statement.name]
        if any(not callable(names.get(name)) for name in defined.keys() | names.keys() & BUILT_IN):
            undo_shadowing(names, defined, tree)

    def run_cells(self, notebooks: "Any", names: "dict[str, Any]", path: str) -> None:
        """A statement that asks for input is passed over, since in Jupyter somebody would answer."""
        kernel, tracer = notebooks.Kernel(names, path), sys.gettrace()
        tree: Any = _ast.Module([], [])
        defined: dict[str, Any] = {}

        def execute(statement: "Any") -> object:
            self.prompts = 0
            tree.body.append(statement)
            try:
                value = kernel.execute(statement)
            except BaseException:
                if not self.prompts:
                    raise
                return None
            finally:
                if self.prompts > MAX_PROMPTS:
                    sys.setprofile(None)
                    sys.settrace(tracer)
            if isinstance(statement, (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)):
                defined[statement.name] = names[statement.name]
            return value

        kernel.run_all(execute=execute)
        undo_shadowing(names, {name: value for name, value in defined.items() if name in names}, tree)
        notebooks.limit_rest()


def undo_shadowing(names: "dict[str, Any]", defined: "dict[str, Any]", tree: "Any") -> None:
    """A trial such as `area = area(2)` or `sum = 0` must not take a function away."""
    import ast  # Slow to load, and seldom needed.

    functions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
    nodes = [node for outer in ast.walk(tree) if isinstance(outer, functions) for node in ast.walk(outer)]
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    called = {getattr(node.func, "id", "") for node in nodes if isinstance(node, ast.Call)}
    for name, function in defined.items():
        is_only_instance = type(names.get(name)) is function and name in used - called
        if not callable(names.get(name)) and not is_only_instance:
            names[name] = function
    hidden = {name: names.pop(name) for name in names.keys() & BUILT_IN & called if not callable(names[name])}

    def look_up(name: str) -> object:
        if name not in hidden:
            raise AttributeError(f"module {names['__name__']!r} has no attribute {name!r}")
        return hidden[name]

    # The module's functions get the built-in one, and whoever asks the module still gets the value.
    if hidden:
        names.setdefault("__getattr__", look_up)
