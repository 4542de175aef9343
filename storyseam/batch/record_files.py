"""Records as JSON Lines or Parquet, written as they come and read back the same way."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from types import NoneType
from typing import Any, BinaryIO, NamedTuple, get_args, get_origin

import pyarrow as pa
import pyarrow.parquet as pq

from storyseam.beam.rows import ResultRow
from storyseam.beam.worker import Record

BATCH_FORMAT_VERSION = 1
_ROW_GROUP_BYTES = 4 << 20
_ATOMS = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    str: pa.string(),
    datetime: pa.timestamp("us", "UTC"),
}


def schema_of(row: Any) -> pa.Schema:
    return pa.schema(_arrow_type(row), {"storyseam_format_version": str(BATCH_FORMAT_VERSION)})


def _arrow_type(annotation: Any) -> pa.DataType:
    if hasattr(annotation, "_fields"):
        return pa.struct({name: _arrow_type(a) for name, a in annotation.__annotations__.items()})
    if inner := [each for each in get_args(annotation) if each is not NoneType]:
        element = _arrow_type(inner[0])
        return pa.list_(element) if get_origin(annotation) is Sequence else element
    return _ATOMS[annotation]


RESULT_SCHEMA = schema_of(ResultRow).append(pa.field("transcript_id", pa.string()))


class FileFormat(NamedTuple):
    #: Takes the records in small groups, such as one transcript's.
    write: Callable[[BinaryIO, Iterable[list[Record]], pa.Schema], None]
    read: Callable[[BinaryIO], Iterator[Record]]


def json_line(record: Any) -> bytes:
    return (json.dumps(record, default=_iso_time) + "\n").encode()


def _iso_time(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


def _write_lines(file: BinaryIO, groups: Iterable[list[Record]], _: pa.Schema) -> None:
    for records in groups:
        file.writelines(map(json_line, records))


def _read_lines(file: BinaryIO) -> Iterator[Record]:
    return map(json.loads, file)


def _write_rows(file: BinaryIO, groups: Iterable[list[Record]], schema: pa.Schema) -> None:
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        waiting, size = [], 0
        for records in filter(None, groups):
            waiting.append(rows := pa.RecordBatch.from_pylist(records, schema))
            size += rows.get_total_buffer_size()
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(waiting))
                waiting, size = [], 0
        if waiting:
            writer.write_table(pa.Table.from_batches(waiting))


def _read_rows(file: BinaryIO) -> Iterator[Record]:
    for rows in pq.ParquetFile(file).iter_batches(batch_size=16, use_threads=False):
        yield from rows.to_pylist()


#: By name, which is also the files' extension.
FILE_FORMATS = {
    "jsonl": FileFormat(_write_lines, _read_lines),
    "parquet": FileFormat(_write_rows, _read_rows),
}
