"""One MLflow run, with a nested run for each method that a paper compares."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

from storyseam import bundled
from storyseam.components.packaging import bundles
from storyseam.components.artifacts import Corpus, Outcome
from storyseam.pipelines.reproduce.outcomes import bundled_outcome, text_tiling_outcome, trained_outcome
from storyseam.keras_models.registry import model_classes
from storyseam.evaluation.metrics import Counts
from storyseam.pipelines.config import Config, Tree, parse_config
from storyseam.pipelines.experiment import Trainer, new_run_name, trials_of
from storyseam.pipelines.graph import Trained


class Experiment(NamedTuple):
    trained: Trained
    outcome: Outcome


class Study:
    @classmethod
    @contextmanager
    def of(cls, config: Config, tree: Tree, source: str) -> Iterator[Self]:
        trainer, name = Trainer.of(config), new_run_name()
        with trainer.with_corpus(name, f"reproduce {config.task}", config) as (corpus, _):
            yield cls(config, tree, source, trainer, name, corpus)

    def __init__(
        self, config: Config, tree: Tree, source: str, trainer: Trainer, name: str, corpus: Corpus
    ) -> None:
        self.config, self._tree, self._source, self._trainer = config, tree, source, trainer
        self._name, self._corpus, self._children = name, corpus, 0

    def train(
        self, title: str, name: str, sections: Tree | None = None, **settings: Any
    ) -> Experiment:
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
        trials = trials_of(tree, self._source)
        with self._child(title, parse_config(tree, self._source)) as run:
            trained = self._trainer.best_of(run, trials, self._corpus)
            parts = trained.weights, trained.vocabulary, trained.topics, trained.decoder
            outcome = self._score(run, trained_outcome, *parts, trained.held_out, self.config.task)
        return Experiment(trained, outcome)

    def bundled(self, name: str, like: Experiment) -> Outcome:
        task = self.config.task
        digest = bundles.digest(bundled.folder(name, task))
        with self._child(name, None) as run:
            return self._score(run, bundled_outcome, like.trained.held_out, task, name, digest)

    def text_tiling(self, like: Experiment) -> Outcome:
        """With the programmes and the stems of that experiment."""
        with self._child("TextTiling", None) as run:
            trained = like.trained
            return self._score(run, text_tiling_outcome, trained.held_out, trained.vocabulary)

    def attach(self, path: str) -> None:
        self._trainer.tracker.artifact(self._name, path)

    @contextmanager
    def _child(self, title: str, config: Config | None) -> Iterator[str]:
        self._children += 1
        print(f"experiment {self._children}: {title}", file=sys.stderr)
        run = f"{self._name}-{self._children}"
        with self._trainer.tracked(run, title, config, parent=self._name):
            yield run

    def _score(self, run: str, stage: Callable[..., None], *arguments: Any) -> Outcome:
        outcome = self._trainer.runner.run(stage, *arguments)
        f1 = {f"test.{corpus}.f1": sum(c, Counts()).f1 for corpus, c in outcome.counts().items()}
        self._trainer.tracker.metrics(run, f1)
        print("  " + ", ".join(f"{key} {value:.3f}" for key, value in f1.items()), file=sys.stderr)
        return outcome
