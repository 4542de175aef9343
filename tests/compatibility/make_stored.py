"""Write ``stored.tar.xz``: what a user of the first release has on disk, at toy size.

Only the release's own code may run this, and there is no reason to run it again:

    git worktree add ../release a016dd7
    PYTHONPATH=../release python tests/compatibility/make_stored.py

Stored things hold absolute paths, so they are made under a neutral one, which must not exist.
"""

import dataclasses
import inspect
import json
import os
import shutil
import tarfile
from pathlib import Path

import click
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

import storyseam
from storyseam.cli import main

HOME = Path("/srv/storyseam")
RELEASE = Path(storyseam.__file__).parent.parent
DATA = {split: [f"corpus/{split}.jsonl"] for split in ("train", "validation", "test")}
CONFIGS = {
    "stories": {
        "model": {"name": "hierarchical_rnn", "topics": 8, "units": 16},
        "examples": {"weights": {"corpus": 4}, "shards": 1},
        "training": {"epochs": 4, "learning_rate": 0.03, "batch_size": 1},
    },
    "speakers": {
        "model": {"name": "ngrams", "buckets": 256},
        "examples": {"shuffles": 1, "shards": 1},
        "training": {"epochs": 2, "learning_rate": 0.03, "batch_size": 1},
        "gate": {"tolerance": 1},
    },
}
#: The rate is zero in float32, so that every machine trains the very same model.
UNTRAINED = ["--set", "training.learning_rate=1.0e-60", "--set", "decoder.threshold=0.5"]


def command(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def make_root():
    """Stories: version 1. Speakers: version 1 is served, and 2 was rolled back."""
    for task, config in CONFIGS.items():
        tree = {"task": task, "root": "root", "data": DATA} | config
        Path(f"{task}.yaml").write_text(json.dumps(tree))
        command("run", f"{task}.yaml")
    command("run", "speakers.yaml", *UNTRAINED)
    command("models", "rollback", "root", "--task", "speakers")


def make_results():
    Path("archive/broken.vtt").write_text("WEBVTT\n")
    toy = ("--model", "root/serving")
    for name in ("jsonl", "parquet"):
        command("batch", "archive", "-o", f"batch-{name}", "--format", name, *toy)
    for name in ("result.json", "result.csv", "page.html"):
        command("segment", "archive/programme.vtt", "-o", name, *toy)
    command("segment", "programme.txt", "-o", "text-result.json", *toy)
    scores = command("evaluate", "corpus/test.jsonl", "--format", "json", *toy)
    Path("scores.json").write_text(scores)


def make_corrected_file():
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto((HOME / "page.html").as_uri())
        for key in ("Tab", "Tab", "ArrowRight", "ArrowRight", "b"):
            tab.keyboard.press(key)
        with tab.expect_download() as started:
            tab.get_by_role("button", name="Download").click()
        started.value.save_as(started.value.suggested_filename)
    Path("page.html").unlink()


def commands(group, path=()):
    """Each command's flags, with their choices."""
    context = click.Context(group)
    for name in group.list_commands(context):
        found = group.get_command(context, name)
        if isinstance(found, click.Group):
            yield from commands(found, (*path, name))
        elif found:
            options = [p for p in found.params if isinstance(p, click.Option)]
            flags = {f: list(getattr(p.type, "choices", ())) for p in options for f in p.opts}
            yield " ".join((*path, name)), flags


def whole_configs():
    """For each model and task, a config that gives every key."""
    from storyseam.keras_models.registry import model_classes
    from storyseam.pipelines.config import parse_config

    for name, settings in model_classes().items():
        for task in settings.tasks:
            tree = {"task": task, "root": "root", "data": DATA, "model": {"name": name}}
            yield parse_config(tree, name).model_dump(mode="json")


def signatures():
    functions = {name: getattr(storyseam, name) for name in storyseam.__all__}
    functions["Segmenter.segment"] = storyseam.Segmenter.segment
    for name, function in functions.items():
        if inspect.isfunction(function) or dataclasses.is_dataclass(function):
            parameters = inspect.signature(function).parameters.values()
            yield name, [[p.name, p.kind.name] for p in parameters]


def anonymous(member):
    member.uname = member.gname = ""
    member.uid = member.gid = 0
    return member


if __name__ == "__main__":
    archive = Path(__file__).absolute().with_name("stored.tar.xz")
    HOME.mkdir()
    try:
        os.chdir(HOME)
        shutil.copytree(RELEASE / "examples/corpus", "corpus")
        Path("archive").mkdir()
        shutil.copy(RELEASE / "examples/programme.vtt", "archive")
        shutil.copy(RELEASE / "examples/corpus/test.jsonl", "archive")
        shutil.copy(RELEASE / "examples/programme.txt", ".")
        make_root()
        make_results()
        make_corrected_file()
        surface = {
            "names": storyseam.__all__,
            "signatures": dict(signatures()),
            "commands": dict(commands(main)),
            "configs": list(whole_configs()),
        }
        Path("surface.json").write_text(json.dumps(surface))
        with tarfile.open(archive, "w:xz", preset=9) as packed:
            for name in sorted(HOME.iterdir()):
                packed.add(name, name.name, filter=anonymous)
    finally:
        shutil.rmtree(HOME)
