# ruff: noqa: RUF001
"""What the titler knows of a written word, before it sees the words around it."""

import re
import struct
from functools import lru_cache
from itertools import repeat
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from storyseam.text.languages import is_english
from storyseam.text.spans import Spans, WordIndex
from storyseam.titles.lexicon import Lexicon
from storyseam.titles.roles import Role, roles


class Mark:
    """The punctuation after a word. A phrase can run on past the first four."""

    NONE = 0
    #: The text has no punctuation.
    UNKNOWN = 1
    QUOTE = 2
    COMMA = 3
    #: A dash, colon, bracket or sound note.
    BREAK = 4
    STOP = 5
    QUESTION = 6
    COUNT = 7


class Shape:
    LOWER = 0
    CAPITAL = 1
    CAPITALS = 2
    OTHER = 3
    #: The text has just one case.
    UNKNOWN = 4
    COUNT = 5


LONGEST_WORD = 40
#: Some 4 MB. Nine in ten of a programme's words are then known from earlier ones.
_REMEMBERED = 30_000
#: Outside English, words that agree in this many letters are taken for forms of one word.
_STEM_LETTERS = 6
_CLOSERS = {
    Mark.QUOTE: "\"'“”‘’«»‹›„「」『』《》*_`",
    Mark.COMMA: ",،、",
    Mark.BREAK: ";:()[]{}<>-–—…|♪•，；：（）【】؛",
    Mark.STOP: ".!。！।",
    Mark.QUESTION: "?？؟",
}
_MARKS = {character: mark for mark, characters in _CLOSERS.items() for character in characters}
_AROUND = "".join(_MARKS) + "¿¡/\\~=^"
_SHORT_FORMS = "mr|mrs|ms|dr|st|vs|jr|gen|sen|rep|gov|prof"
_ABBREVIATION = re.compile(rf"(?:[^\W\d]\.)+|(?i:{_SHORT_FORMS})\.|\d\d?\.")
_LAST_MARKS = np.array(
    [_MARKS[each] if each in ",.?" else 0 for each in map(chr, range(256))], "i1"
)
_WHOLE_WORD = re.compile(r"[$£€#@]?[^\W_][^\"“”()（）<>\[\]{}|=*`\\]*|&")
#: French, Italian and Catalan join an article or a preposition to its word.
_ELISION = re.compile(r"(?:[cdjlmnst]|qu|\w{1,4}ll)['’](?=\w)", re.IGNORECASE)

#: ``word`` and ``stem`` are hashes; ``after`` and ``before`` are marks.
FACTS = np.dtype(
    [("word", "<u4"), ("stem", "<u4"), ("row", "<u2")]
    + [(name, "i1") for name in ("role", "letters", "shape", "after", "before")],
    align=True,
)
_pack = struct.Struct("<IIH5bx").pack


class Spellings(dict[str, bytes]):
    """A memo of each written word's ``FACTS``, for one language."""

    def __init__(self, lexicon: Lexicon, language: str | None) -> None:
        self._lexicon, self._roles = lexicon, roles(language)
        self._english = is_english(language)
        self._listed = _ListedWords(lexicon) if self._english else None

    def facts(self, written: Spans) -> NDArray:
        if self._listed is None:
            return self._remembered(written.text.split())
        facts, is_other = self._listed.facts(written)
        facts[is_other] = self._remembered(written.texts(is_other))
        return facts

    def _remembered(self, written: list[str]) -> NDArray:
        return np.frombuffer(b"".join(map(self.__getitem__, written)), FACTS)

    def __missing__(self, written: str) -> bytes:
        if written.isalpha():
            spelling, after, before = written, Mark.NONE, Mark.NONE
        else:
            spelling, after, before = unpunctuated(written, self._english)
        word = normal(spelling)
        role = self._roles.get(word, Role.CONTENT) if word else Role.FILLER
        if len(word) > LONGEST_WORD or not (role or word.isalpha() or _is_word(word)):
            word, role = "?", Role.CHATTER
        if self._english:
            row, stem = self._lexicon.look_up(word)
        else:
            row, stem = self._lexicon.words, without_elision(word)
            role = role or self._roles.get(stem, role)
            stem = stem[:_STEM_LETTERS]
        hashes = crc32(word.encode()), crc32(stem.encode())
        packed = _pack(*hashes, row, role, len(word), _shape(spelling), after, before)
        if len(written) <= LONGEST_WORD:
            if len(self) >= _REMEMBERED:
                self.clear()
            self[written] = packed
        return packed


