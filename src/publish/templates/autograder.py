"""Classroom 50 runs this in the student's checkout. It needs result.json, and exit code 0."""

import gzip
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
        whymark.write_bytes(gzip.decompress((BUNDLE / "whymark.gz").read_bytes()))
        whymark.chmod(0o755)
        command = [str(whymark), "check", str(BUNDLE), ".", "--no-cache", "--format=github"]
        reports = [f"--report=classroom50={RESULT}", f"--report=markdown={RELEASE_BODY}"]
        status = subprocess.run(command + reports, check=False).returncode
    # Lost points are a result. Anything else is the grader's fault, and must not become a zero.
    return 0 if status in (0, 1) else 3


if __name__ == "__main__":
    sys.exit(main())
