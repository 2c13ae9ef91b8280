"""A second try at importing a test file, in which the student's faults cost only the tests that meet them."""

import __future__

import ast
import builtins
import difflib
import dis
import sys
import traceback
from collections.abc import Callable
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

MAX_MODULES = 8
# Without these the student's functions cannot work, so an error in one is not passed over.
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Missing:
    """Stands for a name that the student's module lacks. Any use of it is noted in `uses`."""

    def __init__(self, why: str, uses: list[str]) -> None:
        self._why, self._uses = why, uses

    def _fail(self, *arguments: object, **keywords: object) -> NoReturn:
        self._uses.append(self._why)
        raise AttributeError(self._why)

    def __getattr__(self, name: str) -> NoReturn:
        # A framework looks for its own marks on everything in a module.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        self._fail()

    __call__ = __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = __len__ = _fail
    __hash__ = object.__hash__


class LenientImports:
    """While it is entered, it mends the imports that the instructor's files make."""

    def __init__(self, is_students: Callable[[str], bool]) -> None:
        self.is_students = is_students
        self.real_import = builtins.__import__
        self.uses: list[str] = []

    def __enter__(self) -> None:
        vars(builtins)["__import__"] = self.mended_import

    def __exit__(self, *error: object) -> None:
        builtins.__import__ = self.real_import

    def mended_import(
        self, name: str, scope: Any = None, inner: Any = None, wanted: Any = (), level: int = 0
    ) -> ModuleType:
        if self.is_students((scope or {}).get("__file__") or ""):
            return self.real_import(name, scope, inner, wanted, level)
        for _ in range(MAX_MODULES):
            try:
                return self.with_stand_ins(self.real_import(name, scope, inner, wanted, level), wanted)
            except BaseException as error:
                frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
                tops = [f for f in frames if f.f_code.co_name == "<module>" and self.is_students(f.f_code.co_filename)]
                if not tops:
                    raise
                load_by_statements(tops[-1])
        return self.real_import(name, scope, inner, wanted, level)

    def with_stand_ins(self, module: ModuleType, wanted: Any) -> ModuleType:
        if not wanted or not self.is_students(getattr(module, "__file__", None) or ""):
            return module
        # A copy, since a test may ask whether the module itself has the name.
        copy = ModuleType(module.__name__)
        vars(copy).update(vars(module))
        for name in (name for name in wanted if name != "*" and not hasattr(module, name)):
            near = difflib.get_close_matches(name, [own for own in vars(module) if own not in wanted], 1)
            why = f"The test needs `{name}`, and {module.__name__} does not define it."
            vars(copy)[name] = Missing(why + "".join(f" Did you name it {own}?" for own in near), self.uses)
        return copy

    def take_missing(self, function: Any) -> "str | None":
        """Why the test that just ended cannot count: it used a stand-in, or its code names one."""
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        names = getattr(function, "__globals__", {})
        values = [names.get(name) for name in global_names(getattr(function, "__code__", None))]
        reasons = self.uses + [value._why for value in values if type(value) is Missing]
        self.uses.clear()
        return reasons[0] if reasons else None


def global_names(code: object) -> list[str]:
    if not isinstance(code, CodeType):
        return []
    own = [one.argval for one in dis.get_instructions(code) if one.opname == "LOAD_GLOBAL"]
    return own + [name for inner in code.co_consts for name in global_names(inner)]


def load_by_statements(failed: FrameType) -> None:
    """Runs a module again, passing over a prompt or a trial at its top level that fails."""
    name, path = failed.f_globals["__name__"], failed.f_code.co_filename
    module = sys.modules[name] = ModuleType(name)
    vars(module).update((key, value) for key, value in failed.f_globals.items() if key.startswith("__"))
    flags = failed.f_code.co_flags & __future__.annotations.compiler_flag
    with open(path, "rb") as file:
        statements = ast.parse(file.read(), path).body
    for statement in statements:
        try:
            exec(compile(ast.Module([statement], []), path, "exec", flags), vars(module))  # noqa: S102
        except BaseException:
            if isinstance(statement, DEFINITIONS):
                del sys.modules[name]
                raise
    package, _, own = name.rpartition(".")
    if package in sys.modules:
        setattr(sys.modules[package], own, module)
