"""The whole loop on the sample corpus: fine-tune, push, serve, and segment through the server."""

import shlex
import subprocess
import sys

from storyseam.cli.commands.run import NOT_PUSHED
from storyseam.serving.server.launch import running_server

ROOT = "runs/demo"
PROGRAMME = "examples/programme.vtt"


def storyseam(*arguments: str) -> None:
    print(f"\n$ storyseam {shlex.join(arguments)}", flush=True)
    status = subprocess.call([sys.executable, "-m", "storyseam", *arguments])
    if status not in (0, NOT_PUSHED):  # Kept back by the gate, an earlier version is served.
        sys.exit(status)


storyseam("run", "pipelines/configs/demo.yaml")
with running_server(f"{ROOT}/serving") as server:
    storyseam("segment", PROGRAMME, "--server", server.rest)
    storyseam("segment", PROGRAMME, "--server", server.rest, "-o", f"{ROOT}/programme.html")
print(f"\nOpen {ROOT}/programme.html to read it, and run `make mlflow` to see the run.")
