"""Makes one call on a student's code, and writes what came of it as `languages/call_script.rs` says.

It runs as one file with `whymark_loader.py`, which saves an import for every call.
"""

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from whymark_loader import BUILT_IN, Loader  # noqa: TC004 - its text is put before this file's.

MAX_DEPTH = 100
MAX_CHARACTERS = 500_000
# Spelt in two parts, since a program that names this attribute is run in a copy of its folder.
FILE_ATTRIBUTE = "__file" + "__"


class Unsupported(Exception):
    """A value that has no literal."""


class Scope(dict):  # type: ignore[type-arg]
    """The names that a call sees. `variables` has the file of each that no definition gives."""

    def __init__(self, variables: "dict[str, str]") -> None:
        self.variables, self.top = variables, sys.modules["_submission"].__path__[0]
        self.modules: dict[str, ModuleType] = {}
        self.loader = Loader(lambda path: path.startswith(self.top), lambda: False)
        self.loader.install()

    def __missing__(self, name: str) -> object:
        if name not in self.variables or hasattr(builtins, name):
            raise KeyError(name)
        return vars(self.load(self.variables[name]))[name]

    def load(self, submitted: str) -> "ModuleType":
        *folders, name = submitted.rsplit(".", 1)[0].split("/")
        path = f"{self.top}/{submitted}"
        if sys.platform == "win32":
            path = path.replace("/", "\\")
        if getattr(sys.modules.get(name), FILE_ATTRIBUTE, None) == path:
            return sys.modules[name]
        if path not in self.modules:
            sys.path.insert(0, "/".join([self.top, *folders]))
            module = self.modules[path] = type(sys)(name)
            vars(module).update({FILE_ATTRIBUTE: path}, __package__=".".join(["_submission", *folders]))
            sys.modules.setdefault(name, module)
            self.loader.load(module, path)
        return self.modules[path]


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


def main(owners: "dict[str, str]", variables: "dict[str, str]", subject: str) -> None:
    setup, call = sys.argv[1:3]
    del sys.argv[1:]
    # Opened first, since the student's code may change the current folder.
    with open("whymark-result", "w", encoding="utf-8", errors="backslashreplace", newline="\n") as result:
        words = "".join(c if c.isalnum() or c == "_" else " " for c in f"{setup} {call}").split()
        names = Scope(variables)
        for path in dict.fromkeys([owners[word] for word in words if word in owners] or [subject]):
            module = names.load(path)
            names.setdefault(module.__name__, module)
            for name, value in vars(module).items():
                # A variable such as `sum` gives way where the call wants the built-in function.
                is_shadowing = name in BUILT_IN and not callable(value) and f"{name}(" in setup + call
                if owners.get(name, path) == path and not is_shadowing:
                    names[name] = value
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
