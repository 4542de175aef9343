"""Where the time of ``fast`` goes, and how near its networks come to the machine's limit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.speed.common import WORDS_AN_HOUR, Target, matrix_flops, talk
from storyseam import bundled, titles
from storyseam.decoding.by_settings import decode_stories
from storyseam.options import Limits
from storyseam.scorer import TASKS, Scores, Task
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.local.onnx_scorer import network, tokenizer
from storyseam.text.sentences import split_text

_HOURS = 10


def dense_flops(task: Task, tokens: int, sentences: int) -> int:
    """Of the products with trained matrices, less those that are made once, on loading."""
    with np.load(bundled.folder("fast", task) / "weights.npz") as weights:
        return sum(
            2 * weight.size * (tokens if "_tokens_" in key else sentences)
            for key, weight in weights.items()
            if weight.ndim > 1 and "_common" not in key and "_lexical" not in key
        )


def run(data: Path) -> Iterator[Target]:
    """The steps run one after another here, so each has a core to itself."""
    spent: dict[str, float] = {}

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        spent[step] = spent.get(step, 0) + time.perf_counter() - began

    scorers, flops = {task: network(task) for task in TASKS}, dict.fromkeys(TASKS, 0)
    scores, pieces = {}, tokenizer()
    titles.Tokens(["Load the lexicon."])
    for hour in np.array_split(np.array(talk(data, _HOURS * WORDS_AN_HOUR), object), _HOURS):
        text = " ".join(hour)
        with timed("splitting"):
            sentences = split_text(text)
        texts = [sentence.text for sentence in sentences]
        with timed("tokenizing"):
            inputs = text_inputs(pieces, texts)
        inputs |= {"evidence": evidence_input(None, len(texts))}
        for task, scorer in scorers.items():
            with timed(f"{task} network"):
                values = scorer.graph(inputs)["scores"][0]
            scores[task] = Scores(values, scorer.settings, bundled.VERSION)
            flops[task] += dense_flops(task, inputs["ids"].size, len(texts))
        with timed("decoding"):
            cut = decode_stories(scores["stories"], sentences, Limits())
        with timed("titles"):
            titles.Describer().describe(titles.Tokens(texts), cut.starts)
    print(f"\nfast, ms for an hour's talk (matrix rate: {matrix_flops() / 1e9:.0f} GFLOP/s)")
    for step, total in spent.items():
        work = flops.get(step.removesuffix(" network"))
        share = f", {work / total / matrix_flops():.0%} of the matrix rate" if work else ""
        print(f"  {step}: {1000 * total / _HOURS:.1f}{share}")
    yield from ()
