"""Text preparation as data: how a sentence becomes ids.

``components.graph_text`` applies the same data with tensorflow-text, in training and in exports.
This module applies it without TensorFlow, and a test holds the two to equal ids.
"""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import chain
from typing import Literal

import numpy as np
import regex
from numpy.typing import NDArray

from storyseam.errors import ModelError

TEXT_FORMAT_VERSION = 1
LONGEST_WORD_BYTES = 100
CONTINUES_WORD = "##"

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

    @property
    def vocabulary_size(self) -> int:
        return max([self.unknown or 0, *self.table.values()]) + 1

    def to_json(self) -> str:
        return json.dumps({"format_version": TEXT_FORMAT_VERSION} | asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "TextPreparation":
        fields = json.loads(text)
        if (version := fields.pop("format_version")) > TEXT_FORMAT_VERSION:
            raise ModelError(f"The text preparation has format {version}. Upgrade storyseam.")
        return cls(**fields)


class Tokenizer:
    def __init__(self, preparation: TextPreparation) -> None:
        self._preparation = preparation
        self._rewrites = [(regex.compile(old), new) for old, new in preparation.rewrites]
        self._delimiter = regex.compile(f"({preparation.delimiter})")
        self._kept = regex.compile(preparation.kept_delimiter)
        # Speech repeats its words, so nearly every look-up ends here.
        self._chunk_ids = lru_cache(maxsize=1 << 18)(self._look_up)

    def words(self, text: str) -> list[str]:
        """The words and marks of a text, as the table spells them."""
        text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        for pattern, replacement in self._rewrites:
            text = pattern.sub(replacement, text)
        parts = enumerate(self._delimiter.split(text))
        return [part for at, part in parts if (self._kept.match(part) if at % 2 else part)]

    def encode(self, sentences: Sequence[str]) -> tuple[Ids, Ids]:
        """All the ids end to end, and how many each sentence has."""
        separator = self._preparation.separator
        ids: list[int] = []
        ends = [0]
        for sentence in sentences:
            ids.extend(chain.from_iterable(map(self._chunk_ids, sentence.split())))
            if separator is not None:
                ids.append(separator)
            ends.append(len(ids))
        return np.array(ids, np.int32), np.diff(ends).astype(np.int32)

    def _look_up(self, chunk: str) -> tuple[int, ...]:
        table, unknown = self._preparation.table, self._preparation.unknown
        ids: list[int] = []
        for word in self.words(chunk):
            if word in table:
                ids.append(table[word])
            elif self._preparation.kind == "pieces" and (pieces := self._pieces(word)):
                ids.extend(pieces)
            elif unknown is not None:
                ids.append(unknown)
        return tuple(ids)

    def _pieces(self, word: str) -> list[int]:
        """WordPiece: the longest known piece, again and again. Empty if the word has no cover."""
        if len(word.encode(errors="replace")) > LONGEST_WORD_BYTES:
            return []
        table = self._preparation.table
        ids: list[int] = []
        while word:
            prefix = CONTINUES_WORD if ids else ""
            size = next((n for n in range(len(word), 0, -1) if prefix + word[:n] in table), 0)
            if not size:
                return []
            ids.append(table[prefix + word[:size]])
            word = word[size:]
        return ids
