"""What workers do. A runner may repeat any step: it then writes the same files again, or none."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import lru_cache
from itertools import chain, groupby
from typing import Any

from storyseam import storage
from storyseam.batch import ids, pieces
from storyseam.batch.folder import Folder, Receipt
from storyseam.batch.pieces import Piece
from storyseam.batch.record_files import (
    BATCH_FORMAT_VERSION,
    FILE_FORMATS,
    StoredResult,
    json_line,
)
from storyseam.batch.settings import Model, Settings, load
from storyseam.batch.tables import TABLES
from storyseam.beam.inputs import Input
from storyseam.beam.rows import Reject, storable
from storyseam.beam.worker import Record, Worker
from storyseam.errors import LanguageWarning
from storyseam.options import Options


class Survey:
    def prepare(self) -> None:
        """It needs no model."""

    def __call__(self, name: str, sources: Sequence[str]) -> list[dict[str, Any]]:
        return [asdict(piece) for source in sources for piece in pieces.survey(source)]


@dataclass(frozen=True)
class PartOrder:
    """What is wanted of one part."""

    #: Empty if its results are there, and only tables are missing.
    pieces: Sequence[Piece]
    #: By an input's id, the published part that holds its results.
    origins: Mapping[str, str]
    tables: Sequence[str]
    staged: bool


@dataclass(frozen=True)
class WritePart:
    model: Model
    settings: Settings
    folder: Folder
    now: datetime

    def prepare(self) -> None:
        # Each result has its own, and the command counts them.
        warnings.simplefilter("ignore", LanguageWarning)
        load(self.model)

    def __call__(self, part: str, details: Any) -> Counter[str]:
        settings = self.settings
        worker = Worker(load(self.model), settings.reading, Options(**settings.options))
        order = PartOrder(**details | {"pieces": [*map(Piece.from_json, details["pieces"])]})
        target = self.folder.staging if order.staged else self.folder
        if order.pieces and not storage.exists(target.receipt_of(part)):
            _Part(part, order, worker, settings, self.folder).write(target)
        for table in order.tables:
            self._write_table(table, part, target)
        return worker.counts

    def _write_table(self, name: str, part: str, folder: Folder) -> None:
        table, form = TABLES[name], self.settings.format
        if not storage.exists(folder.file_of("results", part, form)):
            return

        def rows(index: int, record: Record) -> list[Record]:
            # The first release stored no such id.
            record.setdefault("transcript_id", ids.transcript_id(record["id"], part[-16:], index))
            return [*table.rows(record, self.now)]

        groups = (rows(*numbered) for numbered in enumerate(folder.read_results(part, form)))
        with folder.creating(folder.file_of(name, part, form)) as file:
            FILE_FORMATS[form].write(file, groups, table.row)


class _Part:
    """Writes one part's results, rejects and receipt."""

    def __init__(
        self, name: str, order: PartOrder, worker: Worker, settings: Settings, published: Folder
    ) -> None:
        self._name, self._order, self._worker, self._settings = name, order, worker, settings
        self._published = published
        self._earlier = lru_cache(maxsize=2)(self._read_earlier)
        self._results: Counter[str] = Counter()
        self._rejects: list[Reject] = []
        self._rejected: list[str] = []
        self._changed: set[str] = set()
        self._carried = 0

    def write(self, folder: Folder) -> None:
        name, form, size = self._name, self._settings.format, 0
        groups = filter(None, self._records())
        # Some readers fail on a file with no records.
        if first := next(groups, None):
            with folder.creating(folder.file_of("results", name, form)) as file:
                FILE_FORMATS[form].write(file, chain([first], groups), StoredResult)
                size = file.tell()
        if self._rejects:
            with folder.creating(folder.rejects_of(name)) as file:
                version = {"format_version": BATCH_FORMAT_VERSION}
                file.writelines(json_line(version | reject._asdict()) for reject in self._rejects)
        receipt = Receipt(
            settings=self._settings,
            pieces=list(self._order.pieces),
            results=self._results.total(),
            rejects=len(self._rejects),
            results_bytes=size,
            changed=sorted(self._changed),
            results_by_source=dict(self._results),
            rejected=self._rejected,
            carried=self._carried,
        )
        folder.write_receipt(name, receipt)

    def _records(self) -> Iterator[list[Record]]:
        for _, of_a_file in groupby(self._order.pieces, lambda piece: piece.source):
            for item in pieces.read(list(of_a_file), self._changed):
                if isinstance(item, Reject):
                    self._rejects.append(item)
                else:
                    yield self._records_of(*item)

    def _records_of(self, input_id: str, given: Input) -> list[Record]:
        origin = self._order.origins.get(input_id)
        source = storable(given.source)
        made: list[Any]
        if origin and (earlier := self._earlier(origin).get(input_id)):
            made = [record | {"source": source} for record in earlier]
        else:
            made = list(self._worker.of_input(given))
            for index, record in enumerate(made):
                if not isinstance(record, Reject):
                    record["transcript_id"] = ids.transcript_id(record["id"], input_id, index)
        records = [record for record in made if not isinstance(record, Reject)]
        self._rejects += (reject for reject in made if isinstance(reject, Reject))
        self._carried += len(made) if origin else 0
        if records:
            self._results[source] += len(records)
        else:
            self._rejected.append(input_id)
        return records

    def _read_earlier(self, part: str) -> Mapping[str, list[Record]]:
        """Its results, by their input's id."""
        found = defaultdict(list)
        if storage.exists(self._published.file_of("results", part, self._settings.format)):
            for record in self._published.read_results(part, self._settings.format):
                if (input_id := ids.input_id_in(record["transcript_id"])) in self._order.origins:
                    found[input_id].append(record)
        return found
