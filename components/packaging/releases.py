"""The versions that a run's root has served: push, lineage and rollback."""

from typing import Any

from storyseam import storage
from storyseam.components.packaging.identity import Identity
from storyseam.errors import InputError
from storyseam.scorer import Task
from storyseam.serving.protocol.versions import (
    GRAPH_FILE,
    numbered_folders,
    version_folders,
    versions,
)

LINEAGE_FORMAT_VERSION = 1
_LINEAGE = "assets.extra/lineage.json"


class Releases:
    def __init__(self, root: str, task: Task) -> None:
        self.root, self.task = root, task
        self._base = f"{root}/serving/{task}"
        self._withdrawn = f"{root}/withdrawn/{task}"

    def versions(self) -> list[int]:
        return versions(self._base)

    def served(self) -> int | None:
        return max(self.versions(), default=None)

    def serves(self, export: str | None) -> bool:
        """Whether the served version is the export with this key."""
        if export is None or (served := self.served()) is None:
            return False
        return self.lineage(served).get("export") == export

    def withdrawn(self) -> list[int]:
        return versions(self._withdrawn)

    def folder(self, version: int) -> str:
        for base in (self._base, self._withdrawn):
            if version in versions(base):
                return version_folders(base)[version]
        raise InputError(f"{self._base}: there is no version {version}, only {self.versions()}.")

    def lineage(self, version: int) -> dict[str, Any]:
        """Empty for a version that was copied in from elsewhere."""
        path = f"{self.folder(version)}/{_LINEAGE}"
        return storage.read_json(path) if storage.exists(path) else {}

    def rolled_back_as(self, saved_model: str) -> int | None:
        """The withdrawn version that is this model, unless someone has promoted it since."""
        if not (withdrawn := self.withdrawn()):
            return None
        identity = Identity.of(saved_model)
        since = [version for version in self.versions() if version > withdrawn[0]]
        for version in sorted([*withdrawn, *since], reverse=True):
            if identity.matches(self.folder(version)):
                return version if version in withdrawn else None
        return None

    def push(self, saved_model: str, lineage: dict[str, Any]) -> int:
        """A server sees a whole version or none. It never rereads a number, so none is reused."""
        bases = filter(storage.exists, (self._base, self._withdrawn))
        version = max([0, *(number for base in bases for number in numbered_folders(base))]) + 1
        staging = f"{self._base}/staging"
        storage.remove(staging)
        storage.copy_tree(saved_model, staging)
        if lineage:
            versioned = lineage | {"format_version": LINEAGE_FORMAT_VERSION, "version": version}
            storage.write_json(f"{staging}/{_LINEAGE}", versioned)
        _move(staging, f"{self._base}/{version}")
        return version

    def roll_back(self) -> tuple[int, int]:
        """Withdraw the served version. Returns it, and the one that is served in its place."""
        if len(self.versions()) < 2:
            raise InputError(f"{self._base}: there is no earlier version to go back to.")
        *_, earlier, newest = self.versions()
        _move(self.folder(newest), f"{self._withdrawn}/{newest}")
        return newest, earlier


def _move(source: str, target: str) -> None:
    """A bucket cannot rename. There a version's graph comes last, and goes first."""
    if not storage.is_url(source):
        storage.move(source, target)
        return
    for name in sorted(storage.files_below(source), key=GRAPH_FILE.__eq__):
        storage.copy(f"{source}/{name}", f"{target}/{name}")
    storage.remove(f"{source}/{GRAPH_FILE}")
    storage.remove(source)
