"""Writes what pytest makes of each test file in this folder, for `whymark_pytest.py`. No test is run."""

import glob
import marshal
import pathlib
import sys

import pytest
from _pytest.assertion.rewrite import _rewrite_test

paths = [pathlib.Path(name) for name in glob.glob("tests/*.py")]
rewritten = {path.read_bytes(): marshal.dumps(_rewrite_test(path, None)[1]) for path in paths}  # type: ignore[arg-type]
pathlib.Path(sys.argv[1]).write_bytes(marshal.dumps({pytest.__version__: rewritten}))
