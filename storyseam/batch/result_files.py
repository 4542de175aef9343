"""A part's results as JSON Lines or Parquet, written as they come."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from storyseam.scorer import TASKS

_ROW_GROUP_BYTES = 4 << 20
_TIMES = {"start": pa.float64(), "end": pa.float64()}
_SPAN = {
    "first_sentence": pa.int64(),
    "last_sentence": pa.int64(),
    **_TIMES,
    "confidence": pa.float64(),
}
_SENTENCE = {
    "text": pa.string(),
    **_TIMES,
    "time_estimated": pa.bool_(),
    "offsets": pa.list_(pa.int64()),
    "story_probability": pa.float64(),
}
_STORY = _SPAN | {
    "title": pa.string(),
    "keywords": pa.list_(pa.string()),
    "kind": pa.string(),
    "summary": pa.string(),
}
_SCHEMA = pa.schema(
    {
        "format_version": pa.int64(),
        "id": pa.string(),
        "models": pa.struct(dict.fromkeys(TASKS, pa.string())),
        "sentences": pa.list_(pa.struct(_SENTENCE)),
        "stories": pa.list_(pa.struct(_STORY)),
        "turns": pa.list_(pa.struct(_SPAN | {"speaker": pa.string()})),
        "source": pa.string(),
        "warnings": pa.list_(pa.string()),
        "language": pa.string(),
    }
)


@dataclass(frozen=True)
class ResultFormat:
    #: Apart from ``write``, so that a record which the format cannot hold is only a reject.
    encode: Callable[[dict[str, Any]], Any]
    write: Callable[[BinaryIO, Iterable[Any]], None]


def json_line(record: Any) -> bytes:
    return (json.dumps(record) + "\n").encode()


def _write_lines(file: BinaryIO, lines: Iterable[bytes]) -> None:
    for line in lines:
        file.write(line)


def _row(record: dict[str, Any]) -> pa.RecordBatch:
    return pa.RecordBatch.from_pylist([record], _SCHEMA)


def _write_rows(file: BinaryIO, rows: Iterable[pa.RecordBatch]) -> None:
    with pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        group, size = [], 0
        for row in rows:
            group.append(row)
            size += row.get_total_buffer_size()
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


#: By name, which is also the files' extension.
RESULT_FORMATS = {
    "jsonl": ResultFormat(json_line, _write_lines),
    "parquet": ResultFormat(_row, _write_rows),
}
