"""A sleeping fork of the harness, which goes on with the other tests when one hangs or ends the process.

That saves starting the framework and collecting the tests again. It must be just what a new process would
be, so there is none if collecting did anything that a fork or a cleared folder would lose.
"""

import _signal  # type: ignore[import-not-found]
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from whymark_suite import Channel

# As in `sandbox/protocol.rs`.
TAKE_OVER = b"take over\n"


def outside_state(folders: "list[str]") -> object:
    """The files, open files, threads and timers. Where these cannot be told, it equals no other state."""
    if sys.platform != "linux":
        return object()
    try:
        paths = [os.path.join(at, name) for top in folders for at, inner, own in os.walk(top) for name in inner + own]
        files = {path: os.lstat(path).st_ctime_ns for path in paths}
        links = [f"/proc/self/fd/{number}" for number in os.listdir("/proc/self/fd")]
        opened = [os.readlink(link) for link in links if os.path.lexists(link)]
        threads = len(os.listdir("/proc/self/task"))
    except OSError:
        return object()
    timers = [_signal.getitimer(timer) for timer in (_signal.ITIMER_REAL, _signal.ITIMER_PROF, _signal.ITIMER_VIRTUAL)]
    return files, [name for name in opened if name != os.devnull], threads, timers, _signal.getsignal(_signal.SIGCHLD)


def fork_standby(channel: "Channel") -> bool:
    """Returns false at once, and true in the fork when that has taken over."""
    # Python seeds its generator afresh after a fork, and the harness resets this signal.
    random: Any = getattr(sys.modules.get("random"), "_inst", None)
    seed, handler, folder = random and random.getstate(), _signal.getsignal(_signal.SIGTERM), os.getcwd()
    channel.flush()
    until_end, held_open = os.pipe()
    # With a second fork it is no child of the tests, which may wait for all of theirs.
    if middle := os.fork():
        os.close(until_end)
        os.waitpid(middle, 0)
        return False
    os.setsid()
    standby = os.fork()
    channel.pid = os.getpid()
    if standby:
        channel.send("standby", standby)
        os._exit(0)
    os.close(held_open)
    os.read(until_end, 1)
    os.close(until_end)
    received = b""
    while not received.endswith(TAKE_OVER):
        received += os.read(channel.turns, 1) or os._exit(0)
    os.read(channel.turns, 64)
    os.setsid()
    os.chdir(folder)
    _signal.signal(_signal.SIGTERM, handler)
    if random:
        random.setstate(seed)
    return True
