"""Small configs and corpora for the pipeline's tests."""

import json
import subprocess
import sys
from pathlib import Path

from mlflow import MlflowClient

from storyseam.components.artifacts import Artifact
from storyseam.pipelines.config import with_value
from storyseam.pipelines.run import run_pipeline
from tests.shared_data import REPOSITORY

SAMPLE = REPOSITORY / "examples/corpus"
DATA = {split: [str(SAMPLE / f"{split}.jsonl")] for split in ("train", "validation", "test")}
PAPER = {
    "task": "stories",
    "data": DATA,
    "model": {"name": "hierarchical_rnn", "topics": 8, "units": 16},
    "examples": {"weights": {"corpus": 4}},
    "training": {"epochs": 4, "learning_rate": 0.03, "batch_size": 1},
}


def tree(root, base=PAPER, **changes):
    """``training__epochs=2`` sets ``training.epochs``."""
    config = base | {"root": str(root)}
    for key, value in changes.items():
        config = with_value(config, key.replace("__", "."), value)
    return config


def run(root, base=PAPER, **changes):
    return run_pipeline(tree(root, base, **changes), "config.yaml")


def start(root, **changes):
    """The command, in a process of its own."""
    config = root.parent / "config.yaml"
    config.write_text(json.dumps(tree(root, **changes)))
    command = [sys.executable, "-m", "storyseam", "run", config]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def read_until(process, words):
    assert any(words in line for line in process.stdout), f"it ended before saying {words!r}"


def mlflow_of(root):
    return MlflowClient(f"sqlite:///{root}/mlflow.db", f"sqlite:///{root}/mlflow.db")


def ran(report):
    return [stage["stage"] for stage in report["stages"] if not stage["reused"]]


def artifact(report, stage, kind=Artifact):
    key = next(entry["key"] for entry in report["stages"] if entry["stage"] == stage)
    return kind(f"{report['config']['root']}/artifacts/{stage}/{key}")


def records(split="train"):
    return [json.loads(line) for line in (SAMPLE / f"{split}.jsonl").read_text().splitlines()]


def write_lines(path: Path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join((x if isinstance(x, str) else json.dumps(x)) + "\n" for x in lines))
    return str(path)
