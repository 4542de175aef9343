"""Small archives, and the command that segments them."""

import json
import signal
import subprocess
import sys

from click.testing import CliRunner

from storyseam.cli import main
from tests.shared_data import REPOSITORY

EXAMPLES = REPOSITORY / "examples"
MANY = 50


def write_many(folder):
    folder.mkdir()
    text = (EXAMPLES / "programme.txt").read_text()
    for index in range(MANY):
        # Parts are packed by size, and spaces are quick to segment.
        (folder / f"{index:02}.txt").write_text(text[index * 50 :].ljust(100_000))
    (folder / "25.bin").write_bytes(bytes(range(256)))
    return folder


def write_bulletin(path, place):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"The {place} is open again. Crews worked on it all night.")


def batch(*arguments):
    return CliRunner().invoke(main, ["batch", *map(str, arguments)])


def start_batch(*arguments):
    command = [sys.executable, "-m", "storyseam", "batch", *map(str, arguments)]
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell's background job would ignore it.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def results(output):
    found = (record for path in output.glob("results/*") for record in lines_of(path))
    return sorted(found, key=lambda record: (record["source"], record["id"]))


def summary(output):
    return json.loads((output / "summary.json").read_text())


def published(output):
    """Every file that a reader of the folder sees."""
    paths = (path for path in output.rglob("*.*") if "_state" not in path.parts)
    return {path: path.read_bytes() for path in paths}


def contents(output):
    paths = [output / "rejects.jsonl", *output.glob("results/*")]
    return {path.name: path.read_bytes() for path in paths}


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [*map(without_nulls, value)] if isinstance(value, list) else value
