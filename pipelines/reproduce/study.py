"""One MLflow run, with a nested run for each method that a paper compares."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple

from storyseam import bundled
from storyseam.components.artifacts import Measurements
from storyseam.components.data.sources import Source
from storyseam.components.packaging import bundles
from storyseam.evaluation.metrics import Counts
from storyseam.keras_models.registry import model_classes
from storyseam.pipelines.config import Config, Tree, parse_trials
from storyseam.pipelines.experiment import Experiment, Trained
from storyseam.pipelines.reproduce.measure import (
    measure_bundled,
    measure_text_tiling,
    measure_trained,
)
from storyseam.pipelines.run import read_corpus, train_model
from storyseam.pipelines.runner import Runner


class Method(NamedTuple):
    trained: Trained
    measured: Measurements


class Study:
    def __init__(
        self, config: Config, tree: Tree, source: str, run: Experiment, sources: tuple[Source, ...]
    ) -> None:
        self.config, self._tree, self._source, self._run = config, tree, source, run
        self._runner, self._methods = Runner(config.root), 0
        self._corpus = read_corpus(self._runner, config, sources)

    def train(self, title: str, name: str, sections: Tree | None = None, **settings: Any) -> Method:
        """The config's other sections, and its model's keys, hold wherever this model has them.

        ``sections`` replace the config's, and ``settings`` its model's.
        """
        known = model_classes()[name].model_fields
        given = self._tree.get("model")
        shared = {k: v for k, v in given.items() if k in known} if isinstance(given, dict) else {}
        sweep = {
            key: values
            for key, values in self.config.sweep.items()
            if not key.startswith("model.") or key.removeprefix("model.") in known
        }
        tree = self._tree | {"model": shared | settings | {"name": name}, "sweep": sweep}
        tree |= sections or {}
        config, trials = parse_trials(tree, self._source)
        with self._nested(title, config) as run:
            trained = run.best_of(config, trials, partial(train_model, self._runner, self._corpus))
            counts = self._score(
                run,
                measure_trained,
                weights=trained.weights,
                vocabulary=trained.vocabulary,
                topics=trained.topics,
                decoder=trained.decoder,
                held_out=trained.held_out,
                task=config.task,
            )
        return Method(trained, counts)

    def bundled(self, name: str, like: Method) -> Measurements:
        task, held_out = self.config.task, like.trained.held_out
        digest = bundles.digest(bundled.folder(name, task))
        with self._nested(name, None) as run:
            return self._score(
                run, measure_bundled, held_out=held_out, task=task, name=name, contents=digest
            )

    def text_tiling(self, like: Method) -> Measurements:
        """With the programmes and the stems of that method."""
        held_out, vocabulary = like.trained.held_out, like.trained.vocabulary
        with self._nested("TextTiling", None) as run:
            return self._score(run, measure_text_tiling, held_out=held_out, vocabulary=vocabulary)

    def _nested(self, title: str, config: Config | None) -> AbstractContextManager[Experiment]:
        self._methods += 1
        print(f"experiment {self._methods}: {title}", file=sys.stderr)
        return self._run.nested(title, config)

    def _score(self, run: Experiment, stage: Callable[..., None], **arguments: Any) -> Measurements:
        scored = self._runner.run(stage, **arguments)
        f1 = {f"test.{corpus}.f1": sum(c, Counts()).f1 for corpus, c in scored.counts().items()}
        run.measure(f1)
        print("  " + ", ".join(f"{key} {value:.3f}" for key, value in f1.items()), file=sys.stderr)
        return scored
