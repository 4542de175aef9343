"""Run the bundled models in this process without TensorFlow, on two cores."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from itertools import tee
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storyseam import bundled
from storyseam.scorer import TASKS, PreparedText, Scorer, Scores, ScoresByTask, Task
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.local.onnx_graphs import Arrays, OnnxGraphs
from storyseam.serving.windows import Window, windows
from storyseam.text.languages import is_english, turns_are_guessed
from storyseam.text.tokenizer import TextPreparation, Tokenizer
from storyseam.two_cores import Job, finish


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
    """The caller's thread tokenizes, once for both tasks, and shares the rest with one more."""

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
            return _score(self._name, text, tasks)
        parts: dict[Task, Mapping[Task, Scores]] = {}
        if "speakers" in tasks and turns_are_guessed(text.language):
            parts["speakers"] = _score("fast", text, ["speakers"])
        if "stories" in tasks:
            parts["stories"] = _score(bundled.MULTILINGUAL, text, ["stories"])
        return ScoresByTask(parts, lambda task: parts[task][task])

    def close(self) -> None:
        """There is no connection to release."""


def _score(name: str, text: PreparedText, tasks: Collection[Task]) -> Mapping[Task, Scores]:
    """There is a job for each task and window."""
    plan, networks = list(windows(text.sentences)), _networks(name, tasks)
    evidence = {task: evidence_input(text.evidence(task), len(text.sentences)) for task in tasks}
    texts = (text_inputs(tokenizer(name), text.sentences[window.sent]) for window in plan)

    def score(task: Task, tokens: Arrays, window: Window, measures: Job | None = None) -> Scores:
        own = networks[task]()
        inputs = tokens | own.graph.wording(tokens) | measures() if measures else tokens
        return own.score(inputs, evidence[task], window)

    if len(plan) == 1:
        (tokens,), (first, *_) = texts, networks.values()
        measures = Job(partial(first().graph.measures, tokens)).offer()
        whole = {task: Job(partial(score, task, tokens, plan[0], measures)) for task in networks}
        return _stories_first(whole)
    # Turns come first, since the caller asks for stories first and so scores those itself.
    jobs = {
        task: [Job(partial(score, task, *each)).offer() for each in zip(own, plan, strict=True)]
        for task, own in zip(reversed(networks), tee(texts, len(networks)), strict=True)
    }
    return ScoresByTask(tasks, lambda task: Scores.join(finish(jobs[task])))


def _stories_first(jobs: dict[Task, Job[Scores]]) -> ScoresByTask:
    """The caller scores them. Turns queue only then, behind the work that it has offered since."""
    if "stories" not in jobs:
        jobs["speakers"].offer()

    def wait(task: Task) -> Scores:
        if task == "stories" and "speakers" in jobs:
            jobs["speakers"].offer()
        return jobs[task]()

    return ScoresByTask(jobs, wait)


def _networks(name: str, tasks: Collection[Task]) -> dict[Task, Job[Network]]:
    """That of stories is first. On first use, each thread loads one."""
    _tables(_vectors(name))  # Both need them.
    networks: dict[Task, Job[Network]] = {}
    if "stories" in tasks:
        networks["stories"] = Job(partial(network, "stories", name))
    if "speakers" in tasks:
        networks["speakers"] = Job(partial(network, "speakers", "fast")).offer()
    return networks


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


@cache
def _vectors(name: str) -> Path:
    return bundled.vectors(bundled.pieces_of(name, "stories"))
