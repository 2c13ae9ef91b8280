"""Runs pylint so that it prints `file:line: text [rule]`, and imports none of the files that it checks."""

import importlib
import os
import sys
from importlib.machinery import FileFinder


def find_nothing_in_work(folder: str) -> FileFinder:
    """pylint puts the checked folders on the path, where a `json.py` would replace a module of its own."""
    if not (os.path.realpath(folder) + os.sep).startswith(os.path.realpath(".") + os.sep):
        raise ImportError
    return FileFinder(folder)


def main(config: str, *files: str) -> None:
    sys.path_hooks.insert(0, find_nothing_in_work)
    try:
        lint = importlib.import_module("pylint.lint")
    except ModuleNotFoundError:
        sys.exit("pylint is not installed; run `whymark setup` on the spec")
    options = ["--persistent=n", "--jobs=1", "--reports=n", "--score=n", "--output-format=text", "--exit-zero"]
    lint.Run([f"--rcfile={config}", *options, "--msg-template={path}:{line}: {msg} [{symbol}]", *files])


main(*sys.argv[1:])
