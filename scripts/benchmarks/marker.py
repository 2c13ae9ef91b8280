"""A client of the marking server."""

from __future__ import annotations

import json
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from typing import Any


class Commenter:
    """Speaks to a `whymark mark` as its page does, and gives each student new reusable comments."""

    def __init__(self, whymark: str, results: str, running: ExitStack) -> None:
        command = [whymark, "mark", results, "--no-open"]
        self.server = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
        running.callback(self.server.terminate)
        assert self.server.stdout
        self.url, self.given = self.server.stdout.readline().strip(), 0
        first = json.loads(self.post("exchange", {}))
        self.rows, self.revision = first["rows"], first["revision"]

    def post(self, path: str, body: Any) -> bytes:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return bytes(direct.open(self.url + path, json.dumps(body).encode()).read())

    def comment(self, student: int) -> int:
        """Returns the size of the answer."""
        row, self.given = self.rows[student], self.given + 1
        name = f"w{self.given:05}"
        wording = {"kind": "wording", "id": name, "text": f"Remark {name}", "reusable": True}
        comment = {"kind": "comment", "wording": name, "submission": row["submission"]}
        edits = [{"student": "", "before": [], "after": wording}, {"student": row["id"], "before": [], "after": comment}]
        answer = self.post("exchange", {"revision": self.revision, "student": row["id"], "has_work": True, "edits": edits})
        self.revision = json.loads(answer)["revision"]
        return len(answer)

    def processor_seconds(self) -> float:
        """Of all its threads. The number is that of `clock_getcpuclockid`, which Python lacks."""
        return time.clock_gettime((~self.server.pid << 3) | 2)
