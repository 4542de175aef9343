"""Turn a journal's event into calls to MLflow. Delivering one twice does no harm."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow import MlflowClient
from mlflow.entities import FileInfo, Metric, Param
from mlflow.exceptions import MlflowException
from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from storyseam import storage
from storyseam.pipelines.tracking.flavour import write_flavour
from storyseam.pipelines.tracking.store import Store
from storyseam.serving.registry import NUMBER_FILE

#: The registered model's alias for the version that is served.
SERVED_ALIAS = "served"
RUN_TAG, EXPORT_TAG = "storyseam.run", "storyseam.export"
_LONGEST_VALUE = 5_000

Event = dict[str, Any]


class Delivery:
    def __init__(self, root: str, store: Store) -> None:
        self._root, self._store = root, store
        #: MLflow's id for each run that it has been told of.
        self.run_ids: dict[str, str] = {}
        #: The registry's number for each export that it has been told of.
        self.versions: dict[str, int] = {}

    def deliver(self, event: Event) -> None:
        getattr(self, f"_deliver_{event['kind']}")(event)
        self._store.save()

    def outage(self) -> Exception | None:
        """Why MLflow cannot answer even the simplest question, if it cannot."""
        try:
            self._client.search_experiments(max_results=1)
        except Exception as error:
            return error
        return None

    @property
    def _client(self) -> MlflowClient:
        return self._store.client

    def _deliver_start(self, event: Event) -> None:
        run_id = self._run_id(event)
        if event["parent"]:
            self._client.set_tag(run_id, "mlflow.parentRunId", self._run_id(event, event["parent"]))
        given = event["parameters"].items()
        parameters = [Param(_safe(key), value[:_LONGEST_VALUE]) for key, value in given]
        self._client.log_batch(run_id, params=parameters)

    def _deliver_tags(self, event: Event) -> None:
        for key, value in event["tags"].items():
            self._client.set_tag(self._run_id(event), key, value[:_LONGEST_VALUE])

    def _deliver_metrics(self, event: Event) -> None:
        values = event["values"].items()
        metrics = [Metric(_safe(key), value, event["time"], event["step"]) for key, value in values]
        self._client.log_batch(self._run_id(event), metrics)

    def _deliver_artifact(self, event: Event) -> None:
        if path := self._in_root(event["path"]):
            with TemporaryDirectory() as folder:
                storage.copy(path, f"{folder}/{path.rpartition('/')[2]}")
                self._artifacts(self._run_id(event)).log_artifacts(folder)

    def _deliver_register(self, event: Event) -> None:
        run_id, name = self._run_id(event), event["model"]
        if not (version := self._find_version(event)):
            if not (saved_model := self._in_root(event["saved_model"])):
                return
            with TemporaryDirectory() as folder:
                write_flavour(folder)
                storage.copy_tree(saved_model, folder)
                self._artifacts(run_id).log_artifacts(folder, "model")
            if not self._client.search_registered_models(f"name = '{name}'"):
                self._client.create_registered_model(name)
            source = f"{self._client.get_run(run_id).info.artifact_uri}/model"
            tags = {EXPORT_TAG: event["export"]}
            version = self._client.create_model_version(name, source, run_id, tags)
        self.versions[event["export"]] = int(version.version)
        self._complete(version)

    def _deliver_version_tags(self, event: Event) -> None:
        version = self._version(event).version
        for key, value in event["tags"].items():
            self._client.set_model_version_tag(event["model"], version, key, value[:_LONGEST_VALUE])

    def _deliver_serve(self, event: Event) -> None:
        version = self._version(event)
        self._client.set_registered_model_alias(event["model"], SERVED_ALIAS, version.version)
        self._complete(version)

    def _deliver_stop_serving(self, event: Event) -> None:
        self._client.delete_registered_model_alias(event["model"], SERVED_ALIAS)

    def _deliver_end(self, event: Event) -> None:
        self._client.set_terminated(self._run_id(event), event["status"], event["time"])

    def _complete(self, version: Any) -> None:
        """A model can be told its number only once it is registered."""
        artifacts = self._artifacts(version.run_id)
        logged = {file.path for file in artifacts.list_artifacts("model")}
        if f"model/{NUMBER_FILE}" in logged:
            return
        with TemporaryDirectory() as folder:
            if "model/MLmodel" not in logged:  # The first release registered a bare SavedModel.
                write_flavour(folder)
                artifacts.log_artifacts(folder, "model")
        with TemporaryDirectory() as folder:
            Path(folder, NUMBER_FILE).write_text(str(version.version))
            artifacts.log_artifacts(folder, "model")

    def _artifacts(self, run_id: str) -> Any:
        """The client's own calls remember a run's address, even once its root has moved."""
        uri = self._client.get_run(run_id).info.artifact_uri
        if storage.is_url(uri) and uri.startswith(f"{self._root}/"):
            return _RootArtifacts(uri)
        return get_artifact_repository(uri, self._client.tracking_uri)

    def _experiment_id(self, name: str) -> str:
        if experiment := self._client.get_experiment_by_name(name):
            if experiment.lifecycle_stage == "deleted":
                self._client.restore_experiment(experiment.experiment_id)
            return experiment.experiment_id
        return self._client.create_experiment(name, self._store.artifact_location)

    def _run_id(self, event: Event, run: str | None = None) -> str:
        """The run is created if need be."""
        run = run or event["run"]
        if run not in self.run_ids:
            experiment = self._experiment_id(event["experiment"])
            found = self._client.search_runs([experiment], f"tags.`{RUN_TAG}` = '{run}'") or [
                self._client.create_run(
                    experiment, event["time"], {RUN_TAG: run}, event.get("title")
                )
            ]
            self.run_ids[run] = found[0].info.run_id
        return self.run_ids[run]

    def _find_version(self, event: Event) -> Any:
        return registered_version(self._client, event["model"], event["export"])

    def _version(self, event: Event) -> Any:
        if version := self._find_version(event):
            return version
        raise MlflowException.invalid_parameter_value("that version is not in the registry")

    def _in_root(self, path: str) -> str | None:
        """While an event waited, the root may have moved, or its file been cleaned away."""
        parts = path.removeprefix(self._root).split("/")
        places = ("/".join([self._root, *parts[first:]]) for first in range(1, len(parts) - 1))
        return next(filter(storage.exists, places), None)


class _RootArtifacts:
    """MLflow's own client for a bucket would not know the keys that Beam's options give."""

    def __init__(self, url: str) -> None:
        self._url = url

    def log_artifacts(self, folder: str, path: str = "") -> None:
        storage.copy_tree(folder, f"{self._url}/{path}".rstrip("/"))

    def list_artifacts(self, path: str) -> list[FileInfo]:
        sizes = storage.sizes_in(f"{self._url}/{path}")
        return [FileInfo(f"{path}/{name}", False, size) for name, size in sizes.items()]


def registered_version(client: MlflowClient, model: str, export: str) -> Any:
    query = f"name = '{model}' and tags.`{EXPORT_TAG}` = '{export}'"
    return next(iter(client.search_model_versions(query)), None)


def _safe(key: str) -> str:
    """A corpus is named after its folder, and MLflow allows few characters in a key."""
    return re.sub(r"[^\w./ -]", "_", key)[:250]
