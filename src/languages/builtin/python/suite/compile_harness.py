"""Writes the bytecode of each module in this folder to one file, as records of a path and its contents."""

import glob
import importlib.util
import py_compile
import sys

with open(sys.argv[1], "wb") as output:
    for source in sorted(glob.glob("whymark_*.py")):
        path = f"{source}c" if source == "whymark_harness.py" else importlib.util.cache_from_source(source)
        py_compile.compile(source, path, doraise=True, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
        with open(path, "rb") as file:
            output.writelines(b"%d:%s" % (len(field), field) for field in (path.encode(), file.read()))
        output.write(b"\n")
