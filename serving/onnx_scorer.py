"""Run ``fast`` in this process without TensorFlow."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from storyseam import bundled
from storyseam.scoring import Floats, Scores, Task
from storyseam.serving.network import network_inputs
from storyseam.serving.windows import score_in_windows
from storyseam.text import TextPreparation, Tokenizer


class OnnxScorer:
    """The graph holds no weights. It takes them as inputs, from the files that Keras loads too."""

    def __init__(self, task: Task) -> None:
        folder = bundled.folder("fast", task)
        description = bundled.parse_description((folder / "model.json").read_bytes(), str(folder))
        self._settings = description["settings"]
        self._tokenizer, tables = _shared_vectors()
        with np.load(folder / "weights.npz") as stored:
            weights = tables | {key: stored[key].astype(np.float32) for key in stored}
        self._weights = {bundled.graph_input(key): value for key, value in weights.items()}
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3  # Errors only.
        # Idle threads would spin, and take the cores from the Python that runs between calls.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # It would keep a plan for every shape of input, and set aside a block for each that recurs.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(folder / "graph.onnx", options)
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]

    def score(self, sentences: Sequence[str], evidence: Floats | None = None) -> Scores:
        return score_in_windows(self._score_window, sentences, evidence)

    def close(self) -> None:
        """There is no connection to release."""

    def _score_window(self, sentences: Sequence[str], evidence: Floats | None) -> Scores:
        values = self._weights | network_inputs(self._tokenizer, sentences, evidence)
        (scores,) = self._session.run(None, {name: values[name] for name in self._inputs})
        return Scores(scores[0], self._settings, bundled.VERSION)


@cache
def fast_scorer(task: Task) -> OnnxScorer:
    return OnnxScorer(task)


@cache
def _shared_vectors() -> tuple[Tokenizer, dict[str, NDArray]]:
    preparation = TextPreparation.from_json((bundled.VECTORS / "text.json").read_text("ascii"))
    with np.load(bundled.VECTORS / "tables.npz") as packed:
        return Tokenizer(preparation), bundled.unpack_tables(packed)
