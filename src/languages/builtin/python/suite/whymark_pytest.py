"""Runs pytest's tests for the grader, as a plugin."""

import _imp
import contextlib
import io
import marshal
import os
import sys

from whymark_suite import Suite, frames_of

# First, since it reports a pytest that is not installed.
SUITE = Suite()

import pytest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    Wrapper = Generator[None, Any, None]

SETTINGS = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
# See `bytecode.rs`.
REWRITTEN_TESTS = os.path.join(SUITE.own_path[0], "rewritten-tests")


def use_rewritten_tests() -> None:
    """The student's code may no more read them than the tests themselves."""
    with open(REWRITTEN_TESTS, "rb") as file:
        known = marshal.loads(file.read()).get(pytest.__version__, {})
    rewrite: Any = sys.modules["_pytest.assertion.rewrite"]
    rewrite_anew = rewrite._rewrite_test

    def rewritten(path: "Any", config: pytest.Config) -> object:
        stored = None if config.getini("enable_assertion_pass_hook") else known.get(path.read_bytes())
        if not stored:
            return rewrite_anew(path, config)
        code = marshal.loads(stored)
        _imp._fix_co_filename(code, str(path))  # type: ignore[attr-defined]
        return os.stat(path), code

    rewrite._rewrite_test = rewritten
    if SUITE.access.refuses:
        SUITE.access.guarded[os.path.realpath(REWRITTEN_TESTS)] = SUITE.files[0]


def root_cause(error: BaseException) -> BaseException:
    """pytest wraps what an import raises."""
    is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return error.__cause__ if is_wrapper and error.__cause__ else error


def marks_of(item: pytest.Item) -> "dict[str, Any]":
    marks: dict[str, Any] = {}
    for mark in item.iter_markers():
        if mark.name == "hidden":
            marks.setdefault("visibility", "after_published")
        elif mark.name in ("weight", "visibility"):
            marks.setdefault(mark.name, [*mark.args, *mark.kwargs.values(), ""][0])
    return marks


class Plugin:
    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.ids: dict[pytest.Item, str] = {}
        self.compared: tuple[object, object] | None = None
        self.case: object = None
        self.places: dict[str, int] = {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: "pytest.Config") -> "Wrapper":
        for name in ("weight", "visibility", "hidden"):
            early_config.addinivalue_line("markers", f"{name}: read by whymark")
        modules = [sys.modules["_pytest." + name] for name in ("python", "runner", "outcomes")]
        runner = modules[1]
        classes = [pytest.Function, runner.CallInfo, runner.TestReport, type(pytest.approx(1)), Plugin, Suite]
        # The grader captures the output, but a read of the input must fail as it does under pytest's capture.
        if not {"-s", "--capture=no"} & set(early_config.getini("addopts")):
            sys.stdin = sys.modules["_pytest.capture"].DontReadFromInput()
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

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: "pytest.Config") -> "Wrapper":
        # Under pytest-xdist the tests would run in other processes.
        vars(config.option).update(numprocesses=0, dist="no")
        yield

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

    def pytest_itemcollected(self, item: "Any") -> None:
        """A set of parameters goes by its place, since its name may come from the student's code."""
        named = self.ids[item] = self.suite.unique(item.nodeid)
        # A stored list of tests may have the name.
        if hasattr(item, "callspec") and named not in (self.suite.ids or ()):
            function = f"{item.parent.nodeid}::{item.originalname}"
            self.places[function] = self.places.get(function, 0) + 1
            self.ids[item] = f"{function}[#{self.places[function]}]"

    def pytest_deselected(self, items: "list[pytest.Item]") -> None:
        """The listing names these too, since a hidden one must still be kept from students."""
        for item in items if self.suite.ids is None else ():
            self.open_test(item)
            self.suite.channel.send("skipped")
            self.suite.close()

    def open_test(self, item: pytest.Item) -> None:
        path, bracket, parameters = item.nodeid.split("::", 1)[-1].partition("[")
        name = path.replace("::", ".") + bracket + parameters
        self.suite.open_test(self.ids[item], name, getattr(item, "function", None), marks_of(item))

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: "list[pytest.Item]") -> None:
        scored = [item for item in items if not hasattr(getattr(item, "obj", None), "__leaderboard_column__")]
        items[:] = [item for item in scored if self.suite.wants(self.ids[item])]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> "Wrapper":
        if self.suite.has_versions:
            by_id, run = {self.ids[item]: item for item in session.items}, session.config.hook.pytest_runtest_protocol
            self.suite.run_versions(lambda test_id: test_id in by_id and run(item=by_id[test_id], nextitem=None))
        self.suite.keep_standby()
        session.items[:] = [item for item in session.items if self.suite.wants(self.ids[item])]
        if not (yield).excinfo:
            self.suite.finish()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> "Wrapper":
        self.open_test(item)
        self.compared = self.case = None
        # Nobody reads pytest's own text for a failure, for which it parses the whole file of tests.
        vars(item).update(dict.fromkeys(("repr_failure", "_repr_failure_py"), lambda *_, **__: "failed"))
        outcome = yield
        if outcome.excinfo:
            self.suite.report(outcome.excinfo[1])
            self.suite.channel.send("restart")
        self.suite.close(getattr(item, "function", None), self.case)

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> "Wrapper":
        with self.suite.counting_steps():
            yield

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
        error: Any = call.excinfo and call.excinfo.value
        if report.skipped:
            if error and not self.suite.is_in_tests(frames_of(error.__traceback__)):
                self.suite.channel.send("skipped")
        elif error:
            self.suite.report(*self.in_plain_terms(error))
        elif report.failed:
            self.suite.report(AssertionError(str(report.longrepr)))

    def in_plain_terms(self, error: "Any") -> "tuple[BaseException, tuple[object, object] | None]":
        """The exception and the two values. A doctest's failure holds them in its own way."""
        if not type(error).__module__.endswith("doctest"):
            return error, self.compared
        first = getattr(error, "failures", [error])[0]
        if hasattr(first, "exc_info"):
            return first.exc_info[1], None
        return AssertionError(f">>> {first.example.source}"), (first.got, first.example.want)

    def pytest_runtest_logreport(self, report: "Any") -> None:
        if hasattr(report, "context"):
            if report.failed:
                values = (f"{name}={value}" for name, value in report.context.kwargs.items())
                self.suite.channel.send("subtest", ", ".join(filter(None, [report.context.msg, *values])))
        elif report.skipped:
            self.suite.channel.send("skipped")
        elif report.passed and report.when == "call":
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
    # With none of the course's, pytest would look for settings above this folder.
    has_settings = any(name in SETTINGS for _, _, names in os.walk(".") for name in names)
    options = [] if has_settings else ["-c", os.devnull]
    options += [f"--rootdir={SUITE.top}", f"--confcutdir={SUITE.top}"]
    options += ["--capture=no", "--tb=no", "-q", "--continue-on-collection-errors", "--maxfail=0"]
    options += ["-pno:cacheprovider", "-pno:faulthandler", *installed_plugins()]
    if len({os.path.basename(path) for path in files}) < len(files):
        options.append("--import-mode=importlib")
        SUITE.roots += folders
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    if os.path.exists(REWRITTEN_TESTS):
        use_rewritten_tests()
    pytest.main([*options, *files], plugins=[Plugin(SUITE)])


if __name__ == "__main__":
    main()
