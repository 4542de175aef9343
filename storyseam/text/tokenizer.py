"""Text preparation as data: how a sentence becomes ids.

``tf_tokenizer`` applies the same data with tensorflow-text, in training and in exports.
This module applies it without TensorFlow, and a test holds the two to equal ids.
"""

import json
import re
import unicodedata
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from types import ModuleType
from typing import Literal

import numpy as np
import regex
from numpy.typing import NDArray

from storyseam.errors import ModelError
from storyseam.text.spans import Spans, WordIndex

#: Version 2 adds ``sentencepiece``. A preparation without it is still written as version 1.
TEXT_FORMAT_VERSION = 2
LONGEST_WORD_BYTES = 100
CONTINUES_WORD = "##"
_MOST_REMEMBERED = 1 << 16
#: Every preparation splits at these.
_COMMON_MARKS = ",.?!'\"():;-"
_APOSTROPHE = re.compile("(\N{RIGHT SINGLE QUOTATION MARK})")

Ids = NDArray[np.int32]


@dataclass(frozen=True)
class TextPreparation:
    """Text is case-folded and decomposed, then rewritten, split and looked up.

    The patterns mean the same to RE2 and to the ``regex`` module.
    """

    kind: Literal["stems", "words", "pieces"]
    #: Several words share an id when they share a stem. Id 0 is padding.
    table: Mapping[str, int]
    #: The id of a word that the table lacks; None drops the word.
    unknown: int | None = None
    #: An id that closes every sentence, if any.
    separator: int | None = None
    rewrites: Sequence[Sequence[str]] = (
        (r"[\p{Mn}\p{Cf}]", ""),
        ("[\u2018\u2019\u02bc`]", "'"),
        ("[\u201c\u201d]", '"'),
        ("[\u2010\u2011]", "-"),
        ("[\u2012-\u2015]", "--"),
    )
    delimiter: str = r"[^\p{L}\p{N}]"
    #: The delimiters that are tokens themselves.
    kept_delimiter: str = r"[\p{P}\p{S}]"
    #: A SentencePiece model, deflated and in base 64. It follows the rewrites, and does the rest.
    sentencepiece: str | None = None

    @property
    def vocabulary_size(self) -> int:
        if self.sentencepiece:
            return len(_sentencepieces().processor(self.sentencepiece))
        return max([self.unknown or 0, *self.table.values()]) + 1

    def spellings(self) -> dict[int, str]:
        """By id. A piece that continues a word begins with ``CONTINUES_WORD``."""
        if self.sentencepiece:
            return _sentencepieces().spellings(self.sentencepiece, CONTINUES_WORD)
        return {id_: token for token, id_ in self.table.items()}

    def to_json(self) -> str:
        fields = {"format_version": TEXT_FORMAT_VERSION} | asdict(self)
        if not self.sentencepiece:
            del fields["sentencepiece"]
            fields["format_version"] = 1
        return json.dumps(fields)

    @classmethod
    def from_json(cls, text: str) -> "TextPreparation":
        fields = json.loads(text)
        if (version := fields.pop("format_version")) > TEXT_FORMAT_VERSION:
            raise ModelError(f"The text preparation has format {version}. Upgrade storyseam.")
        return cls(**fields)


