"""What the Beam stages share: the runner, and randomness that no worker count can change."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, BinaryIO

import apache_beam as beam
import numpy as np
from apache_beam.io.filebasedsink import FileBasedSink
from apache_beam.io.filesystems import FileSystems
from apache_beam.io.tfrecordio import _TFRecordUtil

from storyseam import storage
from storyseam.beam_job import run_to_end
from storyseam.beam_options import is_dask, pipeline_options
from storyseam.errors import InputError

#: Beam's command-line options. They say where a stage runs, so they are no part of its cache key.
BeamOptions = Sequence[str]


@contextmanager
def pipeline(options: BeamOptions) -> Iterator[beam.Pipeline]:
    parsed = pipeline_options(options)
    if is_dask(parsed):
        raise InputError(
            "DaskRunner gives wrong results for a graph with several outputs, as these stages "
            "have. Use it for storyseam batch only."
        )
    root = beam.Pipeline(options=parsed)
    yield root
    run_to_end(root)


def configure_storage(options: BeamOptions) -> None:
    """Such options as ``--s3_endpoint_url`` hold outside Beam's jobs too."""
    FileSystems.set_options(pipeline_options(options))


def stable_hash(*parts: object) -> int:
    """63 bits that are the same in every process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1


def random_for(*parts: object) -> np.random.Generator:
    return np.random.default_rng(stable_hash(*parts))


@beam.ptransform_fn
def ReadRecords(root: Any, pattern: str) -> Any:
    return root | beam.io.ReadFromText(pattern, validate=False) | beam.Map(json.loads)


@beam.ptransform_fn
def WriteRecords(records: Any, prefix: str) -> Any:
    return records | beam.Map(json.dumps) | beam.io.WriteToText(prefix, ".jsonl.gz")


@beam.ptransform_fn
def WriteLines(lines: Any, path: str) -> Any:
    """One file."""
    sink = _Sink(path, lambda file, line: file.write(f"{line}\n".encode()), shard_name_template="")
    return lines | beam.io.Write(sink)


@beam.ptransform_fn
def WriteExamples(records: Any, prefix: str, shards: int) -> Any:
    sink = _Sink(
        prefix, _TFRecordUtil.write_record, file_name_suffix=".tfrecord", num_shards=shards
    )
    return records | beam.io.Write(sink)


class _Sink(FileBasedSink):
    """For files that may be empty, which Beam's own sinks cannot write to S3."""

    def __init__(
        self, prefix: str, write: Callable[[BinaryIO, Any], object], **naming: Any
    ) -> None:
        super().__init__(prefix, beam.coders.BytesCoder(), **naming)
        self._write = write

    def open(self, temp_path: str) -> tuple[BinaryIO, ExitStack]:
        stack = ExitStack()
        return stack.enter_context(storage.creating(temp_path)), stack

    def write_record(self, handle: tuple[BinaryIO, ExitStack], value: Any) -> None:
        self._write(handle[0], value)

    def close(self, handle: tuple[BinaryIO, ExitStack]) -> None:
        handle[1].close()


@beam.ptransform_fn
def Sample(keyed: Any, size: int) -> Any:
    """(hash, value) pairs -> one list of the ``size`` values with the largest hashes."""
    top = keyed | beam.combiners.Top.Of(size, key=lambda pair: pair[0])
    return top | beam.Map(lambda pairs: [value for _, value in pairs])
