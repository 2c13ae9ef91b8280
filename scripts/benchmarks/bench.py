"""What every row is given."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .timing import PROJECT, Timing, timed

CASES = 40
CLASS_SIZE = 300


@dataclass
class Bench:
    whymark: str
    # The row's own folder.
    top: Path
    rounds: int
    has_rivals: bool

    def grade(self, spec: str, submissions: Path) -> Timing:
        return timed([self.whymark, "grade", spec, str(submissions), "--out", f"{submissions}-results"], self.top)


Rows = dict[str, Callable[[Bench], None]]


def install_rivals(packages: list[str], program: str) -> str:
    """Gives the Python that has them."""
    home = PROJECT / "target/rivals"
    if not (home / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", *packages], check=True)
    return str(home / "bin/python")