class _ListedWords:
    """The lexicon's words, in any case and with any one of the commonest marks after them."""

    def __init__(self, lexicon: Lexicon) -> None:
        spellings = lexicon.spellings[: lexicon.words]
        words = "\n".join(spellings).lower().split("\n")
        self._index = WordIndex(words)
        self._facts = facts = np.zeros(len(words), FACTS)
        facts["word"] = np.fromiter(map(crc32, map(str.encode, words)), np.uint32)
        stems = np.fromiter(map(crc32, map(str.encode, lexicon.spellings)), np.uint32)
        facts["stem"], facts["row"] = stems[lexicon.base[: len(words)]], np.arange(len(words))
        facts["role"] = np.fromiter(map(roles(None).get, words, repeat(Role.CONTENT)), np.int8)
        facts["letters"] = np.fromiter(map(len, words), np.int8)
        self._is_plain = np.array([*map(str.isalpha, words), False])
        short_forms = [*map(number, _SHORT_FORMS.split("|"))]
        self._keeps_stop = np.isin(facts["word"], short_forms) | (facts["letters"] == 1)

    def facts(self, written: Spans) -> tuple[NDArray, NDArray]:
        """And for each span, whether it is no such word, so that its facts are wrong."""
        after = _LAST_MARKS.take(written.characters.take(written.ends - 1))
        letters = written.ends - written.starts - (after > 0)
        rows = self._index.find(written.keys(letters))
        facts = self._facts.take(rows)
        is_capital = written.characters - np.uint8(ord("A")) < 26
        capitals = np.add.reduceat(is_capital.view(np.uint8), written.starts, dtype=np.uint8)
        shape = np.where(capitals == letters, Shape.CAPITALS, Shape.OTHER)
        shape[capitals == is_capital.take(written.starts)] = Shape.CAPITAL
        facts["shape"], facts["after"] = shape * (capitals > 0), after
        is_shortened = (after == Mark.STOP) & self._keeps_stop.take(rows)
        return facts, is_shortened | ~self._is_plain.take(rows)


spellings_of = lru_cache(maxsize=4)(Spellings)


def number(word: str) -> int:
    return crc32(word.encode())


def normal(spelling: str) -> str:
    return spelling.lower().replace("’", "'")


def without_elision(word: str) -> str:
    return word[elided.end() :] if (elided := _ELISION.match(word)) else word


def unpunctuated(written: str, english: bool = True) -> tuple[str, int, int]:
    """The word, and the marks after and before it. It keeps its own stop or apostrophe."""
    word = written.strip(_AROUND)
    if len(word) == len(written):
        return word, 0, 0
    if written[:-1] == word and word.isalpha() and written[-1] in (",?." if word[4:] else ",?"):
        return word, _MARKS[written[-1]], 0
    head, _, tail = written.partition(word) if word else ("", "", written)
    if tail[:1] == "." and (len(word) < 5 or "." in word) and _ABBREVIATION.fullmatch(word + "."):
        if not (english and word.isdigit()):  # In other languages, that is an ordinal.
            word, tail = word + ".", tail[1:]
    elif tail in ("'", "’") and word.endswith(("s", "S")) and not head:
        word, tail = written, ""
    elif head == "." or (head == "-" and word[0].isdigit()):
        word, head = head + word, ""
    elif tail == "-" and word and not english:  # "Ein- und Ausfuhr"
        word, tail = word + tail, ""
    after = max([_MARKS.get(character, 0) for character in tail], default=0)
    return word, after, min(_MARKS.get(head[:1], 0), Mark.BREAK)


def _is_word(word: str) -> bool:
    return word.isprintable() and bool(_WHOLE_WORD.fullmatch(word.lstrip(".-")))


def _shape(spelling: str) -> int:
    if spelling.islower():
        return Shape.LOWER
    if spelling[:1].isupper() and (spelling[1:].islower() or len(spelling) == 1):
        return Shape.CAPITAL
    return Shape.CAPITALS if spelling.isupper() else Shape.OTHER
