"""Records as JSON Lines or Parquet, written as they come and read back the same way."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, BinaryIO, NamedTuple

from storyseam.beam.rows import ResultRow
from storyseam.beam.worker import Record

BATCH_FORMAT_VERSION = 1

_STORED_FIELDS = [*ResultRow.__annotations__.items(), ("transcript_id", str)]
StoredResult = NamedTuple("StoredResult", _STORED_FIELDS)  # type: ignore[misc]


class FileFormat(NamedTuple):
    #: Takes the records in small groups, such as one transcript's, and their kind of row.
    write: Callable[[BinaryIO, Iterable[list[Record]], Any], None]
    read: Callable[[BinaryIO], Iterator[Record]]


def json_line(record: Any) -> bytes:
    return (json.dumps(record, default=_iso_time) + "\n").encode()


def _iso_time(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


def _write_lines(file: BinaryIO, groups: Iterable[list[Record]], _: Any) -> None:
    for records in groups:
        file.writelines(map(json_line, records))


def _read_lines(file: BinaryIO) -> Iterator[Record]:
    return map(json.loads, file)


def _write_rows(file: BinaryIO, groups: Iterable[list[Record]], row: Any) -> None:
    from storyseam.batch import parquet  # Arrow is slow to import.

    parquet.write_rows(file, groups, row, BATCH_FORMAT_VERSION)


def _read_rows(file: BinaryIO) -> Iterator[Record]:
    from storyseam.batch import parquet

    return parquet.read_rows(file)


#: By name, which is also the files' extension.
FILE_FORMATS = {
    "jsonl": FileFormat(_write_lines, _read_lines),
    "parquet": FileFormat(_write_rows, _read_rows),
}