def fold(text: str) -> str:
    """Without case, and with each character taken apart: É is e and an accent, and ﬁ is f and i."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())


def for_any_script(english: TextPreparation) -> TextPreparation:
    """Combining marks stay in their words, and each Chinese character is a token."""
    rewrites = ((r"\p{Cf}", ""), *english.rewrites[1:], (r"(\p{Han})", r" \1 "))
    return replace(english, rewrites=rewrites, delimiter=r"[^\p{L}\p{N}\p{M}]")


def _sentencepieces() -> ModuleType:
    """English need not wait for the library."""
    from storyseam.text import sentencepieces

    return sentencepieces


class _Memo(dict[str, bytes]):
    """Speech repeats its words. Unlike ``lru_cache``, a hit here keeps no order of use."""

    def __init__(self, compute: Callable[[str], bytes]) -> None:
        self._compute = compute

    def __missing__(self, chunk: str) -> bytes:
        value = self._compute(chunk)
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        if len(chunk) <= LONGEST_WORD_BYTES:
            self[chunk] = value
        return value


class Tokenizer:
    def __init__(self, preparation: TextPreparation) -> None:
        self._preparation = preparation
        self._rewrites = [(regex.compile(old), new) for old, new in preparation.rewrites]
        self._delimiter = regex.compile(f"({preparation.delimiter})")
        self._kept = regex.compile(preparation.kept_delimiter)
        self._packed_ids = _Memo(self._look_up)
        model = preparation.sentencepiece
        self._model = model and _sentencepieces().SentencePieces(model, preparation.rewrites)
        table = preparation.table
        self._continuations = {
            piece.removeprefix(CONTINUES_WORD): table[piece]
            for piece in table
            if piece.startswith(CONTINUES_WORD)
        }
        marks = [mark for mark in _COMMON_MARKS if mark in table and self._kept.match(mark)]
        plain = [*marks, *sorted(filter(str.isalnum, table), key=table.__getitem__)]
        self._index = WordIndex(plain)
        self._plain_ids = np.array([*map(table.__getitem__, plain), 0], np.int32)

    def words(self, text: str) -> list[str]:
        """The words and marks of a text, as the table spells them."""
        text = fold(text)
        for pattern, replacement in self._rewrites:
            text = pattern.sub(replacement, text)
        parts = enumerate(self._delimiter.split(text))
        return [part for at, part in parts if (self._kept.match(part) if at % 2 else part)]

    def encode(self, sentences: Sequence[str]) -> tuple[Ids, Ids]:
        """All the ids end to end, and how many each sentence has."""
        if self._model:
            return self._model.encode(sentences)
        spans = Spans(sentences, _COMMON_MARKS)
        places = self._index.find(spans.keys(spans.ends - spans.starts))
        is_rare = places < 0
        packed = [self._packed_ids[text.lower()] for text in spans.texts(is_rare)]
        counts = np.ones(len(spans), np.intp)
        counts[is_rare] = np.fromiter(map(len, packed), np.intp, len(packed)) // 4
        ids = self._plain_ids.take(places).repeat(counts)
        ids[is_rare.repeat(counts)] = np.frombuffer(b"".join(packed), np.int32)
        ends = np.append(0, counts.cumsum())[spans.totals]
        sizes = np.diff(ends, prepend=0).astype(np.int32)
        if self._preparation.separator is None:
            return ids, sizes
        return np.insert(ids, ends, self._preparation.separator), sizes + 1

    def _look_up(self, chunk: str) -> bytes:
        """Packed, since joining bytes is by far the quickest way to an array."""
        table, unknown = self._preparation.table, self._preparation.unknown
        plain = chunk.isalnum() and chunk.isascii()
        if not plain and len(chunk) > 1 and len(parts := _APOSTROPHE.split(chunk)) > 1:
            return b"".join(map(self._packed_ids.__getitem__, parts))
        ids = array("i")
        for word in [chunk] if plain else self.words(chunk):
            if word in table:
                ids.append(table[word])
            elif self._preparation.kind == "pieces" and (pieces := self._pieces(word)):
                ids.extend(pieces)
            elif unknown is not None:
                ids.append(unknown)
        return ids.tobytes()

    def _pieces(self, word: str) -> list[int]:
        """WordPiece: the longest known piece, again and again. Empty if the word has no cover."""
        if len(word.encode(errors="replace")) > LONGEST_WORD_BYTES:
            return []
        table, ids = self._preparation.table, []
        while piece := word:
            while piece not in table:
                if not (piece := piece[:-1]):
                    return []
            ids.append(table[piece])
            word, table = word[len(piece) :], self._continuations
        return ids
