"""Fits `multiprocessing` to the sandbox. It runs before `start.py`."""

import multiprocessing
import os
import socket
import sys

POOL_SIZE = 2

# A pool's default size must fit the limit on processes, however large the machine is.
vars(os).update(cpu_count=lambda: POOL_SIZE, process_cpu_count=lambda: POOL_SIZE)
if sys.platform == "linux":
    try:
        socket.socket(socket.AF_UNIX).close()
    except OSError:
        # The default since 3.14, forkserver, needs a socket. `set_start_method` would make the
        # program's own call of it fail.
        default = vars(multiprocessing.context)["_default_context"]
        default._default_context = multiprocessing.get_context("fork")
