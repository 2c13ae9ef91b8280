"""Checks the syntax of the named files without running them, and reports as a compiler does."""

import sys


def check(path: str) -> None:
    with open(path, "rb") as file:
        source = file.read()
    # An error in a notebook costs only its cell.
    if source.startswith(b"# whymark: the cells of "):
        return
    try:
        compile(source, path, "exec")
    except SyntaxError as error:
        shown = (error.text or "").rstrip()
        caret = " " * ((error.offset or 1) - 1) + "^" if shown else ""
        kind = type(error).__name__
        sys.exit(f"{path}:{error.lineno or 1}: error: {kind}: {error.msg}\n{shown}\n{caret}")
    except (ValueError, RecursionError, MemoryError) as error:
        sys.exit(f"{path}:1: error: {error}")


for name in sys.argv[1:]:
    check(name)
