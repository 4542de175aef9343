"""Records as Parquet, with the schema that a row's annotations give."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from types import NoneType
from typing import Any, BinaryIO, get_args, get_origin

import pyarrow as pa
import pyarrow.parquet as pq

from storyseam.beam.worker import Record

_ROW_GROUP_BYTES = 4 << 20
_ATOMS = {
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    str: pa.string(),
    datetime: pa.timestamp("us", "UTC"),
}


def _arrow_type(annotation: Any) -> pa.DataType:
    if hasattr(annotation, "_fields"):
        return pa.struct({name: _arrow_type(a) for name, a in annotation.__annotations__.items()})
    if inner := [each for each in get_args(annotation) if each is not NoneType]:
        element = _arrow_type(inner[0])
        return pa.list_(element) if get_origin(annotation) is Sequence else element
    return _ATOMS[annotation]


def write_rows(file: BinaryIO, groups: Iterable[list[Record]], row: Any, version: int) -> None:
    schema = pa.schema(_arrow_type(row), {"storyseam_format_version": str(version)})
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


def read_rows(file: BinaryIO) -> Iterator[Record]:
    for rows in pq.ParquetFile(file).iter_batches(batch_size=16, use_threads=False):
        yield from rows.to_pylist()
