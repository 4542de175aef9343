"""The tags inside a cue of WebVTT or SRT: voices, times of words, and styles."""

import html
import re
from itertools import pairwise

from storyseam.formats.cues import Word
from storyseam.formats.times import CLOCK, seconds

VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]++([^<>\n]*+)>")
INLINE_TIME = re.compile(rf"<({CLOCK})>")

# Known tags only: ``<inaudible>`` and ``a < b`` are text. Ruby text may end with its ``<ruby>``.
_MARKUP = re.compile(
    r"(?i)<r[tp](?:\.[^<>\n]*+)?>(?:[^<]|</?[bciu](?:\.[^<>\n]*+)?>)*+"
    r"|</?(?:[bciusv]|font|lang|ruby|r[btp]|span|em|strong)(?:[\s.][^<>\n]*+)?>"
    r"|\{\\[^{}\n]*+\}"
)
_LINE_BREAK = re.compile(r"(?i:<br ?/?>)|\\N")
_ENTITY = re.compile(r"&#?\w{1,32};")


def plain(line: str) -> str:
    """A cue's text without its markup."""
    if "<" in line or "\\" in line:
        line = _MARKUP.sub("", _LINE_BREAK.sub("\n", INLINE_TIME.sub("", line)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line).strip()


def timed_words(speech: str) -> list[Word]:
    parts = INLINE_TIME.split(speech)
    if len(parts) == 1:
        return []
    times = [None, *map(seconds, parts[1::2]), None]
    return [
        Word(plain(part), *span) for part, span in zip(parts[::2], pairwise(times), strict=True)
    ]
