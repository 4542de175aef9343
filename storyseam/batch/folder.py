"""The output folder. A part's receipt is written last, so a part without one does not count."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, BinaryIO

from storyseam import storage
from storyseam.batch.pieces import Piece
from storyseam.batch.record_files import BATCH_FORMAT_VERSION, FILE_FORMATS, json_line
from storyseam.batch.settings import Settings
from storyseam.batch.tables import TABLES
from storyseam.beam.worker import Record
from storyseam.errors import InputError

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
    #: The first release did not count them.
    results_by_source: dict[str, int] | None = None
    #: The ids of the inputs that gave no result.
    rejected: list[str] = field(default_factory=list)
    #: The results and rejects of inputs that an earlier part had.
    carried: int = 0

    def ids(self) -> set[str]:
        return {input_id for piece in self.pieces for input_id in piece.ids} - {""}

    def is_current(self, settings: Settings) -> bool:
        return self.settings == settings and not self.changed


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

    @property
    def staging(self) -> "Folder":
        """Where parts wait that are to take the place of others."""
        return Folder(f"{self.state}/next")

    def file_of(self, table: str, part: str, format_name: str) -> str:
        """``results`` is a table too."""
        return f"{self.path}/{table}/{part}.{format_name}"

    def rejects_of(self, part: str) -> str:
        return f"{self.state}/rejects/{part}.jsonl"

    def receipt_of(self, part: str) -> str:
        return f"{self.receipts}/{part}.json"

    def owns(self, path: str) -> bool:
        at, _, name = path.rpartition("/")
        return (
            path in (self.summary, self.rejects)
            or path.startswith((f"{self.results}/", f"{self.state}/"))
            or (at in self._part_folders() and bool(_PART.fullmatch(name)))
        )

    def creating(self, path: str) -> AbstractContextManager[BinaryIO]:
        return storage.creating(path, self.work)

    def write_json(self, path: str, fields: dict[str, Any]) -> None:
        with self.creating(path) as file:
            file.write(json_line({"format_version": BATCH_FORMAT_VERSION} | fields))

    def write_receipt(self, part: str, receipt: Receipt) -> None:
        self.write_json(self.receipt_of(part), asdict(receipt))

    def read_results(self, part: str, format_name: str) -> Iterator[Record]:
        with storage.open_file(self.file_of("results", part, format_name)) as file:
            yield from FILE_FORMATS[format_name].read(file)

    def parts_in(self, table: str) -> set[str]:
        return set(_parts(f"{self.path}/{table}").values())

    def all_parts(self) -> dict[str, Receipt]:
        parts = sorted(_parts(self.receipts).values())
        receipts = map(_parse_receipt, storage.read_all([*map(self.receipt_of, parts)]))
        return {part: receipt for part, receipt in zip(parts, receipts, strict=True) if receipt}

    def finished_parts(self) -> dict[str, Receipt]:
        """Those that have a receipt, and still the files that it tells of."""
        results, rejects = storage.sizes_in(self.results), storage.sizes_in(f"{self.state}/rejects")
        return {
            part: receipt
            for part, receipt in self.all_parts().items()
            if results.get(f"{part}.{receipt.settings.format}", 0) == receipt.results_bytes
            and (not receipt.rejects or f"{part}.jsonl" in rejects)
        }

    def results_by_source(self, parts: Mapping[str, Receipt]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for part, receipt in parts.items():
            if receipt.results_by_source is not None:
                counts.update(receipt.results_by_source)
            elif receipt.results:
                records = self.read_results(part, receipt.settings.format)
                counts.update(record["source"] for record in records)
        return counts

    def keep_only(self, parts: Collection[str]) -> None:
        """Remove every other part, receipts first."""
        for folder in self._part_folders():
            for name, part in _parts(folder).items():
                if part not in parts:
                    storage.remove(f"{folder}/{name}")

    def publish(self, parts: Collection[str]) -> None:
        """Move these in from the staging folder, receipts last, and discard the rest of it."""
        pairs = zip(self.staging._part_folders(), self._part_folders(), strict=True)
        for source, target in reversed([*pairs]):
            for name, part in _parts(source).items():
                if part in parts:
                    storage.move(f"{source}/{name}", f"{target}/{name}")
        storage.remove(self.staging.path)

    def _part_folders(self) -> list[str]:
        tables = (f"{self.path}/{table}" for table in TABLES)
        return [self.receipts, self.results, f"{self.state}/rejects", *tables]

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Refuse a folder that holds another's files under these names, or is in use."""
        marker = f"{self.state}/storyseam.json"
        if not storage.exists(marker):
            self._check_unused()
            self.write_json(marker, {})
        if storage.read_json(marker)["format_version"] > BATCH_FORMAT_VERSION:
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


def _parts(folder: str) -> dict[str, str]:
    """By the name of each file of ours, its part."""
    return {found[0]: found[1] for found in map(_PART.fullmatch, storage.sizes_in(folder)) if found}


def _parse_receipt(data: bytes) -> Receipt | None:
    try:
        stored = json.loads(data)
        del stored["format_version"]
        pieces = [*map(Piece.from_json, stored["pieces"])]
        return Receipt(**stored | {"settings": Settings(**stored["settings"]), "pieces": pieces})
    except (ValueError, KeyError, TypeError):
        return None  # Its part is done again.
