"""Where the time of ``fast`` goes, and how near each step comes to the limit of one core.

A network's limit is the time of its matrix products at the rate of one large product. That of a
step on text is one pass of ``str.split``, the least that Python needs to see each word.
"""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks.speed.common import WORDS_AN_HOUR, Target, talk
from storyseam import bundled, coverage, formats, titles
from storyseam.components.packaging.onnx_writer import GraphWriter
from storyseam.decoding.by_settings import decode_stories, decode_turns
from storyseam.options import Limits
from storyseam.scorer import TASKS, PreparedText, Task
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.local.onnx_scorer import network, tokenizer
from storyseam.serving.windows import Window

_HOURS = 10
_WHOLE = Window(slice(None), slice(None))


def core_rate(in_bytes: bool) -> float:
    """Operations a second on one core, in float32 or in 8 bits."""
    side, graph = 768, GraphWriter({})
    left = np.ones((side, side), np.uint8 if in_bytes else np.float32)
    right = left.astype(np.int8 if in_bytes else np.float32)
    given = graph.input("left", left.dtype.name, left.shape)
    product = graph.cast(graph("MatMulInteger" if in_bytes else "MatMul", given, right))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph.serialized({"product": product}), options)
    spent = []
    for _ in range(10):
        began = time.thread_time()
        session.run(None, {"left": left})
        spent.append(time.thread_time() - began)
    return 2 * side**3 / min(spent)


def operations(task: Task, tokens: int, sentences: int) -> Counter[bool]:
    """By whether they are in 8 bits. Those that are made once, on loading, are left out."""
    counts: Counter[bool] = Counter()
    with np.load(bundled.folder("fast", task) / "weights.npz") as weights:
        for key, weight in weights.items():
            if weight.ndim > 1 and "_common" not in key and "_lexical" not in key:
                is_mixer = key.endswith("/0") and ("_tokens_" in key or "_sentences_" in key)
                rows = tokens if "_tokens_" in key else sentences
                counts[is_mixer and task in bundled.QUANTIZED_TASKS] += 2 * weight.size * rows
    return counts


def run(data: Path) -> Iterator[Target]:
    """The steps run one after another, on one core. The first hour only warms them up."""
    spent: dict[str, float] = {}

    @contextmanager
    def timed(step: str) -> Iterator[None]:
        began = time.thread_time()
        yield
        spent[step] = spent.get(step, 0) + time.thread_time() - began

    hours = np.array_split(np.array(talk(data, (_HOURS + 1) * WORDS_AN_HOUR), object), _HOURS + 1)
    tokens = sentences = 0
    for number, text in enumerate(map(" ".join, hours)):
        if number == 1:
            spent.clear()
            tokens = sentences = 0
        with timed("str.split"):
            text.split()
        with timed("checking and splitting"):
            transcript = formats.parse_string(text)
        with timed("language"):
            coverage.choose_language(transcript, None)
        with timed("tokenizing"):
            texts = PreparedText.of(transcript).sentences
            inputs = text_inputs(tokenizer(), texts)
        scores, evidence = {}, evidence_input(None, len(texts))
        for task in TASKS:
            with timed(f"{task} network"):
                scores[task] = network(task).score(inputs, evidence, _WHOLE)
        with timed("decoding"):
            cut = decode_stories(scores["stories"], transcript.sentences, Limits())
            decode_turns(scores["speakers"], transcript)
        with timed("titles"):
            titles.Describer().describe(texts, cut.starts, cut.kinds)
        tokens, sentences = tokens + inputs["ids"].size, sentences + len(texts)

    rates, one_pass = [core_rate(False), core_rate(True)], spent.pop("str.split")
    least = {
        f"{task} network": sum(n / rates[k] for k, n in operations(task, tokens, sentences).items())
        for task in TASKS
    }
    print(f"\nOne core: {rates[0] / 1e9:.0f} GFLOP/s, or {rates[1] / 1e9:.0f} G in 8 bits")
    print(f"{'fast, on an hour of talk':<26}{'ms':>6}{'limit':>7}{'share':>7}")
    for step, total in spent.items():
        limit = least.get(step, one_pass)
        print(f"{step:<26}{1e3 * total / _HOURS:>6.1f}{1e3 * limit / _HOURS:>7.1f}", end="")
        print(f"{min(limit / total, 1):>7.0%}")
    yield from ()
