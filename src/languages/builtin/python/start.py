"""Runs a student's program as `python entry.py` would, and reports how it failed.

Python is started with -S, which halves its start-up time. What `site` would have set up is
supplied here when a program first needs it. Nothing is imported from a file until then.
"""

import _signal  # type: ignore[import-not-found]
import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import FrameType, TracebackType

MAX_FRAMES = 200
FRAME_BYTES = 480
OWN_FRAMES = 3


def report(fields: "list[str]", frames: "list[tuple[FrameType, int]]") -> None:
    """Sends one record over the channel. `frames` are innermost first."""
    import os

    for frame, line in frames[:MAX_FRAMES]:
        fields += [frame.f_code.co_filename, str(line), frame.f_code.co_name]
    encoded = [field[:2000].encode("utf-8", "replace") for field in fields]
    record = b"".join(b"%d:%s" % (len(field), field) for field in encoded) + b"\n"
    marker = b"\x01" + os.environ.get("WHYMARK_CHANNEL", "").encode()
    for start in range(0, len(record), FRAME_BYTES):
        piece = record[start : start + FRAME_BYTES]
        os.write(2, b"%s%04x%s" % (marker, len(piece), piece))


def on_exception(
    kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None", record: str = "threw"
) -> None:
    frames = []
    while trace:
        frames.append((trace.tb_frame, trace.tb_lineno))
        trace = trace.tb_next
    try:
        message = str(error)
    except Exception:  # noqa: BLE001 - the student's own __str__ can raise anything.
        message = ""
    report([record, kind.__name__, message], frames[::-1])


def on_sigterm(number: int, frame: "FrameType | None") -> None:
    frames = []
    while frame:
        frames.append((frame, frame.f_lineno or frame.f_code.co_firstlineno))
        frame = frame.f_back
    try:
        report(["stopped", "", ""], frames)
    finally:
        _signal.signal(number, _signal.SIG_DFL)
        import os

        os.kill(os.getpid(), number)


class LazySiteFinder:
    """The last place that an import looks: it runs `site`, then looks again."""

    def find_spec(
        self, name: str, path: "object" = None, target: "object" = None
    ) -> "ModuleSpec | None":
        if path is not None:
            return None
        sys.meta_path.remove(self)
        import site

        site.main()
        specs = (finder.find_spec(name, None) for finder in sys.meta_path)
        return next((spec for spec in specs if spec), None)


def show_help(*topics: object) -> None:
    import pydoc

    pydoc.help(*topics)


def start() -> None:
    top, entry = sys.argv[1], sys.argv[1] + sys.argv[2]
    folders = sys.argv[2].split("/")[:-1]
    package = ".".join(["_submission", *folders])
    sys.argv[:3] = [entry]
    if sys.platform == "win32":
        # A program must read and print the same bytes on every system.
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            stream.reconfigure(newline="\n")
    else:
        import posix

        # A pool ends its workers with SIGTERM, which is no timeout.
        posix.register_at_fork(after_in_child=lambda: _signal.signal(_signal.SIGTERM, _signal.SIG_DFL))
    # The entry's folder, then each one above it: a driver in tests/ imports the code beside that.
    sys.path[:1] = [top + "/".join(folders[:depth]) for depth in range(len(folders), -1, -1)]
    sys.path[len(folders)] = top[:-1]
    sys.meta_path.append(LazySiteFinder())
    sys.excepthook = on_exception
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    _signal.signal(_signal.SIGTERM, on_sigterm)
    vars(builtins).update(exit=exit_program, quit=exit_program, help=show_help)
    # With the top folder as a package, relative imports work as they do under `python -m`.
    sys.modules["_submission"] = type(sys)("_submission")
    sys.modules["_submission"].__path__ = [top[:-1]]
    module = type(sys)("__main__")
    vars(module).update(__file__=entry, __builtins__=builtins, __package__=package)
    vars(module).update(__cached__=None)
    sys.modules["_whymark"], sys.modules["__main__"] = sys.modules["__main__"], module
    with open(entry, "rb") as file:
        source = file.read()
    if notebooks := sys.modules.get("whymark_notebook"):
        notebooks.install(top, lambda error: on_exception(type(error), error, error.__traceback__, "cell"))
    if notebooks and notebooks.is_script(source):
        notebooks.Kernel(vars(module), entry).run_all(passes=SystemExit)
    else:
        exec(compile(source, entry, "exec"), vars(module))  # noqa: S102


def exit_program(code: "str | int | None" = None) -> None:
    raise SystemExit(code)


start()
