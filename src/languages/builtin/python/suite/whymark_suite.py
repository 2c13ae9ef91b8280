"""What the harnesses of all Python's frameworks share. `languages/suite/protocol.rs` has the protocol."""

import _signal  # type: ignore[import-not-found]
import builtins
import contextlib
import gc
import os
import sys
import unittest

from whymark_access import Access
from whymark_guard import Guard, passes_planted_test
from whymark_loader import Loader  # type: ignore[import-not-found]
from whymark_standby import fork_standby, outside_state
from whymark_values import (
    MAX_FIELD_CHARACTERS,
    Compared,
    compared_by_unittest,
    describe,
    short_variables,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from types import FrameType, TracebackType
    from typing import Any

    from whymark_imports import LenientImports

FRAME_BYTES = 480
MAX_FRAMES = 200
# Those of a request that come before the ids.
FIXED_RECORDS = 8
# `comparisons.rs` wraps what the tests compare in calls of this.
NOTE_OPERAND = "__whymark__"
# `python/metamutant.rs` adds it to the instructor's files.
VERSIONS_FILE = ".whymark-versions"

Frames = list["tuple[FrameType, int]"]


class Channel:
    """Holds its own copies of the streams, since tests and programs replace and close theirs."""

    def __init__(self) -> None:
        self.turns, self.reports, self.pid = os.dup(0), os.dup(2), os.getpid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.streams = sys.stdout, sys.stderr
        self.read, self.write = os.read, os.write
        self.marker = b"\x01" + self.read(self.turns, 64).strip()

    def send(self, *fields: object) -> None:
        if os.getpid() != self.pid:
            os._exit(0)  # A forked copy of the program must not go on with the tests.
        encoded = [str(field)[:MAX_FIELD_CHARACTERS].encode("utf-8", "replace") for field in fields]
        record = b"".join(b"%d:%s" % (len(field), field) for field in encoded) + b"\n"
        for start in range(0, len(record), FRAME_BYTES):
            piece = record[start : start + FRAME_BYTES]
            self.write(self.reports, b"%s%04x%s" % (self.marker, len(piece), piece))

    def send_trace(self, kind: str, name: str, message: str, frames: Frames) -> None:
        """`frames` are innermost first. The middle of a deep recursion is left out."""
        if len(frames) > MAX_FRAMES:
            frames = frames[: MAX_FRAMES // 2] + frames[-MAX_FRAMES // 2 :]
        places = [(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames]
        self.send(kind, name, message, *(field for place in places for field in place))

    def flush(self) -> None:
        for stream in self.streams:
            if not stream.closed:
                stream.flush()

    def end_turn(self, *last: object) -> None:
        self.flush()
        self.send(*last)
        self.write(self.reports, self.marker + b"0000")
        if not self.read(self.turns, 64):
            os._exit(0)


def frames_of(trace: "TracebackType | None") -> Frames:
    frames = []
    while trace:
        frames.append((trace.tb_frame, trace.tb_lineno))
        trace = trace.tb_next
    return frames[::-1]


def surroundings() -> "list[object]":
    """What a test replaces before it runs a script by importing it."""
    return [sys.stdin, sys.stdout, sys.stderr, builtins.input, builtins.print, list(sys.argv)]


def read_request(path: str) -> "list[list[str]]":
    with open(path, "rb") as file:
        data, at = file.read(), 0
    records: list[list[str]] = [[]]
    while at < len(data):
        if data[at : at + 1] == b"\n":
            records.append([])
            at += 1
        else:
            colon = data.index(b":", at)
            at = colon + 1 + int(data[at:colon])
            records[-1].append(data[colon + 1 : at].decode())
    return records[:-1]


class Suite:
    """One run of the tests. The submission cannot be imported until `begin`."""

    def __init__(self) -> None:
        # A framework makes many objects while it loads, and hardly any garbage.
        gc.disable()
        self.channel = Channel()
        self.request = sys.argv[1]
        self.files, code, self.roots, self.packages, self.libraries, guarded, *rest = read_request(self.request)
        self.subjects, self.settings, *ids = rest
        self.has_versions = VERSIONS_FILE in self.settings
        self.take_ids(ids)
        self.running = self.id_suffix = ""
        # For around a test's own code, without the framework's.
        self.counting_steps: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
        self.top = os.getcwd()
        self.guard = Guard([os.path.abspath(path) for path in code])
        self.access = Access(guarded, self.owner_of, refuses=self.ids is not None)
        self.compared = Compared()
        self.counts: dict[str, int] = {}
        self.has_failed = self.is_collecting = False
        self.surroundings: list[object] = []
        self.imports: LenientImports | None = None
        self.own_path = sys.path[:]
        if "whymark_cell_seconds" in sys._xoptions:
            __import__("whymark_notebook")
        if self.has_versions:
            __import__("whymark_versions")
        self.folders = [self.top, os.environ["TMPDIR"]]
        self.state_at_start: object = None
        del sys.path[0], sys.argv[1:]
        for name in (__name__, "whymark_access", "whymark_guard", "whymark_loader", "whymark_standby", "whymark_values"):
            del sys.modules[name]
        self.main, sys.modules["__main__"] = sys.modules["__main__"], type(sys)("__main__")
        for package in self.packages:
            try:
                __import__(package)
            except ImportError:
                self.channel.end_turn("absent", package.split(".")[0].replace("_", "-"))
        files = sys.modules.get("gradescope_utils.autograder_utils.files")
        if files:
            files.check_submitted_files.__defaults__ = (self.top,)
        # unittest takes this exception for a success.
        vars(unittest.case)["_ShouldStop"] = ()
        _signal.signal(_signal.SIGTERM, self.on_sigterm)
        # A signal from outside must not pass for an exception of the student's.
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=lambda: _signal.signal(_signal.SIGTERM, _signal.SIG_DFL))

    def take_ids(self, records: "list[list[str]]") -> None:
        self.order = records[0] if records else []
        self.ids = {it.rpartition("@")[0] if self.has_versions else it for it in self.order} if records else None
        self.others = set(records[1]) if len(records) > 1 else None
        self.fatal_steps = set(records[2] if len(records) > 2 else ())
        self.functions = {test_id.partition("[#")[0] for test_id in self.ids or () if "[#" in test_id}

    def keep_standby(self) -> None:
        """For when the tests are collected. It returns again in each standby that takes over, with fewer `ids`."""
        if len(self.order) < 2 or outside_state(self.folders) != self.state_at_start:
            return
        while fork_standby(self.channel):
            self.take_ids(read_request(self.request)[FIXED_RECORDS:])
            self.guard.files = {path: self.guard.stamp(path) for path in self.guard.files}
            self.channel.end_turn("ready")

    def run_versions(self, run_test: "Callable[[str], object]") -> None:
        versions = sys.modules["whymark_versions"].Versions(self, read_request(os.path.join(self.top, VERSIONS_FILE)))
        self.counting_steps = versions.counting_steps
        self.keep_standby()
        versions.run(run_test)
        self.finish()

    def on_sigterm(self, number: int, frame: "FrameType | None") -> None:
        frames = []
        while frame:
            frames.append((frame, frame.f_lineno or frame.f_code.co_firstlineno))
            frame = frame.f_back
        self.channel.send_trace("stopped", "", "", frames)
        _signal.signal(number, _signal.SIG_DFL)
        os.kill(os.getpid(), number)

    def begin(self, framework: "Iterable[object]") -> None:
        case = unittest.case
        for owner in (unittest, case, case.TestCase, *framework):
            self.guard.watch(owner)
        for name in ("_Outcome", "_AssertRaisesContext", "_AssertRaisesBaseContext"):
            self.guard.watch(getattr(case, name))
        vars(builtins)[NOTE_OPERAND] = self.compared.note
        self.guard.watch(builtins, (NOTE_OPERAND,))
        self.access.install()
        self.surroundings, self.state_at_start = surroundings(), outside_state(self.folders)
        gc.freeze()
        gc.enable()
        self.channel.end_turn("ready")
        sys.path[:0] = [os.path.normpath(os.path.join(self.top, root)) for root in self.roots]
        if notebooks := sys.modules.get("whymark_notebook"):
            notebooks.install(self.top, self.report_cell)
        # The reference is imported as Python would.
        if self.ids is not None:
            Loader(self.is_students, self.wants_definitions).install()

    def report_cell(self, error: BaseException) -> None:
        self.channel.send_trace("cell", type(error).__name__, describe(error, True), frames_of(error.__traceback__))

    def wants_definitions(self) -> bool:
        """Whether a module is being imported for what it defines, and not to see it run."""
        frame: FrameType | None = sys._getframe()
        while frame:
            if self.is_students(frame.f_code.co_filename):
                return False
            frame = frame.f_back
        return self.is_collecting or bool(self.libraries) and surroundings() == self.surroundings

    def lenient_imports(self) -> "LenientImports":
        if self.imports is None:
            # It is slow to load and seldom needed. No module of the student's may be found for it.
            path, sys.path[:] = sys.path[:], self.own_path
            import whymark_imports

            sys.path[:] = path
            self.imports = whymark_imports.LenientImports(self.is_students)
        return self.imports

    def load(self, attempt: "Callable[[], Any]") -> "Any":
        """Imports a test file. The reference gets no second try."""
        try:
            return attempt()
        except BaseException:
            if self.ids is None:
                raise
        with self.lenient_imports():
            return attempt()

    def unique(self, test_id: str) -> str:
        count = self.counts[test_id] = self.counts.get(test_id, 0) + 1
        return test_id if count == 1 else f"{test_id} ({count})"

    def wants(self, test_id: str) -> bool:
        """Also a set of parameters that the reference did not have, since its failure costs too."""
        if self.ids is None or test_id in self.ids:
            return True
        return self.others is not None and test_id not in self.others and test_id.partition("[#")[0] in self.functions

    def wanted_files(self) -> "list[str]":
        started = {test_id.split("::")[0] for test_id in self.ids or ()}
        return [path for path in self.files if self.ids is None or path in started]

    def open_scope(self, prefix: str) -> None:
        self.has_failed, self.is_collecting = False, True
        self.channel.end_turn("scope", prefix)

    def open_test(self, test_id: str, name: str, function: "Any", marks: "dict[str, Any]") -> None:
        """`marks` are pytest's. gradescope-utils leaves its own on the function."""
        weight = getattr(function, "__weight__", None)
        weights = (marks.get("weight", ""), 1) if weight is None else (weight, 0)
        visibility = getattr(function, "__visibility__", marks.get("visibility", ""))
        failure_text = getattr(function, "__hide_errors__", "")
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        outer, _, own = str(getattr(function, "__qualname__", "")).rpartition(".")
        source = getattr(getattr(function, "__code__", None), "co_filename", "")
        title = (getattr(function, "__doc__", "") or "").strip().split("\n")[0] if source else ""
        place = (test_id.split("::")[0], source, outer.rpartition(".")[2], own)
        self.has_failed, self.running = False, name.partition("[")[0].rpartition(".")[2]
        self.compared.objects.clear()
        self.channel.end_turn("test", test_id + self.id_suffix, name, title, *place, *weights, visibility, failure_text)

    def open_case(self, case: "Any", path: str) -> None:
        """For a `Case` of `whymark_steps.py`, in the file at `path`."""
        place = (path, path if case.function else "", "", case.function)
        texts = (case.code, case.definition) if self.ids is None else ("", "")
        pieces = [texts[1][at : at + MAX_FIELD_CHARACTERS] for at in range(0, len(texts[1]), MAX_FIELD_CHARACTERS)]
        self.has_failed = False
        self.compared.objects.clear()
        marks = (case.weight, 0, "hidden" if case.is_hidden else "", "")
        self.channel.end_turn("test", case.id, case.name, case.title, *place, *marks, texts[0], *pieces)

    def watch_tests(self, module: "Any", classes: "Iterable[type]") -> None:
        self.guard.watch(module, ("test",))
        for owner in {base for own in classes for base in own.__mro__[:-1]}:
            self.guard.watch(owner)

    def report(self, error: BaseException, compared: "tuple[object, object] | None" = None) -> None:
        """`compared` is what pytest saw on the two sides of a failed `==`."""
        if self.has_failed:
            return
        self.has_failed = True
        frames = frames_of(error.__traceback__)
        message, name = describe(error, as_text=True), type(error).__name__
        if isinstance(error, SyntaxError):
            self.channel.send("unparsed", name, error.msg, error.filename, error.lineno, "")
        elif isinstance(error, SystemExit):
            self.channel.send_trace("exit", "", "", frames)
        elif isinstance(error, ImportError) and self.is_in_tests(frames):
            self.channel.send_trace("threw", name, message, frames)
            reason = message.removesuffix(f" ({error.path})")
            self.channel.send("unfit", f"The tests could not import what they need: {reason}.")
        elif isinstance(error, AssertionError) or name == "Failed":
            if given := compared_by_unittest(frames):
                compared, message = given[:2], str(given[2] or "")
            elif compared:
                message = "" if message.startswith("assert ") else message.split("\nassert ")[0]
            message = "\n".join(line for line in message.split("\n") if NOTE_OPERAND not in line)
            self.channel.send_trace("asserted", name, message, frames)
            if compared:
                as_text = all(type(value) is str and "\n" in value for value in compared)
                self.channel.send("values", describe(compared[1], as_text), describe(compared[0], as_text))
        else:
            self.channel.send_trace("threw", name, message, frames)
        for frame in [frame for frame, _ in frames if frame.f_code.co_filename in self.guard.files][-1:]:
            if frame.f_code.co_name != "<module>":
                self.channel.send("variables", *short_variables(frame))

    def owner_of(self, path: str) -> str:
        return "instructor" if path in self.guard.files else "student" if self.is_students(path) else ""

    def is_students(self, path: str) -> bool:
        return path.startswith(self.top) and path not in self.guard.files

    def is_in_tests(self, frames: Frames) -> bool:
        return not any(self.is_students(frame.f_code.co_filename) for frame, _ in frames)

    def close(self, function: object = None, case: object = None) -> None:
        """Ends a test or a scope."""
        self.is_collecting = False
        changed = self.guard.changed(self.access.recoded, self.running)
        names = getattr(function, "__globals__", {})
        for name in ("unittest", "pytest"):
            if name in names and names[name] is not sys.modules.get(name):
                changed = name
        if not changed and isinstance(case, unittest.TestCase) and passes_planted_test(case):
            changed = "an assertion"
        if changed:
            self.channel.send("tampered", changed)
        if self.imports and (why := self.imports.take_missing(function)):
            self.channel.send("unfit", why)
        if function is not None or self.has_failed:
            self.report_reach()
        score = getattr(function, "__score__", None)
        if score is not None:
            self.channel.send("score", score)
        self.channel.end_turn("end")

    def report_reach(self) -> None:
        for kind in self.compared.take_wildcards():
            module = sys.modules.get(kind.__module__)
            is_own = self.is_students(getattr(module, "__file__", None) or "")
            self.channel.send("wildcard", "own" if is_own else kind.__name__)
        while self.access.reached:
            self.channel.send("reached", self.access.reached.pop())

    def finish(self) -> None:
        self.channel.end_turn("finished")
        os._exit(0)
