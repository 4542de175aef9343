"""The LDC's TDT2 corpus. This follows the LDC's description and has not met a real copy."""

import html
import re

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.times import after, seconds

_OPENING = re.compile(r"\s*+<DOC(?:SET)?[\s>]")
_TOKEN = re.compile(r"<W\b([^<>]*+)>([^<]*+)")
_BOUNDARY = re.compile(r"<BOUNDARY\b([^<>]*+)>")
_ATTRIBUTE = re.compile(r"\b(\w++)=\"?([^\s\"]*+)")
_ANNOTATION = re.compile(r"<ANNOTATION>[^<]*+</ANNOTATION>")
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
_ENTITY = re.compile(r"&#?\w{1,32};")


def is_tdt2(text: str) -> bool:
    return bool(_OPENING.match(text))


def read(text: str) -> Reading:
    """A token stream, or a run of documents, each of which is a story."""
    if tokens := _TOKEN.findall(text):
        return Reading([_token(*token) for token in tokens])
    reading = Reading()
    for story, document in enumerate(text.split("<DOC>")[1:]):
        name = _element(document, "DOCNO").strip()
        words = _ANNOTATION.sub(" ", _element(document, "TEXT")).replace("<TURN>", " >> ")
        words = _ENTITY.sub(_character, _TAG.sub(" ", words))
        if not words.strip():
            reading.warnings.append(f"document {name or story + 1} has no text")
        reading.cues.append(Cue(words + "\n\n", story=story))
        is_news = "MISC" not in _element(document, "DOCTYPE")
        reading.titles[story] = (name or f"Story {story + 1}") if is_news else None
    return reading


def boundaries(text: str) -> list[tuple[float, str | None]]:
    """From a boundary table: each story's first word, counted from 0, and its name."""
    rows = (dict(_ATTRIBUTE.findall(row)) for row in _BOUNDARY.findall(text))
    return [
        (first - 1, None if "MISC" in row.get("doctype", "") else row.get("docno"))
        for row in rows
        if (first := seconds(row.get("Brecid"))) is not None
    ]


def _token(tag: str, word: str) -> Cue:
    attributes = dict(_ATTRIBUTE.findall(tag))
    start, duration = seconds(attributes.get("Bsec")), seconds(attributes.get("Dur"))
    return Cue(word.strip(), start, after(start, duration), inline=True)


def _element(document: str, name: str) -> str:
    return document.partition(f"<{name}>")[2].partition(f"</{name}>")[0]


def _character(entity: re.Match[str]) -> str:
    """Entities that HTML lacks, such as ``&UR;``, are typesetters' codes."""
    character = html.unescape(entity[0])
    return " " if character == entity[0] else character
