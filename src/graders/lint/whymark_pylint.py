"""Runs pylint so that it prints `file:line: text [rule]`, and imports none of the files that it checks."""

import gc
import importlib
import os
import pkgutil
import sys
from importlib.machinery import FileFinder
from types import ModuleType
from typing import NoReturn

OPTIONS = ["--persistent=n", "--jobs=1", "--reports=n", "--score=n", "--output-format=text", "--exit-zero"]


def find_nothing_in_work(folder: str) -> FileFinder:
    """pylint puts the checked folders on the path, where a `json.py` would replace a module of its own."""
    if not (os.path.realpath(folder) + os.sep).startswith(os.path.realpath(".") + os.sep):
        raise ImportError
    return FileFinder(folder)


def load_pylint() -> ModuleType:
    sys.path_hooks.insert(0, find_nothing_in_work)
    # It makes many objects, and hardly any garbage.
    gc.set_threshold(200_000)
    try:
        return importlib.import_module("pylint.lint")
    except ModuleNotFoundError:
        sys.exit("pylint is not installed; run `whymark setup` on the spec")


def check(lint: ModuleType, config: str, *files: str) -> NoReturn:
    """Ends without Python's own clearing up, which takes a tenth of the time."""
    try:
        lint.Run([f"--rcfile={config}", *OPTIONS, "--msg-template={path}:{line}: {msg} [{symbol}]", *files])
    except SystemExit as end:
        if end.code:
            raise
    sys.stdout.flush()
    os._exit(0)


def end_turn(token: str, *fields: object) -> None:
    record = "".join(f"{len(str(field))}:{field}" for field in fields) + "\n"
    os.write(2, f"\x01{token}{len(record):04x}{record}\x01{token}0000".encode())


def serve(lint: ModuleType, config: str, requests: str) -> None:
    """Checks each submission in a fork, as `languages/build/call_server.rs` says."""
    for checker in pkgutil.iter_modules(importlib.import_module("pylint.checkers").__path__):
        importlib.import_module(f"pylint.checkers.{checker.name}")
    importlib.import_module("astroid").MANAGER.bootstrap()
    gc.freeze()
    end_turn(input(), "ready")
    for token in sys.stdin:
        if not (child := os.fork()):
            with open(requests + "arguments", encoding="utf-8") as files:
                check(lint, config, *files.read().split("\0"))
        end_turn(token.strip(), "ended", "failed" if os.waitpid(child, 0)[1] else 0, 0, 0)


if sys.argv[1] == "--serve":
    serve(load_pylint(), *sys.argv[2:])
else:
    check(load_pylint(), *sys.argv[1:])
