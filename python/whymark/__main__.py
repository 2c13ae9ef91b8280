"""`python -m whymark`, for when pip's folder of programs is not on PATH, as is usual on Windows."""

import os
import signal
import subprocess
import sys
from importlib import metadata


def main() -> int:
    name = "whymark.exe" if os.name == "nt" else "whymark"
    installed = (str(file.locate()) for file in metadata.files("whymark") or [] if file.name == name)
    program = next(filter(os.path.isfile, installed), None)
    if program is None:
        print("error: the whymark program is missing; install the package again", file=sys.stderr)
        return 3
    command = [program, *sys.argv[1:]]
    if os.name != "nt":
        os.execv(program, command)
    # Windows has no exec that a shell waits for. The program gets Ctrl+C too, and cleans up.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
