"""Calls the student's function that the first argument names, and prints what it returns."""

import contextlib
import sys

values = [int(word) for word in sys.stdin.read().split()]
with contextlib.redirect_stdout(sys.stderr):
    import sorting  # type: ignore[import-not-found]

    if sys.argv[1] == "arrange":
        result = sorting.arrange(values)
    else:
        result = sorting.find(values, int(sys.argv[2]))
print(result)
