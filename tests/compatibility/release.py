"""The release's stored things (see ``make_stored.py``), and ways to compare with them."""

import json
import re
import socket
import subprocess
import sys
import tarfile
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

ARCHIVE = Path(__file__).with_name("stored.tar.xz")
(_SCRIPT,) = entry_points(group="console_scripts", name="storyseam")
main = _SCRIPT.load()

with tarfile.open(ARCHIVE) as _archive:
    #: The release's ``names``, ``signatures``, ``commands`` and ``configs``.
    SURFACE = json.load(_archive.extractfile("surface.json"))


def unpack(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


def command(*arguments, status=0):
    result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@contextmanager
def serving(folder, *flags):
    with socket.create_server(("127.0.0.1", 0)) as free:
        ports = ("--port=0", f"--rest_api_port={free.getsockname()[1]}")
    serve = [sys.executable, "-m", "storyseam", "serve", *ports, *flags]
    with subprocess.Popen(serve, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            log = ""
            while not (ready := re.search(r"Ready on (\S+) and (\S+)", log)):
                line = process.stderr.readline()
                assert line, log
                log += line
            yield SimpleNamespace(grpc=ready[1], rest=ready[2])
        finally:
            process.kill()


def read_json(path):
    return json.loads(Path(path).read_bytes())


def assert_holds(new, old, where=""):
    """``new`` has every field of ``old``, with its value. It may have more."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{where}.{key} is gone"
            assert_holds(new[key], value, f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{where}[{index}]")
    elif isinstance(old, float):
        assert new == pytest.approx(old, abs=2e-3), where
    else:
        assert new == old, where


def assert_same_cut(new, old):
    """Titles may improve, and the rest of a stored model's result may not change."""
    assert all(old["stories"][0].keys() <= story.keys() for story in new["stories"])
    spans = [{k: v for k, v in s.items() if k not in ("title", "keywords")} for s in old["stories"]]
    assert_holds(new, old | {"stories": spans})
