"""A transcript's words as arrays, and how likely each is to belong in its story's title."""

import re
import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from storyseam.titles import lexicon
from storyseam.titles.lexicon import Habits, Kind

_GAP = " | "
_SOUND_NOTE = re.compile(r"\[[^\[\]]*\]")
_INTERRUPTIONS = ("(", ")", "--", "—", "…", "...", ": ")
_CORE = re.compile(r"[$£€#]?\w(?:.*[\w%+#\u0300-\u036f])?|&")
_INFLECTION = re.compile(r"(?<=\w{3})(?:'s|ing|ed|es|s|e)$")
_SENTENCE_ENDS = tuple(".?!\"'”\N{RIGHT SINGLE QUOTATION MARK}")

_INTEGERS = ("stem", "width", "kind", "comma")
_RECORD = np.dtype([(name, "i4") for name in _INTEGERS] + [(name, "f4") for name in Habits._fields])
_PACKED = struct.Struct(f"{len(_INTEGERS)}i{len(Habits._fields)}f")


def core(token: str) -> str:
    """The token less the punctuation around it. "U.S." keeps its last stop."""
    match = _CORE.search(token)
    if not match:
        return ""
    return match[0] + "." if match[0][-2:-1] == "." and match[0][-1].isalpha() else match[0]


@lru_cache(maxsize=1 << 16)
def normal(token: str) -> str:
    return core(token).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def stem(word: str) -> int:
    """One number for a normal word and its inflections."""
    return zlib.crc32(_INFLECTION.sub("", word).encode(errors="replace")) >> 1


@lru_cache(maxsize=1 << 16)
def _record(token: str) -> bytes:
    """Packed, since joining bytes is by far the quickest way to an array."""
    word = normal(token)
    kind = lexicon.KINDS.get(word, Kind.CONTENT) if word else Kind.GAP
    if word == "us" and token.isupper():
        kind = Kind.CONTENT  # the country
    comma = token.rstrip("\"'”").endswith((",", ";", ":", "?", "!"))
    return _PACKED.pack(stem(word), len(token) + 1, kind, comma, *lexicon.habits(word))


class Words:
    """Every array has one entry for each token. A gap opens each story, and ends the last."""

    def __init__(self, stories: Sequence[Sequence[str]]) -> None:
        self.tokens: list[str] = []
        firsts, punctuated = [], []
        for sentences in stories:
            stops = sum([sentence.endswith(_SENTENCE_ENDS) for sentence in sentences])
            punctuated.append(2 * stops >= len(sentences))
            # Without punctuation, a "sentence" is just a few words, cut anywhere.
            text = (_GAP if punctuated[-1] else " ").join(sentences)
            for mark in _INTERRUPTIONS:
                text = text.replace(mark, _GAP)
            firsts.append(len(self.tokens))
            self.tokens += (_GAP + _SOUND_NOTE.sub(_GAP, text) + _GAP).split()

        #: Each story's first token.
        self.firsts = np.array(firsts)
        self.story = np.repeat(np.arange(len(firsts)), np.diff([*firsts, len(self.tokens)]))
        self.position = np.arange(len(self.tokens)) - self.firsts[self.story]
        self.punctuated = np.array(punctuated)[self.story]
        self.table = np.frombuffer(b"".join(map(_record, self.tokens)), _RECORD)

        #: A term is one stem in one story; ``terms`` has its first token, ``counts`` its uses.
        content = np.flatnonzero(self.table["kind"] == Kind.CONTENT)
        keys = self.table["stem"][content].astype(np.int64) << 32 | self.story[content]
        keys, first, term, self.counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        self.terms = content[first]
        self._content, self._term = content, term
        _, stems, spread = np.unique(keys >> 32, return_inverse=True, return_counts=True)
        self._spread = (spread[stems] - 1) / len(firsts)

    def features(self) -> NDArray:
        """[terms, features], for a logistic model of whether the title has the term."""
        rarity, count = self.table["rarity"][self.terms], np.log(self.counts)
        length = np.log(np.bincount(self.story))[self.story[self.terms]]
        lateness = np.log(self.position[self.terms] + 10)
        verb = self.table["verb"][self.terms]
        return np.column_stack(
            [
                np.ones(len(count)),
                rarity,
                count,
                rarity * count,
                length,
                lateness,
                self._spread,
                verb,
            ]
        )

    def term_salience(self) -> NDArray:
        odds = self.features() @ lexicon.load()["weights"] + self.table["headline"][self.terms]
        return 1 / (1 + np.exp(-odds))

    def spread_over_tokens(self, values: NDArray) -> NDArray:
        """Each term's value at each of its tokens, and 0 at all others."""
        spread = np.zeros(len(self.tokens))
        spread[self._content] = values[self._term]
        return spread
