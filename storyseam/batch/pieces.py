"""Cut input files into pieces, and read a piece again. A piece is a file, or some of its lines."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

from storyseam.batch.ids import key_in, key_of
from storyseam.beam import inputs
from storyseam.beam.inputs import READ_ERRORS, Input
from storyseam.beam.rows import Reject

SMALLEST_PIECE_BYTES = 1 << 20
# Gzip cannot seek, so a piece is reached by unpacking all that lies before it. Pieces that grow
# with their offset keep that work linear, and a corpus that is added to keeps its earlier pieces.
_OFFSET_PER_BYTE = 64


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
    #: For the file, or for each line. That of a line to pass over is empty. The survey gives keys.
    ids: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**{**fields, "ids": tuple(fields.get("ids", ()))})

    @property
    def name(self) -> str:
        return _file_name(self.source)

    def as_surveyed(self) -> Self:
        return replace(self, ids=tuple(map(key_in, self.ids)))


def survey(source: str) -> Iterator[Piece]:
    line, offset = None, 0
    try:
        if not inputs.is_corpus(source):
            data = inputs.whole(source)
            key = key_of(data, _file_name(source))
            yield Piece(source, None, 0, len(data), hashlib.sha256(data).hexdigest(), ids=(key,))
            return
        line = 1
        with inputs.unpacked(source) as file:
            while True:
                wanted = max(SMALLEST_PIECE_BYTES, offset // _OFFSET_PER_BYTE)
                digest, size, keys = hashlib.sha256(), 0, []
                try:
                    for data in inputs.lines(file, wanted):
                        digest.update(data)
                        size += len(data)
                        keys.append(key_of(record) if (record := data.strip()) else "")
                finally:  # The lines before a fault are still good.
                    if size:
                        yield Piece(source, line, offset, size, digest.hexdigest(), ids=(*keys,))
                        line, offset = line + len(keys), offset + size
                if size < wanted:
                    return
    except READ_ERRORS as error:
        yield Piece(source, line, offset, 0, "", inputs.fault(error, line))


def read(pieces: Sequence[Piece], changed: set[str]) -> Iterator[tuple[str, Input] | Reject]:
    """Each input, with its id.

    The pieces are of one file, in order. It joins ``changed`` if it is not as surveyed.
    """
    source = pieces[0].source
    with ExitStack() as stack:
        corpus = None
        for piece in pieces:
            if piece.fault:
                yield Reject.of(source, piece.line, piece.fault)
                continue
            digest = hashlib.sha256()
            try:
                if piece.line is None:
                    digest.update(data := inputs.whole(source))
                    yield piece.ids[0], Input(source, None, data)
                else:
                    corpus = corpus or stack.enter_context(inputs.unpacked(source))
                    corpus.seek(piece.offset)
                    lines = inputs.lines(corpus, piece.size)
                    for line, input_id, data in zip(count(piece.line), piece.ids, lines):
                        digest.update(data)
                        if input_id:
                            yield input_id, Input(source, line, data)
            except READ_ERRORS as error:
                yield Reject.of(source, piece.line, inputs.fault(error, piece.line))
            if digest.hexdigest() != piece.digest:
                changed.add(source)


def _file_name(source: str) -> str:
    return source.rpartition("/")[2]
