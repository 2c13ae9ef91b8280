"""Runs pytest or unittest as their users do, and only writes down the verdicts. `verify` compares with these."""

import os
import sys
import unittest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def write(kind: str, text: str) -> None:
    with open(RESULTS, "a", encoding="utf-8") as results:
        results.write(f"{kind}\t{text.splitlines()[0]}\n")


class Recorder:
    def __init__(self) -> None:
        self.ids: dict[str, str] = {}
        self.counts: dict[str, int] = {}

    def pytest_configure(self, config: "Any") -> None:
        for name in ("weight", "visibility", "hidden"):
            config.addinivalue_line("markers", name)

    def pytest_itemcollected(self, item: "Any") -> None:
        if hasattr(item, "callspec"):
            function = f"{item.parent.nodeid}::{item.originalname}"
            self.counts[function] = self.counts.get(function, 0) + 1
            self.ids[item.nodeid] = f"{function}[#{self.counts[function]}]"

    def pytest_runtest_logreport(self, report: "Any") -> None:
        if report.failed or report.when == "call" and not hasattr(report, "context"):
            write(report.outcome, self.ids.get(report.nodeid, report.nodeid))

    def pytest_warning_recorded(self, warning_message: "Any") -> None:
        if warning_message.category.__name__ in ("PytestUnknownMarkWarning", "PytestConfigWarning"):
            write("warning", str(warning_message.message).split(" - ")[0])


def run_pytest(files: "list[str]") -> None:
    import pytest

    # A machine's other plugins are no part of the course.
    if not os.environ.get("PYTHONPATH"):
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    pytest.main(["--rootdir=.", "-pno:cacheprovider", *files], plugins=[Recorder()])


def run_unittest(files: "list[str]") -> None:
    for path in files:
        top = os.path.dirname(path)
        while top and os.path.isfile(os.path.join(top, "__init__.py")):
            top = os.path.dirname(top)
        module = os.path.relpath(path, top or ".").removesuffix(".py").replace(os.sep, ".")
        sys.path.insert(0, os.path.abspath(top))
        unittest.TextTestRunner(resultclass=recording(path, module)).run(unittest.TestLoader().loadTestsFromName(module))


def recording(path: str, module: str) -> "Any":
    class Result(unittest.TextTestResult):
        def startTest(self, test: unittest.TestCase) -> None:
            self.before = self.problems()
            super().startTest(test)

        def problems(self) -> int:
            return len(self.failures) + len(self.errors) + len(self.unexpectedSuccesses)

        def stopTest(self, test: unittest.TestCase) -> None:
            super().stopTest(test)
            is_skipped = any(skipped is test for skipped, _ in self.skipped[-1:])
            outcome = "failed" if self.problems() > self.before else "skipped" if is_skipped else "passed"
            write(outcome, f"{path}::{test.id().removeprefix(module + '.')}")

    return Result


if __name__ == "__main__":
    framework, RESULTS, roots, *paths = sys.argv[1:]
    if "whymark_cell_seconds" in sys._xoptions:
        __import__("whymark_notebook").install(os.getcwd(), lambda error: None)
    sys.path[:1] = [os.path.abspath(root) for root in roots.split(":")]
    del sys.argv[1:]
    (run_pytest if framework == "pytest" else run_unittest)(paths)
