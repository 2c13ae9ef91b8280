"""Runs unittest's tests for the grader."""

import os
import sys
import unittest
import warnings

from whymark_suite import Suite, frames_of
from whymark_values import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType
    from typing import Any


def method_of(test: unittest.TestCase) -> object:
    return getattr(test, test._testMethodName, None)


class Result(unittest.TestResult):
    """Reports the tests of one file."""

    def __init__(self, suite: Suite, path: str, module: str, ids: "dict[int, str]") -> None:
        super().__init__()
        self.suite, self.path, self.module, self.ids = suite, path, module, ids
        self.has_passed_subtest = False

    def startTest(self, test: unittest.TestCase) -> None:
        self.has_passed_subtest = False
        test_id = self.ids[id(test)]
        self.suite.open_test(test_id, test_id.split("::", 1)[1], method_of(test), {})

    def stopTest(self, test: unittest.TestCase) -> None:
        # unittest lets this one exception end the whole run.
        if isinstance(error := sys.exc_info()[1], KeyboardInterrupt):
            self.suite.report(error)
            self.suite.channel.send("restart")
        # unittest reports no success for a test of which a subtest was skipped.
        if self.has_passed_subtest:
            self.addSuccess(test)
        self.suite.close(method_of(test), test)

    def conclude(self, test: "Any", error: "BaseException | None") -> None:
        """The set-up or tear-down of a class or a module comes as a stand-in named `setUpClass (module.Class)`."""
        is_set_up = not isinstance(test, unittest.TestCase)
        if is_set_up:
            owner = str(test).partition("(")[2].rstrip(")") + "."
            self.suite.open_scope(f"{self.path}::{owner.removeprefix(self.module + '.')}")
        if error is None:
            self.suite.channel.send("skipped")
        else:
            self.suite.report(error)
        if is_set_up:
            self.suite.close()

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.suite.channel.send("passed")

    def addError(self, test: unittest.TestCase, err: "Any") -> None:
        self.conclude(test, err[1])

    def addFailure(self, test: unittest.TestCase, err: "Any") -> None:
        self.conclude(test, err[1])

    def addSubTest(self, test: unittest.TestCase, subtest: "Any", err: "Any") -> None:
        if err is None:
            self.has_passed_subtest = True
        else:
            values = (f"{name}={describe(value, False)}" for name, value in subtest.params.items())
            label = subtest._message if type(subtest._message) is not object else None
            self.suite.channel.send("subtest", ", ".join(map(str, filter(None, [label, *values]))))
            self.conclude(test, err[1])

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        is_subtest = hasattr(test, "test_case") and hasattr(test, "params")
        if not is_subtest or not self.suite.is_in_tests(frames_of(sys.exc_info()[2])):
            self.conclude(test, None)

    def addExpectedFailure(self, test: unittest.TestCase, err: "Any") -> None:
        self.conclude(test, None)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.conclude(test, AssertionError("The test is marked as one that should fail."))


def load(path: str) -> "ModuleType":
    """Imports the file as `unittest discover` would: by its packages, if it is in any."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    while os.path.isfile(os.path.join(folder, "__init__.py")) and folder != os.path.dirname(folder):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    sys.path.insert(0, folder)
    # Another folder may have had a file of this name.
    if getattr(sys.modules.get(name), "__file__", path) != path:
        del sys.modules[name]
    __import__(name)
    return sys.modules[name]


def flatten(tests: "Any") -> "Iterator[unittest.TestCase]":
    for test in tests:
        yield from flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def collect(suite: Suite, path: str) -> "tuple[list[unittest.TestCase], Result]":
    module = suite.load(lambda: load(os.path.normpath(os.path.join(suite.top, path))))
    ids, chosen = {}, []
    for test in flatten(unittest.TestLoader().loadTestsFromModule(module)):
        test_id = suite.unique(f"{path}::{test.id().removeprefix(module.__name__ + '.')}")
        if suite.wants(test_id) and not hasattr(method_of(test), "__leaderboard_column__"):
            ids[id(test)] = test_id
            chosen.append(test)
    suite.watch_tests(module, map(type, chosen))
    return chosen, Result(suite, path, module.__name__, ids)


def run_afresh(test: unittest.TestCase, like: Result) -> object:
    """A result remembers which classes and modules are set up."""
    with like.suite.counting_steps():
        return unittest.TestSuite([test]).run(Result(like.suite, like.path, like.module, like.ids))


def main() -> None:
    suite = Suite()
    suite.begin([unittest.TestSuite, unittest.TestLoader, Result, Suite])
    collected = []
    for path in suite.wanted_files():
        suite.open_scope(path + "::")
        try:
            collected.append(collect(suite, path))
        except unittest.SkipTest:
            suite.channel.send("skipped")
        except BaseException as error:  # noqa: BLE001 - the student's code can raise anything.
            suite.report(error)
        suite.close()
    # As unittest's own runner does, so that a test can record a warning.
    warnings.simplefilter("default")
    if suite.has_versions:
        by_id = {result.ids[id(test)]: (test, result) for tests, result in collected for test in tests}
        suite.run_versions(lambda test_id: test_id in by_id and run_afresh(*by_id[test_id]))
    suite.keep_standby()
    for tests, result in collected:
        try:
            unittest.TestSuite(test for test in tests if suite.wants(result.ids[id(test)])).run(result)
        except KeyboardInterrupt:
            return
    suite.finish()


if __name__ == "__main__":
    main()
