"""What a run tells MLflow."""

from collections.abc import Mapping
from typing import Any

from mlflow import MlflowClient

from storyseam import storage
from storyseam.pipelines.tracking.delivery import Delivery
from storyseam.pipelines.tracking.journal import EVENT_FORMAT_VERSION, Journal
from storyseam.pipelines.tracking.store import Store


class Tracker:
    """``run`` and ``export`` are the pipeline's own names, since MLflow may have none yet."""

    def __init__(self, root: str, experiment: str | None = None) -> None:
        """Only runs need an ``experiment``; the registry does not."""
        self._experiment, self._running = experiment, f"{root}/running"
        self._store = Store(root)
        self._delivery = Delivery(root, self._store)
        self._journal = Journal(root, self._delivery)

    def start(
        self, run: str, title: str, parameters: Mapping[str, Any], parent: str | None
    ) -> None:
        note = {"format_version": EVENT_FORMAT_VERSION, "run": run, "experiment": self._experiment}
        storage.write_json(f"{self._running}/{run}.json", note)
        text = {key: str(value) for key, value in parameters.items()}
        self._record("start", run=run, title=title, parameters=text, parent=parent)

    def end(self, run: str, status: str) -> None:
        self._journal.stop_waiting()
        self._record("end", run=run, status=status)
        storage.remove(f"{self._running}/{run}.json")

    def end_dead_runs(self) -> None:
        """Whoever holds the root's lock knows that the runs which never ended were killed."""
        storage.make_folder(self._running)
        for name in storage.children(self._running):
            if not name.startswith("."):
                note = storage.read_json(f"{self._running}/{name}")
                self._journal.record(
                    "end", run=note["run"], experiment=note["experiment"], status="KILLED"
                )
            storage.remove(f"{self._running}/{name}")

    def tags(self, run: str, tags: Mapping[str, str]) -> None:
        self._record("tags", run=run, tags=dict(tags))

    def metrics(self, run: str, values: Mapping[str, float], step: int = 0) -> None:
        self._record("metrics", run=run, values=dict(values), step=step)

    def artifact(self, run: str, path: str) -> None:
        self._record("artifact", run=run, path=path)

    def register(self, run: str, model: str, saved_model: str, export: str) -> int | None:
        """Returns the registry's number for the export, if MLflow has been reached."""
        self._record("register", run=run, model=model, saved_model=saved_model, export=export)
        return self._delivery.versions.get(export)

    def version_tags(self, model: str, export: str, tags: Mapping[str, str]) -> None:
        self._record("version_tags", model=model, export=export, tags=dict(tags))

    def serve(self, model: str, export: str) -> None:
        self._record("serve", model=model, export=export)

    def stop_serving(self, model: str) -> None:
        self._record("stop_serving", model=model)

    def run_id(self, run: str) -> str | None:
        """MLflow's id for a run, if it has been reached."""
        return self._delivery.run_ids.get(run)

    def client(self) -> MlflowClient:
        """For reading, once MLflow has been offered all that waits for it."""
        self._journal.deliver()
        return self._store.client

    def _record(self, kind: str, **fields: Any) -> None:
        self._journal.record(kind, experiment=self._experiment, **fields)
