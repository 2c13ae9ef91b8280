"""Makes one call on a student's code, and writes what came of it as `languages/call_script.rs` says."""

import _ast
import builtins
import io
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType, ModuleType
    from typing import Any, NoReturn

MAX_DEPTH = 100
MAX_CHARACTERS = 500_000
# Without these the student's functions cannot work, so an error in one is not passed over.
DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef, _ast.Import, _ast.ImportFrom)


class Unsupported(Exception):
    """A value that has no literal."""


class Prompted(BaseException):
    """The top level of a file asked for input."""


class NoInput(io.TextIOBase):
    def read(self, size: "int | None" = -1) -> "NoReturn":
        # A loop that catches every exception would ask for ever, so its handler is left too.
        def leave(frame: "FrameType", event: str, argument: object) -> "Any":
            if event == "line":
                raise Prompted
            return leave

        sys._getframe(1).f_trace = leave
        sys.settrace(lambda frame, event, argument: None)
        raise Prompted

    readline = read


def called_names(tree: "Any") -> "set[str]":
    import ast  # Slow to load, and seldom needed.

    calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}


def undo_shadowing(names: "dict[str, object]", defined: "dict[str, object]", tree: "Any") -> None:
    """A trial such as `area = area(2)` or `sum = 0` must not take a function away."""
    names.update((name, function) for name, function in defined.items() if not callable(names.get(name)))
    values = {name for name, value in names.items() if name[0] != "_" and not callable(value)}
    if values & vars(builtins).keys():
        for name in values & vars(builtins).keys() & called_names(tree):
            del names[name]


def load(path: str) -> "ModuleType":
    """Runs a file a statement at a time, so that a trial at its top level costs nothing."""
    path = sys.modules["_submission"].__path__[0] + "/" + path
    folder, name = path.rsplit(".", 1)[0].rsplit("/", 1)
    if sys.platform == "win32":
        path = path.replace("/", "\\")
    sys.path.insert(0, folder)
    module = type(sys)(name)
    # Spelt in two parts, since a program that names this attribute is run in a copy of its folder.
    vars(module)["__file" + "__"] = path
    sys.modules.setdefault(name, module)
    with open(path, "rb") as file:
        tree: Any = compile(file.read(), path, "exec", _ast.PyCF_ONLY_AST)
    streams, flags = (sys.stdin, sys.stdout), 0
    sys.stdin, sys.stdout = NoInput(), io.TextIOWrapper(io.BytesIO(), "utf-8")
    defined: dict[str, object] = {}
    for statement in tree.body:
        code: CodeType = compile(_ast.Module([statement], []), path, "exec", flags)
        if isinstance(statement, _ast.ImportFrom) and statement.module == "__future__":
            flags |= code.co_flags & ~0xFFFF
        try:
            exec(code, vars(module))  # noqa: S102
        except BaseException:
            sys.settrace(None)
            if isinstance(statement, DEFINITIONS):
                raise
        if isinstance(statement, (_ast.FunctionDef, _ast.ClassDef)):
            defined[statement.name] = vars(module)[statement.name]
    undo_shadowing(vars(module), defined, tree)
    sys.stdin, sys.stdout = streams
    return module


def literal(value: "Any", outer: "list[int]", budget: "list[int]") -> str:
    """Goes by the built-in types' own methods, so that no method of the student's is asked."""
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    for scalar in (int, float, str):
        if issubclass(kind, scalar):
            text = scalar.__repr__(value)
            budget[0] -= len(text)
            return text
    if kind.__module__ == "numpy" and not getattr(value, "shape", ()):
        return literal(value.item(), outer, budget)
    if id(value) in outer:
        raise Unsupported("a value that contains itself")
    if len(outer) == MAX_DEPTH:
        raise Unsupported(f"a value that is nested over {MAX_DEPTH} deep")

    def inner(item: object) -> str:
        budget[0] -= 2
        if budget[0] < 0:
            raise Unsupported(f"a value of over {MAX_CHARACTERS} characters")
        return literal(item, [*outer, id(value)], budget)

    if issubclass(kind, dict):
        return "{" + ", ".join(f"{inner(k)}: {inner(v)}" for k, v in dict.items(value)) + "}"
    if issubclass(kind, list):
        return "[" + ", ".join(map(inner, list.__iter__(value))) + "]"
    if issubclass(kind, tuple):
        items = list(map(inner, tuple.__iter__(value)))
        return "(" + ", ".join(items) + (",)" if len(items) == 1 else ")")
    if issubclass(kind, (set, frozenset)):
        base: Any = set if issubclass(kind, set) else frozenset
        items = sorted(map(inner, base.__iter__(value)))
        return "{" + ", ".join(items) + "}" if items else "set()"
    raise Unsupported(f"an object of the type {kind.__name__}")


def describe_error(error: "Any") -> str:
    """A missing function must not pass for one that raises."""
    kinds = type(error).__mro__
    if error.__traceback__.tb_next is None or error.__traceback__.tb_next.tb_next is None:
        if kinds[0] is NameError or (kinds[0] is TypeError and " argument" in str(error)):
            return f"unfit\n{error}"
        if kinds[0] is AttributeError:
            kinds = kinds[:1]
    return "raised\n" + " ".join(kind.__name__ for kind in kinds)


def main(owners: "dict[str, str]", subject: str) -> None:
    setup, call = sys.argv[1:3]
    del sys.argv[1:]
    # Opened first, since the student's code may change the current folder.
    with open("whymark-result", "w", encoding="utf-8", errors="backslashreplace", newline="\n") as result:
        words = "".join(c if c.isalnum() or c == "_" else " " for c in f"{setup} {call}").split()
        names: dict[str, object] = {}
        for path in dict.fromkeys([owners[word] for word in words if word in owners] or [subject]):
            module = load(path)
            names.setdefault(module.__name__, module)
            own = vars(module).items()
            names.update((name, value) for name, value in own if owners.get(name, path) == path)
        exec(setup, names)  # noqa: S102
        try:
            value = eval(f"({call}\n)", names)
        except Exception as error:
            result.write(describe_error(error))
            raise
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(MAX_CHARACTERS)
        try:
            text = literal(value, [], [MAX_CHARACTERS])
            if len(text) > MAX_CHARACTERS:
                raise ValueError
            result.write("returned\n" + text)
        except Unsupported as why:
            result.write(f"unsupported\n{why}")
        except ValueError:
            result.write(f"unsupported\na value of over {MAX_CHARACTERS} characters")
