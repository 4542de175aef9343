"""Standard streams that are closed, full, or take part of a write."""

import json
import os
import resource
import subprocess
import sys

import pytest

from tests.shared_data import REPOSITORY

STORYSEAM = [sys.executable, "-m", "storyseam"]
CORPUS = str(REPOSITORY / "examples/corpus/train.jsonl")
SEGMENT = ["segment", str(REPOSITORY / "examples/programme.vtt"), "--no-turns"]
UNBUFFERED = os.environ | {"PYTHONUNBUFFERED": "1"}


def with_closed(descriptor, arguments):
    return subprocess.run(
        [*STORYSEAM, *arguments], capture_output=True, preexec_fn=lambda: os.close(descriptor)
    )


@pytest.mark.parametrize("arguments", [SEGMENT, ["evaluate", CORPUS], ["segment", "--help"]])
def test_a_write_that_is_cut_short_is_an_error(tmp_path, arguments):
    with (tmp_path / "output").open("wb") as file:
        run = subprocess.run(
            [*STORYSEAM, *arguments],
            stdout=file,
            stderr=subprocess.PIPE,
            env=UNBUFFERED | {"PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert (run.returncode, run.stderr.count(b"\n")) == (2, 1)
    assert b"standard output: cannot write" in run.stderr


def test_a_pipe_that_does_not_block_gets_everything():
    reader, writer = os.pipe2(os.O_NONBLOCK)
    command = [*STORYSEAM, "segment", CORPUS, CORPUS, "--format", "json"]
    with subprocess.Popen(command, stdout=writer, env=UNBUFFERED) as process:
        os.close(writer)
        os.set_blocking(reader, True)
        with os.fdopen(reader, "rb", buffering=0) as pipe:
            output = b"".join(iter(lambda: pipe.read(1), b""))
    assert process.returncode == 0
    assert len(output) > 65_536  # More than a pipe holds.
    ids = [json.loads(line)["id"] for line in output.splitlines()]
    assert ids[: len(ids) // 2] * 2 == ids


@pytest.mark.parametrize(("descriptor", "arguments"), [(0, ["segment", "-"]), (1, SEGMENT)])
def test_a_closed_stream_that_is_needed_gets_one_message(descriptor, arguments):
    run = with_closed(descriptor, arguments)
    assert (run.returncode, run.stderr.count(b"\n")) == (2, 1)


@pytest.mark.parametrize("descriptor", [0, 1, 2])
def test_a_closed_stream_that_is_not_needed_does_no_harm(tmp_path, descriptor):
    run = with_closed(descriptor, [*SEGMENT, "-o", str(tmp_path / "chapters.vtt")])
    assert run.returncode == 0
    assert (tmp_path / "chapters.vtt").read_text().startswith("WEBVTT")
