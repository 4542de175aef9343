"""Log to MLflow through a journal, so that an outage stops nothing and loses nothing.

Each event is first a file under ``<root>/tracking``, and is deleted once MLflow has it. What one
run cannot deliver, the next one does. Delivering an event twice does no harm.
"""

import logging
import os
import re
import sys
import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from storyseam.components import files
from storyseam.errors import InputError

for _name, _value in {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",  # The journal retries instead, without waiting.
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
}.items():
    os.environ.setdefault(_name, _value)

from mlflow import MlflowClient  # noqa: E402
from mlflow.entities import Metric, Param  # noqa: E402

EVENT_FORMAT_VERSION = 1
#: The registered model's alias for the version that is served.
SERVED_ALIAS = "served"
_RUN_TAG, _EXPORT_TAG = "storyseam.run", "storyseam.export"
_LONGEST_PARAMETER = 6_000


class Tracker:
    """``run`` is always the pipeline's own name for a run, since MLflow may have none yet."""

    def __init__(self, root: str, experiment: str) -> None:
        logging.getLogger("mlflow").setLevel(logging.ERROR)
        self._root, self._experiment = root, experiment
        self._server = os.environ.get("MLFLOW_TRACKING_URI")
        if not self._server and "://" in root:
            raise InputError(f"SQLite cannot live in {root}. Set MLFLOW_TRACKING_URI to a server.")
        self._run_ids: dict[str, str] = {}
        self._warned = False
        self._next_try = 0.0

    def start(
        self, run: str, title: str, parameters: Mapping[str, Any], parent: str | None
    ) -> None:
        text = {key: str(value)[:_LONGEST_PARAMETER] for key, value in parameters.items()}
        self._record("start", run=run, title=title, parameters=text, parent=parent)

    def tags(self, run: str, tags: Mapping[str, str]) -> None:
        self._record("tags", run=run, tags=dict(tags))

    def metrics(self, run: str, values: Mapping[str, float], step: int = 0) -> None:
        self._record("metrics", run=run, values=dict(values), step=step)

    def artifact(self, run: str, path: str) -> None:
        self._record("artifact", run=run, path=path)

    def register(self, run: str, model: str, saved_model: str, export: str) -> None:
        self._record("register", run=run, model=model, saved_model=saved_model, export=export)

    def serve(self, model: str, export: str) -> None:
        self._record("serve", model=model, export=export)

    def end(self, run: str, status: str) -> None:
        self._next_try = 0
        self._record("end", run=run, status=status)

    def run_id(self, run: str) -> str | None:
        """MLflow's id for a run, if it has been reached."""
        return self._run_ids.get(run)

    def _record(self, kind: str, **fields: Any) -> None:
        now = time.time_ns()
        event = {
            "format_version": EVENT_FORMAT_VERSION,
            "kind": kind,
            "experiment": self._experiment,
            "time": now // 1_000_000,
        }
        files.write_json(f"{self._root}/tracking/{now}.json", event | fields)
        if time.monotonic() >= self._next_try:
            self._deliver()

    def _deliver(self) -> None:
        journal = f"{self._root}/tracking"
        for name in sorted(name for name in files.gfile.listdir(journal) if name[0] != "."):
            event, started = files.read_json(f"{journal}/{name}"), time.monotonic()
            try:
                getattr(self, f"_deliver_{event['kind']}")(event)
            except Exception as error:  # Whatever MLflow's trouble is, it is not the run's.
                # A server that hangs may take a tenth of the run's time, and no more.
                self._next_try = time.monotonic() + 10 * (time.monotonic() - started)
                if not self._warned:
                    print(
                        f"warning: MLflow cannot be reached ({type(error).__name__}). The run goes "
                        f"on; its records wait in {journal} until MLflow is back.",
                        file=sys.stderr,
                    )
                self._warned = True
                return
            files.gfile.remove(f"{journal}/{name}")

    @cached_property
    def _client(self) -> MlflowClient:
        uri = self._server or _sqlite_store(Path(self._root, "mlflow.db"))
        return MlflowClient(uri, uri)

    def _experiment_id(self, name: str) -> str:
        if experiment := self._client.get_experiment_by_name(name):
            if experiment.lifecycle_stage == "deleted":
                self._client.restore_experiment(experiment.experiment_id)
            return experiment.experiment_id
        location = None if self._server else Path(self._root, "mlartifacts").as_uri()
        return self._client.create_experiment(name, location)

    def _find_run(self, event: dict[str, Any], run: str | None = None) -> str:
        """The run's id in MLflow, where it is created if need be."""
        run = run or event["run"]
        if run not in self._run_ids:
            experiment = self._experiment_id(event["experiment"])
            found = self._client.search_runs([experiment], f"tags.`{_RUN_TAG}` = '{run}'") or [
                self._client.create_run(
                    experiment, event["time"], {_RUN_TAG: run}, event.get("title")
                )
            ]
            self._run_ids[run] = found[0].info.run_id
        return self._run_ids[run]

    def _find_version(self, event: dict[str, Any]) -> str | None:
        query = f"name = '{event['model']}' and tags.`{_EXPORT_TAG}` = '{event['export']}'"
        return next((found.version for found in self._client.search_model_versions(query)), None)

    def _deliver_start(self, event: dict[str, Any]) -> None:
        run_id = self._find_run(event)
        if event["parent"]:
            self._client.set_tag(
                run_id, "mlflow.parentRunId", self._find_run(event, event["parent"])
            )
        parameters = [Param(_safe(key), value) for key, value in event["parameters"].items()]
        self._client.log_batch(run_id, params=parameters)

    def _deliver_tags(self, event: dict[str, Any]) -> None:
        for key, value in event["tags"].items():
            self._client.set_tag(self._find_run(event), key, value[:_LONGEST_PARAMETER])

    def _deliver_metrics(self, event: dict[str, Any]) -> None:
        values = event["values"].items()
        metrics = [Metric(_safe(key), value, event["time"], event["step"]) for key, value in values]
        self._client.log_batch(self._find_run(event), metrics)

    def _deliver_artifact(self, event: dict[str, Any]) -> None:
        if files.gfile.exists(event["path"]):  # It may have been cleaned away during an outage.
            with TemporaryDirectory() as folder:
                copy = f"{folder}/{event['path'].rpartition('/')[2]}"
                files.gfile.copy(event["path"], copy)
                self._client.log_artifact(self._find_run(event), copy)

    def _deliver_register(self, event: dict[str, Any]) -> None:
        run_id, name = self._find_run(event), event["model"]
        if self._find_version(event) or not files.gfile.exists(event["saved_model"]):
            return
        with TemporaryDirectory() as folder:
            files.copy_tree(event["saved_model"], folder)
            self._client.log_artifacts(run_id, folder, "model")
        if not self._client.search_registered_models(f"name = '{name}'"):
            self._client.create_registered_model(name)
        source = f"{self._client.get_run(run_id).info.artifact_uri}/model"
        self._client.create_model_version(name, source, run_id, {_EXPORT_TAG: event["export"]})

    def _deliver_serve(self, event: dict[str, Any]) -> None:
        if version := self._find_version(event):
            self._client.set_registered_model_alias(event["model"], SERVED_ALIAS, version)

    def _deliver_end(self, event: dict[str, Any]) -> None:
        self._client.set_terminated(self._find_run(event), event["status"], event["time"])


def _sqlite_store(path: Path) -> str:
    """MLflow cannot open a store whose tables it was stopped from making, so make them aside."""
    if not path.exists():
        with TemporaryDirectory(prefix=".mlflow-", dir=path.parent) as folder:
            MlflowClient(f"sqlite:///{folder}/new.db").search_experiments()
            Path(folder, "new.db").rename(path)
    return f"sqlite:///{path}"


def _safe(key: str) -> str:
    """A corpus is named after its folder, and MLflow allows few characters in a key."""
    return re.sub(r"[^\w./ -]", "_", key)[:250]
