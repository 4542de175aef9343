"""Run the embedded server in a process of its own, for the length of a ``with`` block."""

import contextlib
import json
import os
import select
import subprocess
import sys
from collections.abc import Iterator
from typing import NamedTuple

from storyseam.errors import ServerError
from storyseam.serving.protocol.versions import served_tasks

START_SECONDS = 600
STOP_SECONDS = 40


class Server(NamedTuple):
    grpc: str
    rest: str
    pid: int


@contextlib.contextmanager
def running_server(serving_folder: str | os.PathLike[str]) -> Iterator[Server]:
    """Serve the folder's own tasks on free loopback ports, and yield once they are loaded.

    A model that cannot be loaded or warmed up raises ``ServerError``, with the reason.
    """
    models = json.dumps(served_tasks(serving_folder))
    # -P keeps the working folder, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", "storyseam.serving.server", models]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        try:
            if not select.select([process.stdout], [], [], START_SECONDS)[0]:
                raise ServerError(f"{serving_folder}: no server came up in {START_SECONDS} s.")
            if not (line := process.stdout.readline()):
                raise ServerError(
                    f"{serving_folder}: the server ended with status {process.wait()} before it "
                    "was ready. Its messages are on standard error."
                )
            if "error" in (reply := json.loads(line)):
                raise ServerError(reply["error"])
            yield Server(**reply, pid=process.pid)
        finally:
            process.terminate()
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
