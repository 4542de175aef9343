"""A run as MLflow sees it: its config, curves, scores and nested runs."""

import sys
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from typing import Self

from storyseam import storage
from storyseam.components.artifacts import (
    Decoder,
    Evaluation,
    Programmes,
    Topics,
    Vocabulary,
    Weights,
)
from storyseam.components.settings import Section
from storyseam.components.training.checkpoints import OnEpoch
from storyseam.pipelines.config import Config, RunConfig, Trial, flattened
from storyseam.pipelines.reports import Report
from storyseam.pipelines.tracking import Tracker

_LOGGED_SCORES = ("f1", "precision", "recall", "accuracy", "pk", "window_diff", "calibration_error")


@dataclass(frozen=True)
class Trained:
    config: Config
    held_out: Programmes
    vocabulary: Vocabulary
    topics: Topics | None
    weights: Weights
    decoder: Decoder


Train = Callable[[Config, OnEpoch], Trained]


class Experiment:
    def __init__(self, tracker: Tracker, name: str) -> None:
        self.tracker, self.name = tracker, name
        self._children = count(1)

    @classmethod
    @contextmanager
    def started(cls, title: str, config: RunConfig, data_fingerprint: str) -> Iterator[Self]:
        """A run at the top level. The caller holds the root's lock."""
        tracker = Tracker(config.root, config.experiment)
        tracker.end_dead_runs()
        name = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"
        with cls(tracker, name)._tracked(f"{title} {name}", config, parent=None) as experiment:
            experiment.tag(data_fingerprint=data_fingerprint)
            yield experiment

    def nested(self, title: str, config: Config | None) -> AbstractContextManager["Experiment"]:
        child = Experiment(self.tracker, f"{self.name}-{next(self._children)}")
        return child._tracked(title, config, parent=self.name)

    def best_of(self, config: Config, trials: Sequence[Trial], train: Train) -> Trained:
        """Train the config or, if it has a sweep, each trial in a nested run."""
        if not trials:
            return self._train(config, train)
        results = []
        for number, trial in enumerate(trials, start=1):
            title = " ".join(f"{key}={value}" for key, value in trial.swept.items())
            print(f"trial {number}/{len(trials)}: {title}", file=sys.stderr)
            with self.nested(title, trial.config) as child:
                trained = child._train(trial.config, train)
            print(f"  validation F1 {trained.decoder.validation_f1():.3f}", file=sys.stderr)
            results.append((trained, title))
        best, title = max(results, key=lambda result: result[0].decoder.validation_f1())
        self.tag(best_trial=title)
        return best

    def tag(self, **tags: str) -> None:
        self.tracker.tags(self.name, tags)

    def measure(self, values: dict[str, float], step: int = 0) -> None:
        self.tracker.metrics(self.name, values, step)

    def attach(self, path: str) -> None:
        self.tracker.artifact(self.name, path)

    def log_results(self, report: Report, evaluation: Evaluation, topics: Topics | None) -> None:
        if report["drift"]:
            self.tag(drift="; ".join(report["drift"]))
        scores = flattened(report["scores"] | {"before": report.get("scores_before", {})})
        self.measure({k: v for k, v in scores if k.rpartition(".")[2] in _LOGGED_SCORES})
        for name in storage.children(evaluation.uri):
            if name.endswith(".png"):
                self.attach(evaluation / name)
        if topics:
            self.attach(topics / "topics.json")

    @contextmanager
    def _tracked(self, title: str, config: Section | None, parent: str | None) -> Iterator[Self]:
        parameters = dict(flattened(config.model_dump(mode="json"))) if config else {}
        status = "FAILED"
        try:
            self.tracker.start(self.name, title, parameters, parent)
            yield self
            status = "FINISHED"
        except KeyboardInterrupt:
            status = "KILLED"
            raise
        finally:
            self.tracker.end(self.name, status)

    def _train(self, config: Config, train: Train) -> Trained:
        logged = set()

        def log_epoch(figures: dict[str, float]) -> None:
            if (epoch := int(figures["epoch"])) not in logged:
                logged.add(epoch)
                self.measure({k: v for k, v in figures.items() if k != "epoch"}, epoch)

        trained = train(config, log_epoch)
        for figures in trained.weights.history():  # The epochs of a reused or resumed training.
            log_epoch(figures)
        self.measure({"validation_f1": trained.decoder.validation_f1()})
        return trained
