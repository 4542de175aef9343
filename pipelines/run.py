"""One pipeline run: train (or sweep), export, score, gate and push, all recorded in MLflow."""

import sys
from typing import Any

from storyseam import bundled
from storyseam.components import files, gate
from storyseam.components.artifacts import Corpus, Evaluation, Export, Vectors
from storyseam.components.evaluate import evaluate
from storyseam.components.export import export, served_settings
from storyseam.components.packaging import bundles
from storyseam.components.packaging.releases import Releases
from storyseam.errors import ModelError
from storyseam.pipelines.config import Config, Tree, flattened, parse_config
from storyseam.pipelines.experiment import Trainer, Trial, new_run_name, trials_of
from storyseam.pipelines.graph import Trained
from storyseam.pipelines.runner import working_in

REPORT_FORMAT_VERSION = 1
_LOGGED_SCORES = ("f1", "precision", "recall", "accuracy", "pk", "window_diff", "calibration_error")

Report = dict[str, Any]


def run_pipeline(tree: Tree, source: str) -> Report:
    """Returns the report that is also stored as ``<root>/runs/<run>.json``."""
    config = parse_config(tree, source)
    trials = trials_of(tree, source)
    with working_in(config.root):
        return _Run(config).execute(trials)


class _Run:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._name = new_run_name()
        self._model = f"{config.name}-{config.task}"
        self._trainer = Trainer.of(config)
        self._runner, self._tracker = self._trainer.runner, self._trainer.tracker
        self._releases = Releases(config.root, config.task)

    def execute(self, trials: list[Trial]) -> Report:
        config, tracker = self._config, self._tracker
        with self._trainer.with_corpus(self._name, config.name, config) as (corpus, fingerprint):
            drift = self._check_data(corpus)
            trained = self._trainer.best_of(self._name, trials, corpus)
            exported = self._runner.run(
                export,
                trained.weights,
                trained.vocabulary,
                trained.decoder,
                config.task,
                config.name,
            )
            evaluation = self._evaluate(trained, exported.saved_model(config.task), exported.key)
            report: Report = {
                "run": self._name,
                "mlflow_run": tracker.run_id(self._name),
                "registered_model": self._model,
                "export": exported.key,
                "config": trained.config.model_dump(mode="json"),
                "data_fingerprint": fingerprint,
                "statistics": corpus.statistics(),
                "drift": drift,
                "scores": evaluation.scores(),
                "stages": self._runner.stages,
            }
            if name := config.start_from:
                contents = bundles.digest(bundled.folder(name, config.task))
                report["scores_before"] = self._evaluate(trained, name, contents).scores()
            self._log(report, trained, evaluation, exported)
            report |= self._release(report, trained, evaluation, exported)
            tracker.tags(self._name, {"outcome": report["outcome"]})

            path = f"{config.root}/runs/{self._name}.json"
            files.write_json(path, {"format_version": REPORT_FORMAT_VERSION} | report)
            tracker.artifact(self._name, path)
        return report

    def _check_data(self, corpus: Corpus) -> list[str]:
        statistics = corpus.statistics()
        if notes := sum(1 for _ in files.gfile.GFile(corpus / "rejects.jsonl")):
            _warn(f"{notes} records were bad, in whole or in part: {corpus / 'rejects.jsonl'}")
        paths = sorted(files.gfile.glob(f"{self._config.root}/runs/[0-9]*.json"), reverse=True)
        earlier = (
            r for r in map(files.read_json, paths) if r["config"]["task"] == self._config.task
        )
        if (last := next(earlier, None)) is None:
            return []
        limit = self._config.gate.drift
        drift = list(gate.drift(statistics["train"], last["statistics"]["train"], limit))
        for change in drift:
            _warn(f"the data has drifted since the last run: {change}")
        if drift:
            self._tracker.tags(self._name, {"drift": "; ".join(drift)})
        return drift

    def _evaluate(self, trained: Trained, model: str, contents: str) -> Evaluation:
        return self._runner.run(evaluate, trained.held_out, self._config.task, model, contents)

    def _log(
        self, report: Report, trained: Trained, evaluation: Evaluation, exported: Export
    ) -> None:
        tracker, run = self._tracker, self._name
        scores = report["scores"] | {"before": report.get("scores_before", {})}
        wanted = {k: v for k, v in flattened(scores) if k.rpartition(".")[2] in _LOGGED_SCORES}
        tracker.metrics(run, wanted)
        for name in sorted(files.gfile.listdir(evaluation.uri)):
            if name.endswith(".png"):
                tracker.artifact(run, evaluation / name)
        if trained.topics:
            tracker.artifact(run, trained.topics / "topics.json")
        tracker.register(run, self._model, exported.saved_model(self._config.task), exported.key)

    def _release(
        self, report: Report, trained: Trained, evaluation: Evaluation, exported: Export
    ) -> Report:
        config, releases = self._config, self._releases
        served = max(releases.versions(), default=None)
        if served is None or releases.lineage(served).get("export") != exported.key:
            if objections := self._objections(served, trained, evaluation, exported):
                return {"version": None, "outcome": f"Not pushed: {'; '.join(objections)}."}
            served = releases.push(exported.saved_model(config.task), report)
            outcome = f"Pushed version {served}: {releases.folder(served)}"
        else:
            outcome = f"Version {served} is this model already: {releases.folder(served)}"
        self._tracker.serve(self._model, exported.key)
        if config.bundle and isinstance(trained.vocabulary, Vectors):
            settings = served_settings(config.name, config.task, trained.decoder)
            bundles.write_bundle(config.bundle, trained.weights, trained.vocabulary, settings)
        return {"version": served, "outcome": outcome}

    def _objections(
        self, served: int | None, trained: Trained, evaluation: Evaluation, exported: Export
    ) -> list[str]:
        config, releases = self._config, self._releases
        for version in releases.withdrawn():
            if releases.lineage(version).get("export") == exported.key:
                return [f"it is version {version}, which was rolled back"]
        print("gate: checking", file=sys.stderr)
        objections: list[str] = []
        if served is not None:
            # A version that was copied in has no key, so it is scored anew in each run.
            contents = releases.lineage(served).get("export", self._name)
            try:
                current = self._evaluate(trained, releases.folder(served), contents)
                objections += gate.regressions(evaluation, current, config.gate.tolerance)
            except ModelError as error:
                _warn(f"the served version is broken, so it sets no bar: {error}")
        faults = gate.serving_faults(
            exported, trained.weights, trained.vocabulary, trained.held_out, config.task
        )
        return objections or list(faults)


def _warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)
