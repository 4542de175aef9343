"""Where a root's runs are logged: ``MLFLOW_TRACKING_URI``, or else a SQLite store in the root."""

import logging
import os
import sqlite3
from contextlib import closing
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow import MlflowClient

from storyseam import storage

_DATABASE, _ARTIFACTS = "mlflow.db", "mlartifacts"
#: The tables and columns in which MLflow keeps an artifact's absolute address.
_ADDRESSES = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


class Store:
    def __init__(self, root: str) -> None:
        logging.getLogger("mlflow").setLevel(logging.CRITICAL)
        self._root = root
        # SQLite needs a disk, so a bucket's store is worked on in a copy.
        self._copy = TemporaryDirectory(prefix="storyseam-") if storage.is_url(root) else None
        self._database = Path(self._copy.name if self._copy else root, _DATABASE)
        uri = os.environ.get("MLFLOW_TRACKING_URI")
        # To load models:/ names, people point the variable at the root's own store.
        self._elsewhere = None if not uri or self._is_own(uri) else uri

    @property
    def artifact_location(self) -> str | None:
        """For a new experiment. None leaves it to the server."""
        if self._elsewhere:
            return None
        if self._copy:
            return f"{self._root}/{_ARTIFACTS}"
        return self._database.with_name(_ARTIFACTS).as_uri()

    @cached_property
    def client(self) -> MlflowClient:
        if self._elsewhere:
            registry = os.environ.get("MLFLOW_REGISTRY_URI") or self._elsewhere
            return MlflowClient(self._elsewhere, registry)
        if self._copy and storage.exists(stored := f"{self._root}/{_DATABASE}"):
            storage.copy(stored, str(self._database))
        if self._database.exists():
            self._follow_a_move()
        else:
            self._create()
        return MlflowClient(f"sqlite:///{self._database}", f"sqlite:///{self._database}")

    def save(self) -> None:
        """Put a bucket's store back."""
        if self._copy and self._database.exists():
            storage.copy(str(self._database), f"{self._root}/{_DATABASE}")

    def _is_own(self, uri: str) -> bool:
        return Path(uri.removeprefix("sqlite:///")).resolve() == self._database.resolve()

    def _create(self) -> None:
        """MLflow cannot open a store whose tables it was stopped from making, so make it aside."""
        with TemporaryDirectory(prefix=".mlflow-", dir=self._database.parent) as folder:
            MlflowClient(f"sqlite:///{folder}/new.db").search_experiments()
            Path(folder, "new.db").rename(self._database)

    def _follow_a_move(self) -> None:
        """A root may be moved or copied, and MLflow has no call that changes these addresses."""
        with closing(sqlite3.connect(self._database, timeout=20)) as database, database:
            moved = database.execute(
                "SELECT DISTINCT artifact_location FROM experiments "
                "WHERE artifact_location LIKE ? AND artifact_location != ?",
                (f"%/{_ARTIFACTS}", self.artifact_location),
            ).fetchall()
            for (old,) in moved:
                for table, column in _ADDRESSES:
                    database.execute(
                        f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                        f"WHERE instr({column} || '/', :old || '/') = 1",
                        {"old": old, "new": self.artifact_location},
                    )
