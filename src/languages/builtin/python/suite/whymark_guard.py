"""Noticing that the student's code has tampered with the tests or their framework."""

import operator
import os
import unittest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

FUNCTION = type(lambda: None)
# Once the guard watches this many functions, a further test's is checked only when that test runs.
MAX_ALWAYS_CHECKED = 1000


class Guard:
    """Notices when a function of the framework or of the tests, or a file of theirs, is replaced."""

    def __init__(self, files: "list[str]") -> None:
        self.files = {path: self.stamp(path) for path in files}
        self.owners: list[str] = []
        self.tables: list[Mapping[str, Any]] = []
        self.names: list[str] = []
        self.values: list[object] = []
        self.further_tests: dict[str, list[tuple[str, Mapping[str, Any], str, object]]] = {}
        self.functions: set[object] = set()
        self.watched: set[int] = set()

    @staticmethod
    def stamp(path: str) -> object:
        try:
            status = os.stat(path)
        except OSError:
            return None
        return status.st_ino, status.st_ctime_ns, status.st_mtime_ns, status.st_size

    def watch(self, owner: "Any", prefixes: "tuple[str, ...]" = ("",)) -> None:
        if id(owner) in self.watched:
            return
        self.watched.add(id(owner))
        table = vars(owner)
        for name, value in list(table.items()):
            if not (callable(value) and name.startswith(prefixes)):
                continue
            if name.startswith("test") and len(self.names) >= MAX_ALWAYS_CHECKED:
                self.further_tests.setdefault(name, []).append((owner.__name__, table, name, value))
            else:
                self.owners.append(owner.__name__)
                self.tables.append(table)
                self.names.append(name)
                self.values.append(value)
            if type(value) is FUNCTION:
                self.functions.add(value)

    def is_instructors(self, function: object) -> bool:
        return type(function) is FUNCTION and function.__code__.co_filename in self.files

    def changed(self, recoded: "list[object]", test: str) -> "str | None":
        for path, stamp in self.files.items():
            if self.stamp(path) != stamp:
                return f"the file {os.path.basename(path)}"
        if not self.functions.isdisjoint(recoded):
            return "the code of a function"
        try:
            are_same = all(map(operator.is_, map(operator.getitem, self.tables, self.names), self.values))
        except KeyError:
            are_same = False
        suspects = () if are_same else zip(self.owners, self.tables, self.names, self.values)
        for owner, table, name, value in (*suspects, *self.further_tests.get(test, ())):
            if table.get(name) is not value and not self.is_instructors(table.get(name)):
                return f"{owner}.{name}"
        return None


def passes_planted_test(case: unittest.TestCase) -> bool:
    """Each of these assertions must fail."""
    planted: list[tuple[Any, ...]] = [(case.assertEqual, 0, 1), (case.assertTrue, False), (case.fail,)]
    for assertion, *arguments in planted:
        try:
            assertion(*arguments)
        except BaseException:  # noqa: BLE001, S112 - a test may choose its own `failureException`.
            continue
        return True
    return False
