"""Words a second from plain text to stories, and F1, beside the quickest peer and the release."""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import storyseam
from benchmarks.speed import segmenters
from benchmarks.speed.common import Target
from storyseam.decoding.cut import TOLERANCE_WORDS
from storyseam.evaluation.metrics import Counts, match_boundaries

PEERS_PYTHON = ".peers/bin/python"
#: The segmenters take turns, so that a busy spell on the machine slows them all. Each pass is a new
#: process. One drops out when its passes add up to so many seconds.
_ROUNDS, _ENOUGH_SECONDS = 11, 8
#: The first release, whose ``accurate`` ran in TensorFlow.
_RELEASE = "a016dd7"


class Split:
    def __init__(self, path: Path) -> None:
        transcripts = storyseam.read_all(path)
        self.texts = ["\n".join(s.text for s in each.sentences) for each in transcripts]
        places = (np.cumsum([0, *(s.word_count for s in each.sentences)]) for each in transcripts)
        self._true = [
            at[t.story_starts()].tolist() for at, t in zip(places, transcripts, strict=True)
        ]

    def f1(self, answer: dict) -> float:
        pairs = zip(self._true, answer["starts"], strict=True)
        return sum((match_boundaries(*pair, TOLERANCE_WORDS) for pair in pairs), Counts()).f1


def ask(name: str, texts: list[str], warm_up: str, setting: str | None, code: str) -> list[dict]:
    """``code`` is the folder that storyseam is imported from."""
    request = {"name": name, "texts": texts, "warm_up": warm_up, "setting": setting}
    done = subprocess.run(
        [PEERS_PYTHON if name in segmenters.PEERS else sys.executable, "-P", segmenters.__file__],
        input=json.dumps(request),
        env=os.environ | {"PYTHONPATH": code},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise SystemExit(f"{name} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def race(data: Path, names: list[str], release: str = "") -> list[float]:
    """Prints a table, and returns each segmenter's words a second."""
    corpus = data / "stories/bbc_global_news"
    validation, test = (Split(corpus / f"{name}.jsonl.gz") for name in ("validation", "test"))
    words, warm_up = sum(len(text.split()) for text in test.texts), validation.texts[0]
    settings = dict.fromkeys(segmenters.OURS, "default") | {
        name: max(ask(name, validation.texts, warm_up, None, ""), key=validation.f1)["setting"]
        for name in names
        if name in segmenters.PEERS
    }
    passes: dict[str, list[dict]] = {name: [] for name in names}
    for name in names * _ROUNDS:
        if sum(each["seconds"] for each in passes[name]) < _ENOUGH_SECONDS:
            code = release if name == segmenters.RELEASED else str(Path.cwd())
            passes[name] += ask(name, test.texts, warm_up, settings[name], code)
    rates = []
    print(f"\n{'':<28}{'words a second':>15}{'slowest':>9}{'quickest':>9}{'F1':>7}  setting")
    for name, done in passes.items():
        each = [words / one["seconds"] for one in done]
        rates.append(statistics.median(each))
        figures = f"{rates[-1]:>15,.0f}{min(each):>9,.0f}{max(each):>9,.0f}"
        print(f"{name:<28}{figures}{test.f1(done[0]):>7.3f}  {settings[name]}", flush=True)
    return rates


def run(data: Path) -> Iterator[Target]:
    with TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", _RELEASE])
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        names = ["chonkie, static vectors", *segmenters.OURS]
        chonkie, fast, with_turns, accurate, released = race(data, names, release)
    yield Target("fast without turns, over chonkie with static vectors", fast / chonkie, least=1.5)
    yield Target("fast with turns, over the same", with_turns / chonkie, least=1)
    yield Target("accurate without turns, over the released one", accurate / released, least=4)
