"""Run the bundled models in this process without TensorFlow, on two cores."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from itertools import tee
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storyseam import bundled
from storyseam.scorer import TASKS, PreparedText, Scorer, Scores, ScoresByTask, Task
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.local.onnx_graphs import Arrays, OnnxGraphs
from storyseam.serving.local.two_cores import TwoCores
from storyseam.serving.windows import Window, windows
from storyseam.text.languages import is_english, turns_are_guessed
from storyseam.text.tokenizer import TextPreparation, Tokenizer

#: In sentences.
_WORTH_A_THREAD = 120


class Network:
    """A bundled model for one task."""

    def __init__(self, task: Task, name: str = "fast") -> None:
        folder = bundled.folder(name, task)
        description = bundled.parse_description((folder / "model.json").read_bytes(), str(folder))
        self.settings = description["settings"]
        with np.load(folder / "weights.npz") as stored:
            weights = {key: stored[key].astype(np.float32) for key in stored}
        self.graph = OnnxGraphs(folder, _tables(_vectors(name)) | weights)
        self._encoder = None
        if name == "accurate":
            from storyseam.serving.local.onnx_encoder import OnnxEncoder

            layer_graph = (folder / bundled.ENCODER_GRAPH).read_bytes()
            self._encoder = OnnxEncoder(layer_graph, description["model"]["encoder_layers"])

    def score(self, inputs: Arrays, evidence: NDArray, window: Window) -> Scores:
        """``inputs`` are the window's, and ``evidence`` is the whole transcript's."""
        if self._encoder:
            vectors = self._encoder(inputs["ids"][0], inputs["sizes"][0])
            inputs = inputs | {"sentence_encoder": vectors[None]}
        outputs = self.graph(inputs | {"evidence": evidence[:, window.sent]})
        rows = {name: values[0, window.kept].copy() for name, values in outputs.items()}
        return Scores.of(rows, self.settings, bundled.VERSION)


class FastScorer(Scorer):
    """The caller's thread tokenizes, once for both tasks, and is then free for other work.

    A second thread runs the networks, but for the part that the caller would only wait for.
    """

    def __init__(self, name: str = "fast") -> None:
        self._name = name
        if name == "accurate":
            network("stories", name)  # So that an encoder that cannot be fetched shows at once.

    @property
    def tasks(self) -> tuple[Task, ...]:
        return TASKS if self._name == "fast" else ("stories",)

    def score(self, text: PreparedText, tasks: Collection[Task]) -> Mapping[Task, Scores]:
        """``multilingual`` finds the stories of other languages, and nothing finds their turns."""
        if self._name != bundled.MULTILINGUAL and is_english(text.language):
            return self._score(self._name, text, tasks)
        parts: dict[Task, Mapping[Task, Scores]] = {}
        if "speakers" in tasks and turns_are_guessed(text.language):
            parts["speakers"] = self._score("fast", text, ["speakers"])
        if "stories" in tasks:
            parts["stories"] = self._score(bundled.MULTILINGUAL, text, ["stories"])
        return ScoresByTask(parts, lambda task: parts[task][task])

    def _score(
        self, name: str, text: PreparedText, tasks: Collection[Task]
    ) -> Mapping[Task, Scores]:
        def own(task: Task) -> Network:
            return network(task, name if task == "stories" else "fast")

        def score(task: Task, inputs: Arrays, window: Window) -> Scores:
            inputs = inputs | wording() if task == "stories" else inputs
            return own(task).score(inputs, evidence[task], window)

        cores, plan = TwoCores(), list(windows(text.sentences))
        evidence = {t: evidence_input(text.evidence(t), len(text.sentences)) for t in tasks}
        # On first use, each thread loads one network. Both need the tables.
        _tables(_vectors(name))
        loading = cores.begin(partial(own, task) for task in tasks if task == "speakers")
        texts: Iterable[Arrays] = (
            text_inputs(tokenizer(name), text.sentences[window.sent]) for window in plan
        )
        wording: Callable[[], Arrays] = dict
        if "stories" in tasks:
            graphs = own("stories").graph
            if len(plan) == 1 and len(text.sentences) >= _WORTH_A_THREAD:
                # Nothing can go on until the stories are scored, so both cores make a start.
                (tokens,) = texts
                reading = cores.begin([partial(graphs.wording, tokens)])
                texts, wording = [tokens | graphs.measures(tokens)], lambda: reading()[0]
        # Turns come first, since the caller asks for stories first and so scores those itself.
        order = sorted(tasks, key=lambda task: task == "stories")
        parts = {
            task: cores.begin(
                partial(score, task, *each) for each in zip(inputs, plan, strict=True)
            )
            for task, inputs in zip(order, tee(texts, len(order)), strict=True)
        }

        def finish(task: Task) -> Scores:
            if task == "speakers":
                loading()
            return Scores.join(parts[task]())

        scores = ScoresByTask(tasks, finish)
        cores.end_with(scores)
        return scores

    def close(self) -> None:
        """There is no connection to release."""


network = cache(Network)


def tokenizer(name: str = "fast") -> Tokenizer:
    return _tokenizer(_vectors(name))


@cache
def _tokenizer(vectors: Path) -> Tokenizer:
    return Tokenizer(TextPreparation.from_json((vectors / "text.json").read_text("ascii")))


@cache
def _tables(vectors: Path) -> Arrays:
    with np.load(vectors / "tables.npz") as packed:
        return dict(packed)


def _vectors(name: str) -> Path:
    return bundled.vectors(bundled.pieces_of(name, "stories"))
