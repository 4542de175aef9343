"""Run ``fast`` in this process without TensorFlow, on two cores."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from storyseam import bundled
from storyseam.scorer import Floats, Scorer, Scores, Task
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.windows import Window, windows
from storyseam.text.tokenizer import TextPreparation, Tokenizer

Arrays = dict[str, NDArray]


class Graph:
    """Its file holds no weights. They come from the files that Keras loads too."""

    def __init__(self, path: Path, weights: Arrays) -> None:
        graph = path.read_bytes()
        named = {bundled.graph_name(key): value for key, value in weights.items()}
        names = [name for name in named if name.encode() in graph]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(named[name]) for name in names]
        options = onnxruntime.SessionOptions()
        options.add_external_initializers(names, values)
        options.log_severity_level = 3  # Errors only.
        options.intra_op_num_threads = 1  # The layers are too small to share out.
        # It would keep a plan for every shape of input, and set aside a block for each that recurs.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(graph, options)
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._outputs = [tensor.name for tensor in self._session.get_outputs()]

    def __call__(self, arrays: Arrays) -> Arrays:
        outputs = self._session.run(self._outputs, {name: arrays[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))


class OnnxScorer(Scorer):
    """The caller's thread tokenizes and measures cohesion, once for both tasks.

    Another runs the trained layers, which leave the interpreter free.
    """

    def __init__(self, task: Task) -> None:
        folder = bundled.folder("fast", task)
        description = bundled.parse_description((folder / "model.json").read_bytes(), str(folder))
        self.settings = description["settings"]
        self.tokenizer, self.measures, tables = _shared_vectors()
        with np.load(folder / "weights.npz") as stored:
            weights = tables | {key: stored[key].astype(np.float32) for key in stored}
        self.wording = Graph(folder / "wording.onnx", weights)
        self.scores = Graph(folder / "scores.onnx", weights)

    def score(self, sentences: Sequence[str], evidence: Floats | None = None) -> Scores:
        return self.begin(sentences, evidence, {})()

    def begin(
        self, sentences: Sequence[str], evidence: Floats | None, shared: dict[Any, Any]
    ) -> Callable[[], Scores]:
        known = {"evidence": evidence_input(evidence, len(sentences))}
        if __name__ in shared:
            # The other task has the second core. A third thread would only slow that one down.
            return lambda: self._join(
                self._finish(inputs | self.wording(inputs) | known, window)
                for window, inputs in shared[__name__]
            )

        # A thread for each call, since one that is kept would be lost in a fork.
        thread, parts, shared[__name__] = ThreadPoolExecutor(1), [], []

        def finish(inputs: Arrays, wording: Future[Arrays], window: Window) -> Floats:
            return self._finish(inputs | wording.result() | known, window)

        for window in windows(sentences):
            text = text_inputs(self.tokenizer, sentences[window.sent])
            wording = thread.submit(self.wording, text)
            inputs = text | self.measures(text)
            shared[__name__].append((window, inputs))
            parts.append(thread.submit(finish, inputs, wording, window))
        if self.settings["task"] == "stories":
            # Its wording is nearly done. If the caller went on now, it would hold the interpreter
            # for milliseconds just when the thread needs it to start the last graph.
            wording.result()

        def wait() -> Scores:
            try:
                return self._join(part.result() for part in parts)
            finally:
                thread.shutdown(cancel_futures=True)  # After Ctrl-C, the rest is not wanted.

        return wait

    def close(self) -> None:
        """There is no connection to release."""

    def _finish(self, arrays: Arrays, window: Window) -> Floats:
        """``arrays`` are the window's, but for the evidence, which is the whole transcript's."""
        evidence = arrays["evidence"][:, window.sent]
        return self.scores(arrays | {"evidence": evidence})["scores"][0, window.kept]

    def _join(self, parts: Iterable[Floats]) -> Scores:
        return Scores(np.concatenate(list(parts)), self.settings, bundled.VERSION)


@cache
def fast_scorer(task: Task) -> OnnxScorer:
    return OnnxScorer(task)


@cache
def _shared_vectors() -> tuple[Tokenizer, Graph, Arrays]:
    preparation = TextPreparation.from_json((bundled.VECTORS / "text.json").read_text("ascii"))
    with np.load(bundled.VECTORS / "tables.npz") as packed:
        tables = bundled.unpack_tables(packed)
    return Tokenizer(preparation), Graph(bundled.ROOT / "fast/measures.onnx", tables), tables
