"""Cut running text into sentences. Case is ignored, so captions in capitals split like prose."""

import re
from collections.abc import Iterator

from storyseam.transcript import Sentence

#: Text with no sentence punctuation is cut into units of about this many words.
UNIT_WORDS = 10
#: A longer stretch counts as having no punctuation.
MAX_SENTENCE_WORDS = 80

_END = re.compile(r"(?:[.?!…]|--|—)[\"'”’)\]]*(?=\s)|\n[^\S\n]*\n")
_ABBREVIATION = re.compile(r"(?i)(?<![\w'’])(?:[a-z]|mr|mrs|ms|dr|st|sen|rep|gov|gen|lt|vs)$")
_WORD = re.compile(r"\S+")


def split_text(text: str) -> tuple[Sentence, ...]:
    """The sentences of ``text``, each with the offsets that slice it from there."""
    return tuple(Sentence(text[a:b], offsets=(a, b)) for a, b in _spans(text))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _END.finditer(text):
        if end[0] == "." and _ABBREVIATION.search(text, max(end.start() - 4, 0), end.start()):
            continue
        yield from _units(text, start, end.end())
        start = end.end()
    yield from _units(text, start, len(text))


def _units(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    words = [word.span() for word in _WORD.finditer(text, start, end)]
    size = UNIT_WORDS if len(words) > MAX_SENTENCE_WORDS else MAX_SENTENCE_WORDS
    for first in range(0, len(words), size):
        yield words[first][0], words[min(first + size, len(words)) - 1][1]
