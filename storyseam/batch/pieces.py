"""Cut input files into pieces, and read the transcripts of a piece.

A piece is a whole file, or a run of a corpus's lines. A corpus is never held in memory.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count, islice
from typing import BinaryIO, cast

from storyseam import formats, storage
from storyseam.errors import InputError
from storyseam.formats import ReadOptions, corpus, json_text
from storyseam.formats.source import MAX_BYTES, decode
from storyseam.transcript import Transcript

SMALLEST_PIECE_BYTES = 1 << 20
# Gzip cannot seek, so a piece is reached by unpacking all that lies before it. Pieces that grow
# with their offset keep that work linear, and a corpus that is added to keeps its earlier pieces.
_OFFSET_PER_BYTE = 64
_LINES_THAT_SHOW_A_CORPUS = 10
_READ_ERRORS = (OSError, EOFError, zlib.error, InputError)


@dataclass(frozen=True, slots=True)
class Piece:
    source: str
    #: In a corpus, the first line's number. ``offset`` and ``size`` then count unpacked bytes.
    line: int | None
    offset: int
    size: int
    digest: str
    #: Why the file, or a corpus from this line on, cannot be read.
    fault: str | None = None


@dataclass(frozen=True, slots=True)
class Reject:
    source: str
    line: int | None
    reason: str


@dataclass(frozen=True, slots=True)
class Found:
    source: str
    line: int | None
    transcript: Transcript


def survey(source: str) -> Iterator[Piece]:
    line, offset = None, 0
    try:
        if not _is_corpus(source):
            with storage.open_file(source) as file:
                yield _whole(source, file.read(MAX_BYTES + 1))
            return
        line = 1
        with _unpacked(source) as file:
            while True:
                wanted = max(SMALLEST_PIECE_BYTES, offset // _OFFSET_PER_BYTE)
                digest, size, lines = hashlib.sha256(), 0, 0
                try:
                    for data in _lines(file, wanted):
                        digest.update(data)
                        size, lines = size + len(data), lines + 1
                finally:  # The lines before a fault are still good.
                    if size:
                        yield Piece(source, line, offset, size, digest.hexdigest())
                        line, offset = line + lines, offset + size
                if size < wanted:
                    return
    except _READ_ERRORS as error:
        yield Piece(source, line, offset, 0, "", _fault(error, line))


def read(
    pieces: Sequence[Piece], reading: ReadOptions, changed: set[str]
) -> Iterator[Found | Reject]:
    """The pieces are of one file, in order. It joins ``changed`` if it is not as surveyed."""
    source = pieces[0].source
    with ExitStack() as stack:
        corpus_file = None
        for piece in pieces:
            if piece.fault:
                yield Reject(source, piece.line, piece.fault)
                continue
            digest = hashlib.sha256()
            try:
                if piece.line is None:
                    with storage.open_file(source) as file:
                        digest.update(data := file.read(MAX_BYTES + 1))
                    yield from _parse(source, None, data, reading)
                else:
                    corpus_file = corpus_file or stack.enter_context(_unpacked(source))
                    corpus_file.seek(piece.offset)
                    for line, data in zip(count(piece.line), _lines(corpus_file, piece.size)):
                        digest.update(data)
                        yield from _parse(source, line, data, reading)
            except _READ_ERRORS as error:
                yield Reject(source, piece.line, _fault(error, piece.line))
            if digest.hexdigest() != piece.digest:
                changed.add(source)


def _whole(source: str, data: bytes) -> Piece:
    return Piece(source, None, 0, len(data), hashlib.sha256(data).hexdigest())


def _parse(
    source: str, line: int | None, data: bytes, reading: ReadOptions
) -> Iterator[Found | Reject]:
    try:
        if line is None:
            transcripts = formats.parse(data, source, reading)
        else:
            transcripts = _records(data) if data.strip() else []
    except Exception as error:
        yield Reject(source, line, reason_for(error).removeprefix(f"{source}: "))
    else:
        yield from (Found(source, line, transcript) for transcript in transcripts)


def reason_for(error: Exception) -> str:
    """Even a bug that one input brings out must not cost the rest of an archive."""
    if isinstance(error, MemoryError):
        raise error
    return str(error) if isinstance(error, InputError) else f"storyseam failed on it: {error!r}"


def _records(line: bytes) -> list[Transcript]:
    return [
        corpus.from_record(record)
        for _, document in json_text.documents(decode(line))
        for record in (document if isinstance(document, list) and document else [document])
    ]


def _is_corpus(source: str) -> bool:
    """JSON Lines may also hold the segments of one transcript, and a corpus may open badly."""
    if not source.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson", ".json")):
        return False
    with _unpacked(source) as file:
        for line in islice(_lines(file, MAX_BYTES), _LINES_THAT_SHOW_A_CORPUS):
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
def _unpacked(source: str) -> Iterator[BinaryIO]:
    """Beam's own unpacking takes a truncated file for a whole one."""
    with storage.open_file(source) as file:
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb")) if packed else file


def _lines(file: BinaryIO, size: int) -> Iterator[bytes]:
    """Whole lines, until they hold ``size`` bytes."""
    while size > 0 and (line := file.readline(MAX_BYTES + 1)):
        if len(line) > MAX_BYTES:
            raise InputError(f"a line is past the limit of {MAX_BYTES >> 20} MB")
        size -= len(line)
        yield line


def _fault(error: Exception, line: int | None) -> str:
    cause = getattr(error, "strerror", None) or error
    return f"it cannot be read{'' if line is None else ' from this line on'} ({cause})."
