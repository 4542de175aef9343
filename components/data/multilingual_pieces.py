"""Make a smaller SentencePiece model, in lower case, of the multilingual teacher's."""

import struct
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sentencepiece import SentencePieceNormalizer, SentencePieceProcessor

from storyseam.text.sentencepieces import OPENS_WORD, as_text
from storyseam.text.tokenizer import TextPreparation
from storyseam.words import has_unspaced_script

PADDING, UNKNOWN, SEPARATOR, FIRST_PIECE = range(4)
#: Each script's marks become English ones, so that what is learned of one holds for all.
_REWRITES = (
    ("[\u3002\u0964\u0965\u06d4\u0589\u104b\u1362]", "."),
    ("[\u061f\u037e]", "?"),
    ("[\u060c\u3001]", ","),
    ("[\u2018\u2019\u02bc]", "'"),
    ("[\u00ab\u00bb\u201c-\u201e\u300c-\u300f]", '"'),
    ("[\u2010-\u2015]", "-"),
    ("[\u00a1\u00bf\u00ad]", ""),
)
#: A piece of these is a whole word or syllable, so even the rare ones are kept.
_DENSE_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA")
_UNIT = 1 / 64
#: A piece's fields on the wire: its type, and the tag of its score.
_UNKNOWN, _CONTROL, _SCORE = b"\x18\x02", b"\x18\x03", 0x15


class Piece(NamedTuple):
    spelling: str
    #: The log of its probability.
    score: float
    #: Its commonest spelling's number in the teacher's model.
    source: int

    @property
    def script(self) -> str:
        letters = (unicodedata.name(c, "?").split()[0] for c in self.spelling if c.isalpha())
        return next(letters, "")


def choose_pieces(teacher: SentencePieceProcessor, share: float) -> list[Piece]:
    """The commonest ``share`` of each script's pieces, and all letters, by falling frequency."""
    scripts = defaultdict(list)
    for piece in sorted(_folded(teacher), key=lambda piece: -piece.score):
        scripts[piece.script].append(piece)
    kept = [
        piece
        for script, pieces in scripts.items()
        for rank, piece in enumerate(pieces)
        if rank < share * len(pieces) or script in _DENSE_SCRIPTS or _is_letter(piece.spelling)
    ]
    return sorted(kept, key=lambda piece: -piece.score)


def preparation_of(pieces: list[Piece]) -> TextPreparation:
    """The pieces get their ids in order, from ``FIRST_PIECE``."""
    model = as_text(_model_of(pieces))
    return TextPreparation("pieces", {}, UNKNOWN, SEPARATOR, _REWRITES, sentencepiece=model)


def _model_of(pieces: list[Piece]) -> bytes:
    """The model folds case itself, so it needs no other op.

    The message is written here, by sentencepiece_model.proto, since the library's own class needs
    a newer protobuf than TensorFlow allows.
    """
    specials = (("<pad>", _CONTROL), ("<unk>", _UNKNOWN), ("</s>", _CONTROL))
    entries = [_field(1, name.encode()) + kind for name, kind in specials]
    for spelling, score, _ in pieces:
        # A binary fraction, so that every build of the library adds up the scores alike.
        rounded = struct.pack("<Bf", _SCORE, score // _UNIT * _UNIT)
        entries.append(_field(1, spelling.encode()) + rounded)
    return b"".join(_field(1, entry) for entry in entries) + _normalizer().serialized_model_proto()


def _field(number: int, short_value: bytes) -> bytes:
    return struct.pack("Bb", number << 3 | 2, len(short_value)) + short_value


def _normalizer() -> SentencePieceNormalizer:
    return SentencePieceNormalizer(rule_name="nmt_nfkc_cf")


def _folded(teacher: SentencePieceProcessor) -> Iterator[Piece]:
    """Pieces that differ in case alone become one, so that a repeat is seen as a repeat."""
    normalizer, spellings = _normalizer(), defaultdict(list)
    for number in range(len(teacher)):
        piece = teacher.id_to_piece(number)
        bare = normalizer.normalize(piece).removeprefix(OPENS_WORD)
        is_word = [unicodedata.category(c)[0] in "LMN" for c in bare]
        # Punctuation stands alone, so that training can take it away.
        if OPENS_WORD in bare or (len(bare) > 1 and not all(is_word)):
            continue
        is_spaced = all(is_word) and not has_unspaced_script(bare)
        opening = OPENS_WORD if piece.startswith(OPENS_WORD) and is_spaced else ""
        if opening + bare:
            spellings[opening + bare].append((teacher.get_score(number), number))
    for spelling, uses in spellings.items():
        yield Piece(spelling, np.logaddexp.reduce([score for score, _ in uses]), max(uses)[1])


def _is_letter(spelling: str) -> bool:
    return len(spelling) == 1 and unicodedata.category(spelling)[0] in "LMP"
