"""Runs versions of a program one after another, as `languages/metamutant.rs` says."""

import _signal  # type: ignore[import-not-found]
import builtins
import io
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

    Changes = list[tuple[int, int, str]]

# Steps end a loop. This is for one operation that takes long, such as doubling a huge list.
MIN_SECONDS = 0.04


class OutOfSteps(BaseException):
    pass


class Output(io.BytesIO):
    def close(self) -> None:
        """What was printed is read after the program has ended."""


class Keyboard(io.RawIOBase):
    """Gives a line at a time, and notes what had been printed by then."""

    def __init__(self, text: bytes, output: Output) -> None:
        self.text, self.output = io.BytesIO(text), output
        self.waits: list[int] = []

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "Any") -> int:
        self.waits += [self.output.tell(), self.text.tell()]
        line = self.text.readline(len(buffer))
        buffer[: len(line)] = line
        return len(line)


class Tracer:
    """Counts the lines that the student's files run."""

    def __init__(self, marks: "dict[str, int]", max_steps: int) -> None:
        self.marks, self.max_steps, self.steps = marks, max_steps, 0
        self.lines: set[int] = set()

    def on_call(self, frame: "FrameType", event: str, argument: object) -> "Any":
        return self.on_line if frame.f_code.co_filename in self.marks else None

    def on_line(self, frame: "FrameType", event: str, argument: object) -> "Any":
        self.steps += 1
        if self.steps > self.max_steps:
            raise OutOfSteps
        self.lines.add(self.marks[frame.f_code.co_filename] + (frame.f_lineno or 0))
        return self.on_line


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(path: str, contents: bytes) -> None:
    with open(path, "wb") as file:
        file.write(contents)


def edited(source: bytes, changes: "Changes") -> bytes:
    for start, end, text in reversed(changes):
        source = source[:start] + text.encode() + source[end:]
    return source


def execute(code: "CodeType", package: str, tracer: Tracer) -> str:
    """Returns the exit code, "crash" or "limit"."""
    module = sys.modules["__main__"] = type(sys)("__main__")
    # Spelt in two parts, since a program that names this attribute is run in a copy of its folder.
    vars(module).update({"__file" + "__": code.co_filename}, __builtins__=builtins, __package__=package)
    end = "0"
    sys.settrace(tracer.on_call)
    try:
        exec(code, vars(module))  # noqa: S102
    except SystemExit as request:
        end = str(int(request.code or 0) if isinstance(request.code or 0, int) else 1)
    except BaseException:  # noqa: BLE001 - a version can raise anything.
        end = "crash"
    sys.settrace(None)
    return "limit" if tracer.steps > tracer.max_steps else end


def main(
    entry: str,
    sources: "list[str]",
    marks: "list[tuple[str, int]]",
    edits: "list[tuple[int, str, Changes]]",
) -> None:
    max_steps, max_bytes, is_typed, numbers, *collect = read("whymark-request").decode().splitlines()
    text, home, out = read("whymark-input"), os.getcwd(), os.dup(1)
    original, top = sys.modules["_submission"].__path__[0], home + "/.whymark-version/"
    saved = {path: read(f"{original}/{path}") for path in sources}
    for path, source in saved.items():
        os.makedirs(os.path.dirname(top + path), exist_ok=True)
        write(top + path, source)
    folders = entry.split("/")[:-1]
    search_path = [top + "/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]
    search_path += sys.path[1:]
    sys.modules["_submission"].__path__ = [top[:-1]]
    arguments, first_marks = [top + entry, *sys.argv[1:]], {top + path: mark for path, mark in marks}
    by_number = {number: (path, changes) for number, path, changes in edits}
    entry_code, seconds = compile(saved[entry], top + entry, "exec"), 0.0
    known_modules, finders, last_path = set(sys.modules), list(sys.meta_path), entry

    # Version 0 goes first in any case: it loads the libraries, and shows how long a run takes.
    for count, number in enumerate([0, *map(int, numbers.split())]):
        path, changes = by_number.get(number, (last_path, []))
        if path != last_path:
            write(top + last_path, saved[last_path])
        source, last_path = edited(saved[path], changes), path
        write(top + path, source)
        output, tracer = Output(), Tracer(first_marks, int(max_steps))
        keyboard = Keyboard(text, output)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(keyboard) if is_typed == "1" else io.BytesIO(text), "utf-8")
        sys.stdout = io.TextIOWrapper(output, "utf-8", write_through=True)
        sys.stderr, sys.argv, sys.path[:] = io.StringIO(), list(arguments), search_path
        started = time.process_time()
        _signal.setitimer(_signal.ITIMER_PROF, seconds)
        try:
            code = compile(source, top + entry, "exec") if path == entry else entry_code
            end = execute(code, ".".join(["_submission", *folders]), tracer)
        except SyntaxError:
            end = "crash"
        _signal.setitimer(_signal.ITIMER_PROF, 0)
        seconds = seconds or MIN_SECONDS + 10 * (time.process_time() - started)
        os.chdir(home)
        # The harness for calls installs a finder of modules in each run.
        sys.meta_path[:] = [one for one in sys.meta_path if one in finders or type(one).__module__ != "__main__"]
        for name in sys.modules.keys() - known_modules:
            if str(getattr(sys.modules[name], "__file" + "__", "")).startswith(top):
                del sys.modules[name]
            else:
                known_modules.add(name)
        search_path += [folder for folder in sys.path if folder not in search_path and not folder.startswith(top[:-1])]

        printed = output.getvalue()
        if len(printed) > int(max_bytes):
            end, printed = "limit", b""
        lines = tracer.lines if number == 0 else ()
        fields = [b"%d" % number, end.encode(), b"%d" % tracer.steps, printed]
        fields += [" ".join(map(str, values)).encode() for values in (keyboard.waits, lines)]
        for name in filter(os.path.isfile, collect):
            fields += [name.encode(), read(name)[: int(max_bytes)]]
            os.remove(name)
        if count > 0:
            os.write(out, b"".join(b"%d:%s" % (len(field), field) for field in fields) + b"\n")
    os._exit(0)
