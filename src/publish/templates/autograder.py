"""Classroom 50 runs this in the student's checkout. It needs result.json, and exit code 0."""

import lzma
import subprocess
import sys
import tempfile
from pathlib import Path

BUNDLE = Path(__file__).resolve().parent
RESULT = Path("result.json")
RELEASE_BODY = Path("release-body.md")


def main() -> int:
    # A file of either name in the repository must not pass for ours, nor redirect ours.
    for output in (RESULT, RELEASE_BODY):
        output.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        whymark = Path(folder, "whymark")
        whymark.write_bytes(lzma.decompress((BUNDLE / "whymark.xz").read_bytes()))
        whymark.chmod(0o755)
        steps = [[str(whymark), "setup", str(BUNDLE)]]
        if (BUNDLE / "install-toolchains").exists():
            steps.insert(0, ["bash", str(BUNDLE / "install-toolchains"), "."])
        if any(subprocess.run(step, check=False).returncode for step in steps):
            return 3
        command = [str(whymark), "check", str(BUNDLE), ".", "--no-cache", "--format=github"]
        command += filter(None, ["@FLAGS@"])
        reports = [f"--report=classroom50={RESULT}", f"--report=markdown={RELEASE_BODY}"]
        status = subprocess.run(command + reports, check=False).returncode
    # Lost points are a result. Anything else is the grader's fault, and must not become a zero.
    return 0 if status in (0, 1) else 3


if __name__ == "__main__":
    sys.exit(main())
