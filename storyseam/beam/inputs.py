"""A file's inputs: the whole file, or each line of a corpus, which is never held in memory."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO, cast

from storyseam import formats, storage
from storyseam.beam.rows import Reject
from storyseam.errors import InputError
from storyseam.formats import ReadOptions, corpus, json_text
from storyseam.formats.source import MAX_BYTES, decode
from storyseam.transcript import Transcript

READ_ERRORS = (OSError, EOFError, zlib.error, InputError)
_LINES_THAT_SHOW_A_CORPUS = 10


@dataclass(frozen=True, slots=True)
class Input:
    source: str
    #: Its line in a corpus.
    line: int | None
    data: bytes

    def transcripts(self, reading: ReadOptions) -> list[Transcript]:
        if self.line is None:
            return formats.parse(self.data, self.source, reading)
        return [
            corpus.from_record(record)
            for _, document in json_text.documents(decode(self.data))
            for record in (document if isinstance(document, list) and document else [document])
        ]


def inputs_of(source: str) -> Iterator[Input | Reject]:
    line, name = None, storage.shown(source)
    try:
        if not is_corpus(source):
            yield Input(name, None, whole(source))
            return
        line = 1
        with unpacked(source) as file:
            for data in lines(file):
                if data.strip():
                    yield Input(name, line, data)
                line += 1
    except READ_ERRORS as error:
        yield Reject.of(name, line, fault(error, line))


def whole(source: str) -> bytes:
    """One byte past the limit is enough for the reader to refuse it."""
    with storage.open_file(source) as file:
        return file.read(MAX_BYTES + 1)


def is_corpus(source: str) -> bool:
    """JSON Lines may also hold the segments of one transcript, and a corpus may open badly."""
    name = storage.shown(source).lower().removesuffix(".gz")
    if not name.endswith((".jsonl", ".ndjson", ".json")):
        return False
    with unpacked(source) as file:
        for line in islice(lines(file, MAX_BYTES), _LINES_THAT_SHOW_A_CORPUS):
            if line.strip() == b"[":
                return False
            try:
                record = json.loads(line.decode("utf-8-sig", errors="replace"))
            except (ValueError, RecursionError):
                continue
            if formats.is_corpus_record(record):
                return True
    return False


@contextmanager
def unpacked(source: str) -> Iterator[BinaryIO]:
    """Beam's own unpacking takes a truncated file for a whole one."""
    with storage.open_file(source) as file:
        packed = cast(io.BufferedReader, file).peek(2)[:2] == b"\x1f\x8b"
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb")) if packed else file


def lines(file: BinaryIO, size: float = float("inf")) -> Iterator[bytes]:
    """Whole lines, until they hold ``size`` bytes."""
    while size > 0 and (line := file.readline(MAX_BYTES + 1)):
        if len(line) > MAX_BYTES:
            raise InputError(f"a line is past the limit of {MAX_BYTES >> 20} MB")
        size -= len(line)
        yield line


def fault(error: Exception, line: int | None) -> str:
    cause = getattr(error, "strerror", None) or error
    return f"it cannot be read{'' if line is None else ' from this line on'} ({cause})."
