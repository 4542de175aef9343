"""Every command, flag and config key."""

import json
from pathlib import Path

import click
import pytest

from tests.compatibility.release import (
    SURFACE,
    assert_holds,
    assert_same_cut,
    command,
    main,
    read_json,
)

LIMITS = (
    "--min-words=40",
    "--max-words=900",
    "--min-seconds=10",
    "--stories=3",
    "--sensitivity=0.6",
)
OPENINGS = {
    "text": "programme",
    "json": "{",
    "csv": "id,story,",
    "markdown": "#",
    "vtt": "WEBVTT",
    "podcast": "{",
    "youtube": "0:00 ",
    "ffmetadata": ";FFMETADATA1",
    "html": "<!doctype html",
}


@pytest.mark.parametrize("name", SURFACE["commands"])
def test_every_flag_and_choice_is_still_there(name):
    found = main
    for word in name.split():
        found = found.get_command(click.Context(found), word)
    flags = {flag: option for option in found.params for flag in option.opts}
    for flag, choices in SURFACE["commands"][name].items():
        assert flag in flags
        for choice in choices:
            assert flags[flag].type.convert(choice, flags[flag], None) == choice
    assert "Usage:" in command(*name.split(), "-h").stdout


def test_the_version():
    assert command("--version").stdout.startswith("storyseam ")


@pytest.mark.parametrize("name", SURFACE["commands"]["segment"]["--format"])
def test_segment_writes_every_format(stored, name):
    flags = ("--format", name, "--input-format=vtt", "--no-turns", "--model=fast", *LIMITS)
    printed = command("segment", stored / "archive/programme.vtt", *flags).stdout
    assert printed.lower().startswith(OPENINGS[name].lower())


def test_segment_replaces_its_earlier_output(home):
    old, columns = read_json("result.json"), Path("result.csv").read_text().splitlines()[0]
    command("segment", "archive/programme.vtt", "-o", "result.json", "--model", "root/serving")
    assert_same_cut(read_json("result.json"), old)
    command("segment", "archive/programme.vtt", "--output", "result.csv")
    assert Path("result.csv").read_text().startswith(columns)
    command("segment", "corpus/test.jsonl", "programme.txt", "-o", "each/", "--format=json")
    assert len(list(Path("each").glob("*.json"))) == 3
    Path("show.mp3").touch()
    command("segment", "archive/programme.vtt", "--media=show.mp3", "-o", "page.html")
    assert "show.mp3" in Path("page.html").read_text()
    command("segment", "archive/broken.vtt", status=2)


@pytest.mark.parametrize("choice", ["--server-version=1", "--server-label=stable"])
def test_segment_and_evaluate_use_a_server(stored, server, choice):
    flags = (f"--server={server.grpc}", "--server-model=stories", choice, "--timeout=120")
    flags += ("--header", "x-team: news", "--format=json")
    result = json.loads(command("segment", stored / "programme.txt", *flags).stdout)
    assert_same_cut(result, read_json(stored / "text-result.json"))
    scores = json.loads(command("evaluate", stored / "corpus/test.jsonl", *flags).stdout)
    assert_holds(scores, read_json(stored / "scores.json"))


@pytest.mark.parametrize("text", SURFACE["commands"]["evaluate"]["--text"])
def test_evaluate_takes_every_condition(stored, text):
    flags = ("--task=stories", f"--text={text}", "--input-format=corpus", "--format=table")
    assert "F1" in command("evaluate", stored / "corpus/test.jsonl", *flags, "--stories=3").stdout


def test_init(tmp_path):
    command("init", tmp_path / "news", "--task", "speakers")
    assert "task: speakers" in (tmp_path / "news/config.yaml").read_text()


def refusal_of_missing_data(folder, tree, *words):
    """A run looks for its data once it has accepted the whole config."""
    (folder / "config.yaml").write_text(json.dumps(tree | {"root": str(folder / "root")}))
    missing = ("--set", f"data.train=[{folder}/missing.jsonl]")
    return command(*words, folder / "config.yaml", *missing, status=2).stderr


@pytest.mark.parametrize("tree", SURFACE["configs"], ids=lambda t: f"{t['name']}-{t['task']}")
def test_every_config_key_is_accepted(tmp_path, tree):
    assert "no file matches" in refusal_of_missing_data(tmp_path, tree, "run")


@pytest.mark.parametrize("start", ["fast", "accurate"])
def test_a_config_that_fine_tunes_and_sweeps_is_accepted(tmp_path, start):
    tree = {"task": "stories", "start_from": start, "sweep": {"seed": [0, 1]}, "bundle": "bundle"}
    assert "no file matches" in refusal_of_missing_data(tmp_path, tree, "run")


def test_reproduce_takes_a_config(tmp_path):
    tree = {"task": "stories", "data": {"test": "test.jsonl"}, "model": "hierarchical_rnn"}
    assert "no file matches" in refusal_of_missing_data(tmp_path, tree, "reproduce", "stories")
