"""A second try at importing a test file, in which a missing name costs only the tests that use it."""

import builtins
import difflib
import dis
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any, NoReturn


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
        module = self.real_import(name, scope, inner, wanted, level)
        if self.is_students((scope or {}).get("__file__") or ""):
            return module
        return self.with_stand_ins(module, wanted)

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
