"""Text of any script as ids, by a SentencePiece model. tensorflow-text runs the same model."""

import base64
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import regex
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from storyseam.words import has_unspaced_script

#: The mark on a piece that opens a word. Alone, it says nothing and is dropped.
OPENS_WORD = "\u2581"


def as_text(model: bytes) -> str:
    return base64.b64encode(zlib.compress(model, 9)).decode()


def as_bytes(model: str) -> bytes:
    return zlib.decompress(base64.b64decode(model))


@lru_cache(2)
def processor(model: str) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=as_bytes(model))


def spellings(model: str, continues: str) -> dict[int, str]:
    """By id, with a mark on the pieces that continue a word, not on those that open one."""
    pieces = processor(model)
    spelt = {}
    for id_, piece in enumerate(pieces.id_to_piece(list(range(len(pieces))))):
        opens = piece[0] == OPENS_WORD or not piece[0].isalnum() or has_unspaced_script(piece)
        spelt[id_] = piece.removeprefix(OPENS_WORD) if opens else continues + piece
    return spelt


class SentencePieces:
    def __init__(self, model: str, rewrites: Sequence[Sequence[str]]) -> None:
        self._processor = processor(model)
        self._rewrites = [(regex.compile(old), new) for old, new in rewrites]
        self._any_rewrite = regex.compile("|".join(old for old, _ in rewrites))

    def encode(self, sentences: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        texts = [self._rewritten(sentence).encode(errors="replace") for sentence in sentences]
        rows = self._processor.encode(texts, add_eos=True, num_threads=1)
        ids = np.fromiter(chain.from_iterable(rows), np.int32)
        ids = ids[ids != self._processor.piece_to_id(OPENS_WORD)]
        ends = np.flatnonzero(ids == self._processor.eos_id())
        return ids, np.diff(ends, prepend=-1).astype(np.int32)

    def _rewritten(self, text: str) -> str:
        if self._any_rewrite.search(text):
            for pattern, replacement in self._rewrites:
                text = pattern.sub(replacement, text)
        return text
