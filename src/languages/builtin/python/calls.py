"""Makes one call on a student's code, and writes what came of it as `languages/call_script.rs` says.

It runs as one file with `whymark_loader.py`, which saves an import for every call.
"""

import _ast
import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import ModuleType
    from typing import Any

    from whymark_loader import BUILT_IN, Loader  # noqa: TC004 - its text is put before this file's.

MAX_DEPTH = 100
MAX_CHARACTERS = 500_000
TOO_LARGE = f"a value of over {MAX_CHARACTERS} characters"
# Spelt in two parts, since a program that names this attribute is run in a copy of its folder.
FILE_ATTRIBUTE = "__file" + "__"


class Unsupported(Exception):
    """A value that has no literal."""


class Scope(dict):  # type: ignore[type-arg]
    """The names that a call sees, which are read from the student's modules and written to them.

    It also holds copies, since the body of a class reads a dictionary without asking its methods.
    """

    def __init__(self, variables: "dict[str, str]") -> None:
        """`variables` has the file of each that no definition gives."""
        self.variables, self.top = variables, sys.modules["_submission"].__path__[0]
        self.modules: dict[str, ModuleType] = {}
        # The namespace that each name lives in, and that of all others.
        self.homes: dict[str, dict[str, Any]] = {}
        self.main: dict[str, Any] = {}
        self.copies: dict[str, object] = {}
        # These are never written to a module.
        self.own: set[str] = set()
        self.loader = Loader(lambda path: path.startswith(self.top), lambda: False)
        self.loader.install()

    def bind(self, name: str, value: object, home: "dict[str, Any]") -> None:
        self.homes[name], self.copies[name] = home, value
        super().__setitem__(name, value)

    def __setitem__(self, name: str, value: object) -> None:
        home = self.homes.get(name, self.main)
        old = home.get(name, vars(builtins).get(name))
        # As `max = 3` or `time = 10` would, if the student's code calls `max` or imports `time`.
        takes_code_away = (callable(old) or type(old) is type(sys)) and not callable(value)
        if name in self.own or takes_code_away:
            home = {}
        home[name] = value
        self.bind(name, value, home)

    def __getitem__(self, name: str) -> object:
        # After a `global` statement, an assignment passes by `__setitem__`.
        if name in self and self.get(name) is not self.copies.get(name):
            self[name] = self.get(name)
        home = self.homes.get(name, self.main)
        return home[name] if name in home else super().__getitem__(name)

    def __missing__(self, name: str) -> object:
        if name not in self.variables or hasattr(builtins, name):
            raise KeyError(name)
        self.homes[name] = vars(self.load(self.variables[name]))
        return self.homes[name][name]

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


def nodes(tree: "Any") -> "Iterator[Any]":
    """As `ast.walk`, whose module is slow to load."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += node
        elif isinstance(node, _ast.AST):
            yield node
            waiting += vars(node).values()


def own_names(setup: str, call: str, students: "set[str]") -> "set[str]":
    """The names that a case keeps to itself, so that none changes the student's code by chance or mends it."""
    trees = [compile(text, "<string>", "exec", _ast.PyCF_ONLY_AST) for text in (setup, f"({call}\n)")]
    imported = {(node.asname or node.name).split(".")[0] for node in nodes(trees) if isinstance(node, _ast.alias)}
    calls = [node for node in nodes(trees) if isinstance(node, _ast.Call)]
    called = {getattr(node.func, "id", "") for node in calls}
    arguments = [[node.args, node.keywords] for node in calls if getattr(node.func, "id", "") not in BUILT_IN]
    passed = {node.id for node in nodes(arguments) if isinstance(node, _ast.Name)}
    return imported | (passed - called) | (called & (students | BUILT_IN))


def data_literal(value: "Any", inner: "Callable[[object], str]") -> "str | None":
    """For a value of NumPy or pandas. Neither is imported for this."""
    numpy: Any = sys.modules.get("numpy")
    pandas: Any = sys.modules.get("pandas")

    def has_type(module: object, *names: str) -> bool:
        return issubclass(type(value), tuple(getattr(module, name) for name in names if hasattr(module, name)))

    def cells(column: "Any") -> str:
        """pandas has four ways to write a missing value, and tells none apart."""
        is_missing = pandas.isna(column.to_flat_index() if isinstance(column, pandas.MultiIndex) else column)
        return inner([float("nan") if missing else cell for cell, missing in zip(column, is_missing)])

    if has_type(numpy, "datetime64"):
        return "nan" if numpy.isnat(value) else f"Timestamp({str(value)!r})"
    if has_type(numpy, "floating"):
        return inner(float(value))
    if has_type(numpy, "generic") and not has_type(numpy, "complexfloating", "timedelta64"):
        return inner(value.item())
    if has_type(numpy, "ndarray"):
        if value.size > MAX_CHARACTERS:
            raise Unsupported(TOO_LARGE)
        if not value.ndim:
            return inner(value[()])
        # `tolist` would give a time as a bare number.
        return f"array({inner(list(value) if value.dtype.kind in 'mM' else value.tolist())})"
    if has_type(pandas, "DataFrame", "Series", "Index") and value.size > MAX_CHARACTERS:
        raise Unsupported(TOO_LARGE)
    if has_type(pandas, "DataFrame"):
        columns = ", ".join(f"{inner(name)}: {cells(column)}" for name, column in value.items())
        return f"DataFrame({{{columns}}}, index={cells(value.index)})"
    if has_type(pandas, "Series"):
        return f"Series({cells(value)}, index={cells(value.index)})"
    if has_type(pandas, "Index") or has_type(sys.modules.get("pandas.api.extensions"), "ExtensionArray"):
        return f"array({cells(value)})"
    if hasattr(pandas, "NaT") and (value is pandas.NaT or value is pandas.NA):
        return "nan"
    written = [name for name in ("Timestamp", "Timedelta", "Period", "Interval") if has_type(pandas, name)]
    return f"{written[0]}({str(value)!r})" if written else None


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
    if id(value) in outer:
        raise Unsupported("a value that contains itself")
    if len(outer) == MAX_DEPTH:
        raise Unsupported(f"a value that is nested over {MAX_DEPTH} deep")

    def inner(item: object) -> str:
        budget[0] -= 2
        if budget[0] < 0:
            raise Unsupported(TOO_LARGE)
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
    data = data_literal(value, inner)
    if data is None:
        raise Unsupported(f"an object of the type {kind.__name__}")
    return data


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
            names.main = names.main or vars(module)
            if module.__name__ not in names:
                names.bind(module.__name__, module, {})
            for name, value in vars(module).items():
                # A variable such as `sum` gives way where the call wants the built-in function.
                is_shadowing = name in BUILT_IN and not callable(value) and f"{name}(" in setup + call
                if owners.get(name, path) == path:
                    names.bind(name, *((vars(builtins)[name], {}) if is_shadowing else (value, vars(module))))
        names.own = own_names(setup, call, set(names)) if setup else set()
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
            result.write(f"unsupported\n{TOO_LARGE}")
