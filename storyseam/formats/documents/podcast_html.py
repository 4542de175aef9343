"""Podcasting 2.0's HTML: ``<cite>`` names a speaker, ``<time>`` a start, ``<p>`` holds words."""

import html
import re

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.times import seconds

# html.parser is quadratic on broken tags.
_OPENING = re.compile(r"(?i)<(cite|time|p)(?:\s[^<>]*+)?>")
_SIGN = re.compile(r"(?i)</(?:cite|time)>\s*+<(?:time|p)[\s>]")
_NOT_SHOWN = re.compile(r"(?is)<(head|script|style)[\s>].*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)")
_LINE_BREAK = re.compile(r"(?i)<br\b[^<>]*+>")
_TAG = re.compile(r"<[/!A-Za-z][^<>]*+>")
_LANGUAGE = re.compile(r"""(?i)<html\s[^<>]{0,200}?\blang=["']?([\w-]+)""")


def is_podcast_html(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_SIGN.search(text))


def read(text: str) -> Reading:
    language = _LANGUAGE.search(text, 0, 1000)
    shown = _NOT_SHOWN.sub("", text)
    reading = Reading(language=language[1] if language else None, source=shown)
    speaker, start = None, None
    parts = _OPENING.split(shown)
    for tag, rest in zip(map(str.lower, parts[1::2]), parts[2::2], strict=True):
        inside, *following = map(_text, re.split(rf"(?i)</{tag}>", rest, maxsplit=1))
        if tag == "cite":
            speaker = inside.rstrip(": ") or None
        elif tag == "time" and (start := seconds(inside.strip("[]()"))) is None:
            reading.unreadable_time("a <time>", inside)
        # A name and a time may also stand inside the paragraph, before its words.
        words = inside if tag == "p" else "".join(following).lstrip(": ")
        if words:
            reading.cues.append(Cue(words + "\n\n", start, speaker=speaker))
            start = None
    return reading


def _text(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", _LINE_BREAK.sub(" ", markup))).split())
