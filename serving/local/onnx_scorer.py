"""Run ``fast`` in this process without TensorFlow, on two cores."""

import weakref
from collections.abc import Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from storyseam import bundled
from storyseam.scorer import TASKS, PreparedText, Scorer, Scores, ScoresByTask, Task
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.windows import Window, windows
from storyseam.text.tokenizer import TextPreparation, Tokenizer

Arrays = dict[str, NDArray]


class OnnxGraph:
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


class Network:
    """A task's trained layers: ``wording`` reads the tokens, and ``scores`` the sentences."""

    def __init__(self, task: Task) -> None:
        folder = bundled.folder("fast", task)
        description = bundled.parse_description((folder / "model.json").read_bytes(), str(folder))
        self.settings = description["settings"]
        with np.load(folder / "weights.npz") as stored:
            weights = _tables() | {key: stored[key].astype(np.float32) for key in stored}
        self.wording = OnnxGraph(folder / "wording.onnx", weights)
        self.scores = OnnxGraph(folder / "scores.onnx", weights)

    def finish(self, arrays: Arrays, evidence: NDArray, window: Window) -> Scores:
        """``arrays`` are the window's, and ``evidence`` is the whole transcript's."""
        outputs = self.scores(arrays | {"evidence": evidence[:, window.sent]})
        rows = {name: values[0, window.kept] for name, values in outputs.items()}
        return Scores.of(rows, self.settings, bundled.VERSION)


class FastScorer(Scorer):
    """The caller's thread tokenizes and measures cohesion, once for both tasks.

    A second thread runs the costliest network meanwhile, which leaves the interpreter free. Any
    other runs on the caller's when it is looked up, since a third thread only slows the second.
    """

    tasks = TASKS

    def score(self, text: PreparedText, tasks: Collection[Task]) -> Mapping[Task, Scores]:
        evidence = {t: evidence_input(text.evidence(t), len(text.sentences)) for t in tasks}
        ahead: Task = "speakers" if "speakers" in tasks else "stories"
        # A thread for each call, since one that is kept would be lost in a fork.
        thread, measured, parts = ThreadPoolExecutor(1), [], []

        def finish(inputs: Arrays, wording: Future[Arrays], window: Window) -> Scores:
            return network(ahead).finish(inputs | wording.result(), evidence[ahead], window)

        for window in windows(text.sentences):
            tokens = text_inputs(tokenizer(), text.sentences[window.sent])
            wording = thread.submit(network(ahead).wording, tokens)
            inputs = tokens | measures()(tokens)
            measured.append((inputs, window))
            parts.append(thread.submit(finish, inputs, wording, window))
        if ahead == "stories":
            # Its wording is nearly done. If the caller went on now, it would hold the interpreter
            # for milliseconds just when the thread needs it to start the last graph.
            wording.result()

        def wait(task: Task) -> Scores:
            own = network(task)
            if task == ahead:
                rows = [part.result() for part in parts]
            else:
                rows = [own.finish(i | own.wording(i), evidence[task], w) for i, w in measured]
            return Scores.join(rows)

        scores = ScoresByTask(tasks, wait)
        # After an error or Ctrl-C, the rest of the work is not wanted.
        weakref.finalize(scores, thread.shutdown, wait=False, cancel_futures=True)
        return scores

    def close(self) -> None:
        """There is no connection to release."""


network = cache(Network)


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer(TextPreparation.from_json((bundled.VECTORS / "text.json").read_text("ascii")))


@cache
def measures() -> OnnxGraph:
    return OnnxGraph(bundled.ROOT / "fast/measures.onnx", _tables())


@cache
def _tables() -> Arrays:
    with np.load(bundled.VECTORS / "tables.npz") as packed:
        return bundled.unpack_tables(packed)
