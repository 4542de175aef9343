"""The output folder. A part's receipt is written last, so a part without one does not count."""

import json
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass
from typing import Any, BinaryIO

from storyseam import storage
from storyseam.batch.pieces import Piece
from storyseam.batch.result_files import json_line
from storyseam.batch.settings import Settings
from storyseam.errors import InputError

BATCH_FORMAT_VERSION = 1
_PART = re.compile(r"(part-[0-9a-f]{24})\.(jsonl|parquet|json)")


@dataclass(frozen=True)
class Receipt:
    settings: Settings
    pieces: list[Piece]
    results: int
    rejects: int
    results_bytes: int
    #: The files that changed between the survey and their reading. The next run does them again.
    changed: list[str]


@dataclass(frozen=True)
class Folder:
    path: str

    @property
    def summary(self) -> str:
        return f"{self.path}/summary.json"

    @property
    def rejects(self) -> str:
        return f"{self.path}/rejects.jsonl"

    @property
    def results(self) -> str:
        return f"{self.path}/results"

    @property
    def state(self) -> str:
        return f"{self.path}/_state"

    @property
    def receipts(self) -> str:
        return f"{self.state}/receipts"

    @property
    def work(self) -> str:
        return f"{self.state}/work"

    def results_of(self, part: str, settings: Settings) -> str:
        return f"{self.results}/{part}.{settings.format}"

    def rejects_of(self, part: str) -> str:
        return f"{self.state}/rejects/{part}.jsonl"

    def receipt_of(self, part: str) -> str:
        return f"{self.receipts}/{part}.json"

    def owns(self, path: str) -> bool:
        return path in (self.summary, self.rejects) or path.startswith(
            (f"{self.results}/", f"{self.state}/")
        )

    def creating(self, path: str) -> AbstractContextManager[BinaryIO]:
        return storage.creating(path, self.work)

    def write_json(self, path: str, fields: dict[str, Any]) -> None:
        with self.creating(path) as file:
            file.write(json_line({"format_version": BATCH_FORMAT_VERSION} | fields))

    def write_receipt(self, part: str, receipt: Receipt) -> None:
        self.write_json(self.receipt_of(part), asdict(receipt))

    def finished_parts(self) -> dict[str, Receipt]:
        """Those that have a receipt, and still the files that it tells of."""
        names = sorted(storage.sizes_in(self.receipts))
        parts = [found[1] for found in map(_PART.fullmatch, names) if found]
        receipts = map(_parse_receipt, storage.read_all([*map(self.receipt_of, parts)]))
        results, rejects = storage.sizes_in(self.results), storage.sizes_in(f"{self.state}/rejects")
        return {
            part: receipt
            for part, receipt in zip(parts, receipts, strict=True)
            if receipt
            and results.get(f"{part}.{receipt.settings.format}", 0) == receipt.results_bytes
            and (not receipt.rejects or f"{part}.jsonl" in rejects)
        }

    def keep_only(self, parts: dict[str, Receipt]) -> None:
        """Remove every other part, receipts first."""
        for folder in (self.receipts, self.results, f"{self.state}/rejects"):
            for name in storage.sizes_in(folder):
                if (found := _PART.fullmatch(name)) and found[1] not in parts:
                    storage.remove(f"{folder}/{name}")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuse a folder that holds another's files under these names, or is in use."""
        marker = f"{self.state}/storyseam.json"
        if not storage.exists(marker):
            self._check_unused()
            self.write_json(marker, {})
        (stored,) = map(json.loads, storage.read_all([marker]))
        if stored["format_version"] > BATCH_FORMAT_VERSION:
            raise InputError(f"{self.path}: a newer storyseam wrote this. Upgrade storyseam.")
        with self._locked():
            storage.remove(self.work)
            yield
            storage.remove(self.work)

    def _check_unused(self) -> None:
        for path in (self.summary, self.rejects, self.results, self.receipts):
            if storage.match(path):
                raise InputError(
                    f"{path} is not from storyseam batch, and stays as it is. Choose another -o."
                )

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout  # Workers need not have it.

        if storage.is_url(self.path):
            yield
            return
        try:
            lock = FileLock(f"{self.state}/lock").acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{self.path}: another batch is writing here. Wait for it, or choose another -o."
            ) from None
        with lock:
            yield


def _parse_receipt(data: bytes) -> Receipt | None:
    try:
        stored = json.loads(data)
        del stored["format_version"]
        pieces = [Piece(**piece) for piece in stored["pieces"]]
        return Receipt(**stored | {"settings": Settings(**stored["settings"]), "pieces": pieces})
    except (ValueError, KeyError, TypeError):
        return None  # Its part is done again.
