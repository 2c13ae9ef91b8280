"""Imports the installed packages once, and forks for each call, as `languages/build/call_server.rs` says.

No code of the student's runs in the server itself. Each child does what `python start.py` would.
"""

import sys

STARTING_MODULES = set(sys.modules)

import _ast
import _io
import _signal  # type: ignore[import-not-found]
import atexit
import gc
import os
import site
from _frozen_importlib_external import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, NoReturn

# Those of this file that lie beneath `start.py`'s.
OWN_FRAMES = 4


def end_turn(token: bytes, *fields: object) -> None:
    record = "".join(f"{len(str(field))}:{field}" for field in fields).encode() + b"\n"
    os.write(2, b"\x01%s%04x%s\x01%s0000" % (token, len(record), record, token))


def import_packages(names: "list[str]") -> None:
    """Leaves Python's own library alone, which is quick to import and may print or open a window."""
    own = set(sys.path) - set(os.environ.get("PYTHONPATH", "").split(os.pathsep))
    site.main()
    folders = [folder for folder in sys.path if folder not in own]
    for name in names:
        if PathFinder.find_spec(name.partition(".")[0], folders):
            try:
                __import__(name)
            except ModuleNotFoundError as error:
                # After `from pandas import Series`, one of the names is `pandas.Series`.
                if error.name != name:
                    raise


def can_fork(top: str) -> bool:
    """A child would lack a package's threads, and a student's `random.py` would lose to the loaded one."""
    submitted = set()
    for folder, _, files in os.walk(top):
        submitted |= {name[:-3] for name in files if name.endswith(".py")}
        if "__init__.py" in files:
            submitted.add(os.path.basename(folder))
    has_threads = "threading" in sys.modules and sys.modules["threading"].active_count() > 1
    return not has_threads and submitted.isdisjoint(sys.modules.keys() - STARTING_MODULES)


def compiled(path: str, flags: int = 0) -> "Any":
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", flags)


def prepared_harness(path: str) -> "dict[str, object]":
    """The names with which `start.py` runs only the harness's last statement. The others only define things,
    which takes longer than most calls."""
    tree, defined = compiled(path, _ast.PyCF_ONLY_AST), {"__name__": "__main__"}
    last = compile(_ast.Module([tree.body.pop()], []), path, "exec")
    exec(compile(tree, path, "exec"), defined)  # noqa: S102
    return {"__name__": "__main__", "compile": lambda *_: last, "exec": lambda code, _: exec(code, defined)}  # noqa: S102


def run_program(start: "CodeType", names: "dict[str, object]") -> int:
    """Returns the exit code."""
    try:
        exec(start, names)  # noqa: S102
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException:  # noqa: BLE001 - the student's code can raise anything.
        error: Any = sys.exc_info()
        sys.excepthook(*error)
        return 1
    return 0


def flush_files() -> None:
    """The frozen objects of the server are not among those of `gc`."""
    files: list[Any] = [one for one in gc.get_objects() if issubclass(type(one), _io._IOBase)]
    files += sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__
    for file in files:
        try:
            file.flush()
        except Exception:  # noqa: BLE001, S112 - it may be closed, or be any object of the student's.
            continue


def shut_down(module_count: int, finders: "list[Any]") -> None:
    """Does what a program can notice of Python's own ending, which would take longer than most calls."""
    threading: Any = sys.modules.get("threading")
    if threading:
        threading._shutdown()
    atexit._run_exitfuncs()
    flush_files()
    sys.meta_path[:] = finders
    # Modules are in the order of their import. Reading the older ones would copy the pages that they lie on.
    for name in [name for name, _ in zip(reversed(sys.modules), range(len(sys.modules) - module_count))]:
        del sys.modules[name]
    sys.modules.pop("__main__", None)
    gc.collect()
    flush_files()


def make_call(start: "CodeType", harness: "dict[str, object]", token: bytes, requests: str) -> "NoReturn":
    module_count, finders, code = len(sys.modules), list(sys.meta_path), 1
    try:
        os.environ["WHYMARK_CHANNEL"] = token.decode()
        with open(requests + "arguments", "rb", 0) as arguments, open(requests + "input", "rb", 0) as given:
            sys.argv += map(os.fsdecode, arguments.read().split(b"\0"))
            os.dup2(given.fileno(), 0)
        stdin = open(0, encoding=sys.stdin.encoding, errors=sys.stdin.errors, newline="\n", closefd=False)  # noqa: SIM115
        vars(sys).update(stdin=stdin, __stdin__=stdin)
        # Python's own generator is seeded afresh after a fork, and NumPy's is not.
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()
        sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
        code = run_program(start, harness)
        shut_down(module_count, finders)
    finally:
        os._exit(code)


def pass_on(number: int, frame: object) -> None:
    """A call that is out of time reports its own line. The sandbox may refuse a signal to one process."""
    _signal.signal(number, _signal.SIG_IGN)
    os.kill(0, number)


def serve() -> None:
    top, names, requests = sys.argv[1], sys.argv[3:-1], sys.argv[-1]
    del sys.argv[3:]
    token = os.read(0, 100).strip()
    import_packages(names)
    if not can_fork(top):
        return
    start, harness = compiled(f"{top}.whymark/start.py"), prepared_harness(top + sys.argv[2])
    sys.stdout.flush()
    sys.stderr.flush()
    _signal.signal(_signal.SIGTERM, pass_on)
    # A collection in a child would copy every page that holds an object.
    gc.freeze()
    # This empties Python's free lists, which each child would otherwise do.
    gc.collect()
    end_turn(token, "ready")
    while token := os.read(0, 100).strip():
        child = os.fork()
        if not child:
            make_call(start, harness, token, requests)
        _, status, usage = os.wait4(child, 0)
        code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else "signal"
        end_turn(token, "ended", code, int((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss << 10)


serve()
