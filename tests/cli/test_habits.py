"""What every command does alike. Signals, pipes and terminals need a real process."""

import json
import os
import pty
import signal
import subprocess
import sys
import termios
from importlib.metadata import version

import click
import pytest
from click.testing import CliRunner

import storyseam
from storyseam.cli import main

STORYSEAM = [sys.executable, "-m", "storyseam"]
COMMANDS = [
    name
    for name in main.list_commands(click.Context(main))
    if main.get_command(click.Context(main), name)
]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text(json.dumps({"id": "show", "sentences": [{"text": "Good evening."}]}))
    return str(path)


def test_version():
    assert CliRunner().invoke(main, "--version").stdout == f"storyseam {version('storyseam')}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name):
    run = CliRunner().invoke(main, [name, "--help"])
    assert run.exit_code == 0
    assert f"storyseam {name} " in run.stdout.partition("\n")[2]


def test_help_loads_no_framework():
    command = [sys.executable, "-X", "importtime", "-m", "storyseam", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"tensorflow", "keras", "apache_beam", "mlflow", "onnxruntime", "grpc"}


@pytest.mark.parametrize("name", ["options", "sgment", "../errors"])
def test_unknown_command(name):
    run = CliRunner().invoke(main, [name])
    assert run.exit_code == 2
    assert "No such command" in run.stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("storyseam seg", "segment"), ("storyseam segment --format y", "youtube")],
)
def test_shell_completion(typed, offered):
    env = {
        "_STORYSEAM_COMPLETE": "bash_complete",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    assert CliRunner().invoke(main, env=env).stdout == f"plain,{offered}\n"


def test_a_missing_extra_says_how_to_install_it(corpus, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    monkeypatch.setattr(storyseam, "load", lambda *_, **__: __import__("tensorflow"))
    run = CliRunner().invoke(main, ["segment", corpus])
    assert run.exit_code == 2
    assert 'pip install ".[pipeline]"' in run.stderr


@pytest.mark.parametrize("arguments", [["gone\x1b[2J"], ["a.txt", "-o", "gone\x1b[2J.pdf"]])
def test_a_message_cannot_steer_the_terminal(arguments):
    run = CliRunner().invoke(main, ["segment", *arguments], color=True)
    assert "gone\ufffd[2J" in run.stderr


def test_a_closed_pipe_ends_quietly(corpus):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*STORYSEAM, "segment", corpus], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_ctrl_c_ends_quietly(corpus):
    with subprocess.Popen(
        [*STORYSEAM, "segment", corpus, "-"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background would pass on its own deafness to SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # The first result shows that it is under way; it then waits for standard input.
        assert process.stdout.readline().startswith(b"show: ")
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


def test_progress_shows_on_a_terminal_only(corpus):
    command = [*STORYSEAM, "segment", corpus, corpus]
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    seen = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=True)
    os.close(terminal)
    assert b"0/2" in os.read(screen, 4096)
    os.close(screen)
    piped = subprocess.run(command, capture_output=True, check=True)
    assert (piped.stdout, piped.stderr) == (seen.stdout, b"")
