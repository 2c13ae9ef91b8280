"""Runs pytest's tests for the grader, as a plugin."""

import contextlib
import io
import os
import sys

from whymark_suite import Suite

# First, since it reports a pytest that is not installed.
SUITE = Suite()

import pytest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    Wrapper = Generator[None, Any, None]

SETTINGS = ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def root_cause(error: BaseException) -> BaseException:
    """pytest wraps what an import raises."""
    is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return error.__cause__ if is_wrapper and error.__cause__ else error


def marks_of(item: pytest.Item) -> "dict[str, Any]":
    marks: dict[str, Any] = {}
    for mark in item.iter_markers():
        if mark.name == "hidden":
            marks.setdefault("visibility", "hidden")
        elif mark.name in ("weight", "visibility"):
            marks.setdefault(mark.name, [*mark.args, *mark.kwargs.values(), ""][0])
    return marks


class Plugin:
    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.ids: dict[pytest.Item, str] = {}
        self.compared: tuple[object, object] | None = None
        self.case: object = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> "Wrapper":
        for name in ("weight", "visibility", "hidden"):
            early_config.addinivalue_line("markers", f"{name}: read by whymark")
        modules = [sys.modules["_pytest." + name] for name in ("python", "runner", "outcomes")]
        classes = [pytest.Function, pytest.CallInfo, pytest.TestReport, type(pytest.approx(1)), Plugin, Suite]
        self.suite.begin([pytest, *modules, *classes])
        self.suite.open_scope("")
        has_conftest = any(path.endswith("conftest.py") for path in self.suite.guard.files)
        # pytest cannot import a conftest.py twice, so its imports are mended from the start.
        with self.suite.lenient_imports() if self.suite.ids and has_conftest else contextlib.nullcontext():
            outcome = yield
        if outcome.excinfo:
            self.suite.report(root_cause(outcome.excinfo[1]))
        self.suite.close()
        # pytest's own report goes to the stream that it finds when it is configured.
        sys.stdout = io.StringIO()

    def pytest_sessionstart(self) -> None:
        sys.stdout = self.suite.channel.streams[0]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> "Wrapper":
        if not isinstance(collector, (pytest.Module, pytest.Class)):
            yield
            return
        self.suite.open_scope(collector.nodeid + "::")
        # If this fails, pytest meets the same error and reports it.
        with contextlib.suppress(BaseException):
            self.suite.load(lambda: collector.obj)
        outcome = yield
        report = None if outcome.excinfo else outcome.get_result()
        if report is None:
            self.suite.report(outcome.excinfo[1])
        elif report.skipped:
            self.suite.channel.send("skipped")
        elif report.failed:
            self.suite.report(root_cause(report.call.excinfo.value))
        elif isinstance(collector, pytest.Class):
            self.suite.watch_tests(collector.module, [collector.obj])
        else:
            self.suite.watch_tests(collector.obj, [])
        self.suite.close()

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: "list[pytest.Item]") -> None:
        self.ids = {item: self.suite.unique(item.nodeid) for item in items}
        scored = [item for item in items if not hasattr(getattr(item, "obj", None), "__leaderboard_column__")]
        items[:] = [item for item in scored if self.suite.wants(self.ids[item])]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> "Wrapper":
        test_id, function = self.ids[item], getattr(item, "function", None)
        path, bracket, parameters = test_id.split("::", 1)[-1].partition("[")
        self.suite.open_test(test_id, path.replace("::", ".") + bracket + parameters, function, marks_of(item))
        self.compared = self.case = None
        outcome = yield
        if outcome.excinfo:
            self.suite.report(outcome.excinfo[1])
            self.suite.channel.send("restart")
        self.suite.close(function, self.case)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> "list[str] | None":
        if op not in ("==", "is"):
            return None
        self.compared = left, right
        # Any answer saves pytest from working out a diff, which can take longer than the test may.
        return ["the values differ"]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: "pytest.CallInfo[None]") -> "Wrapper":
        report = (yield).get_result()
        self.case = self.case or getattr(item, "instance", None)
        if report.skipped:
            self.suite.channel.send("skipped")
        elif call.excinfo:
            self.suite.report(call.excinfo.value, self.compared)
        elif report.failed:
            self.suite.report(AssertionError(str(report.longrepr)))
        elif call.when == "call":
            self.suite.channel.send("passed")


def installed_plugins() -> "list[str]":
    """Only those that the spec installed, so that every machine has the same."""
    folder = os.environ.get("PYTHONPATH")
    if not folder:
        return []
    from importlib.metadata import distributions

    points = [point for found in distributions(path=[folder]) for point in found.entry_points]
    return [f"-p{point.name}" for point in points if point.group == "pytest11"]


def main() -> None:
    files = SUITE.wanted_files()
    folders = [os.path.dirname(path) for path in files]
    candidates = (os.path.join(folder, name) for folder in [*folders, ""] for name in SETTINGS)
    settings = next(filter(os.path.isfile, candidates), os.devnull)
    options = ["-c", settings, f"--rootdir={SUITE.top}", f"--confcutdir={SUITE.top}", "-o", "addopts="]
    options += ["--capture=no", "--tb=no", "-q", "--continue-on-collection-errors"]
    options += ["-pno:cacheprovider", "-pno:faulthandler", *installed_plugins()]
    if len({os.path.basename(path) for path in files}) < len(files):
        options.append("--import-mode=importlib")
        SUITE.roots += folders
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    status = pytest.main([*options, *files], plugins=[Plugin(SUITE)])
    if status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED):
        SUITE.finish()


if __name__ == "__main__":
    main()
