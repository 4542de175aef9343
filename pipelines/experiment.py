"""Train a config, or the best of its sweep, with each training recorded in MLflow."""

import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import product
from typing import Any, Self

from storyseam.components.artifacts import Corpus
from storyseam.components.data.sources import find_sources, fingerprint
from storyseam.pipelines.config import Config, Tree, flattened, parse_config, with_value
from storyseam.pipelines.graph import Trained, read_corpus, train_model
from storyseam.pipelines.runner import Runner
from storyseam.pipelines.tracking import Tracker

#: The swept keys' values, and the config that has them.
Trial = tuple[dict[str, Any], Config]


def new_run_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"


def trials_of(tree: Tree, source: str) -> list[Trial]:
    """Without a sweep, there is one."""
    sweep, trials = parse_config(tree, source).sweep, []
    for values in product(*sweep.values()):
        choice, trial = dict(zip(sweep, values, strict=True)), tree
        for key, value in choice.items():
            trial = with_value(trial, key, value)
        trials.append((choice, parse_config(trial, source)))
    return trials


@dataclass(frozen=True)
class Trainer:
    runner: Runner
    tracker: Tracker

    @classmethod
    def of(cls, config: Config) -> Self:
        return cls(Runner(config.root), Tracker(config.root, config.experiment))

    @contextmanager
    def with_corpus(self, run: str, title: str, config: Config) -> Iterator[tuple[Corpus, str]]:
        """A run at the top level. Gives the config's corpus, and the fingerprint of its files."""
        sources = find_sources(config.data)
        with self.tracked(run, title, config, parent=None):
            digest = fingerprint(sources)
            self.tracker.tags(run, {"data_fingerprint": digest})
            yield read_corpus(self.runner, config, sources), digest

    @contextmanager
    def tracked(
        self, run: str, title: str, config: Config | None, parent: str | None
    ) -> Iterator[None]:
        parameters = dict(flattened(config.model_dump(mode="json"))) if config else {}
        self.tracker.start(run, title, parameters, parent)
        status = "FAILED"
        try:
            yield
            status = "FINISHED"
        finally:
            self.tracker.end(run, status)

    def best_of(self, run: str, trials: Sequence[Trial], corpus: Corpus) -> Trained:
        """A sweep's trials are nested in ``run``."""
        if not trials[0][0]:
            return self._train(run, trials[0][1], corpus)
        results = []
        for index, (choice, config) in enumerate(trials):
            title = " ".join(f"{key}={value}" for key, value in choice.items())
            print(f"trial {index + 1}/{len(trials)}: {title}", file=sys.stderr)
            with self.tracked(f"{run}-{index}", title, config, parent=run):
                results.append((self._train(f"{run}-{index}", config, corpus), title))
            print(f"  validation F1 {results[-1][0].decoder.validation_f1():.3f}", file=sys.stderr)
        best, title = max(results, key=lambda result: result[0].decoder.validation_f1())
        self.tracker.tags(run, {"best_trial": title})
        return best

    def _train(self, run: str, config: Config, corpus: Corpus) -> Trained:
        logged = set()

        def log_epoch(figures: dict[str, float]) -> None:
            if (epoch := int(figures["epoch"])) not in logged:
                logged.add(epoch)
                self.tracker.metrics(run, {k: v for k, v in figures.items() if k != "epoch"}, epoch)

        trained = train_model(self.runner, config, corpus, log_epoch)
        for figures in trained.weights.history():  # The epochs of a reused or resumed training.
            log_epoch(figures)
        self.tracker.metrics(run, {"validation_f1": trained.decoder.validation_f1()})
        return trained
