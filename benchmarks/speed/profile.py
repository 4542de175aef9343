"""Where the time of ``fast`` goes, and how near its networks come to the machine's limit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.speed.common import WORDS_AN_HOUR, Target, matrix_flops, talk
from storyseam import bundled, titles
from storyseam.decoding.by_settings import decode_stories
from storyseam.decoding.limits import Limits
from storyseam.scoring import TASKS, Task
from storyseam.sentences import split_text
from storyseam.serving.onnx_scorer import fast_scorer
from storyseam.text import TextPreparation, Tokenizer

_HOURS = 10


def dense_flops(task: Task, tokens: int, sentences: int) -> int:
    """Of the products with trained matrices, each applied to every token or every sentence."""
    with np.load(bundled.folder("fast", task) / "weights.npz") as weights:
        matrices = {k: w.size for k, w in weights.items() if w.ndim > 1 and "_common" not in k}
    per_token = ("_tokens_", "_lexical")
    return sum(
        2 * size * (tokens if any(part in key for part in per_token) else sentences)
        for key, size in matrices.items()
    )


def run(data: Path) -> Iterator[Target]:
    spent: dict[str, float] = {}

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        spent[step] = spent.get(step, 0) + time.perf_counter() - began

    tokenizer = Tokenizer(TextPreparation.from_json((bundled.VECTORS / "text.json").read_text()))
    scorers, flops = {task: fast_scorer(task) for task in TASKS}, dict.fromkeys(TASKS, 0)
    titles.describe([["Load the lexicon."]])
    for hour in np.array_split(np.array(talk(data, _HOURS * WORDS_AN_HOUR), object), _HOURS):
        text, scores = " ".join(hour), {}
        with timed("splitting"):
            sentences = split_text(text)
        texts = [sentence.text for sentence in sentences]
        for task, scorer in scorers.items():
            with timed(f"{task} scores"):
                scores[task] = scorer.score(texts)
            flops[task] += dense_flops(task, len(tokenizer.encode(texts)[0]), len(texts))
        with timed("decoding"):
            cut = decode_stories(scores["stories"], sentences, Limits())
        stories = [list(story) for story in np.split(np.array(texts, object), cut.starts)]
        with timed("titles"):
            titles.describe(stories)
    print(f"\nfast, ms for an hour's talk (matrix rate: {matrix_flops() / 1e9:.0f} GFLOP/s)")
    for step, total in spent.items():
        work = flops.get(step.removesuffix(" scores"))
        share = f", {work / total / matrix_flops():.0%} of the matrix rate" if work else ""
        print(f"  {step}: {1000 * total / _HOURS:.1f}{share}")
    yield from ()
