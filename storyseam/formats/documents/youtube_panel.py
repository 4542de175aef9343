"""Text pasted from YouTube's transcript panel.

Each time is followed by itself in words, for screen readers: ``1:081 minute, 8 secondsThanks``.
"""

import re

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents import passages
from storyseam.formats.times import seconds

#: The words are in the viewer's language: one, then several, hours, minutes and seconds.
_UNITS = (
    ("hour|minute|second", "hours|minutes|seconds"),
    ("Stunde|Minute|Sekunde", "Stunden|Minuten|Sekunden"),
    ("heure|minute|seconde", "heures|minutes|secondes"),
    ("hora|minuto|segundo", "horas|minutos|segundos"),
    ("ora|minuto|secondo", "ore|minuti|secondi"),
    ("uur|minuut|seconde", "uur|minuten|seconden"),
)
#: Chapters' names and the panel's own controls are copied along.
_NOT_SPEECH = re.compile(
    r"(?m)^(?:(?:Chapter|Chapitre|Kapitel|Capítulo|Capitolo|Hoofdstuk) \d+ ?: .*"
    r"|(?:In this video|Chapters|Timeline|Transcript|Search transcript|Sync to video time)$)"
)
_SIGN = re.compile(r"(?m)^[ \t]{0,8}\d{1,2}:\d\d(?::\d\d)?\s{0,3}\d{1,2} (?:[Ss]e[ckg]|[Mm]inu)")


def is_panel(text: str) -> bool:
    signs = len(_SIGN.findall(text))
    lines = _lines(text) if signs else []
    return len(lines) > 1 or any(not line.start() for line in lines)


def read(text: str) -> Reading:
    text = _NOT_SPEECH.sub("", text)
    lines = _lines(text)
    cues = [
        Cue(words.strip(), seconds(line["time"]))
        for line, words in zip(lines, passages.between(lines, text), strict=True)
    ]
    first = lines[0].start() if lines else 0
    return Reading(cues, warnings=passages.left_out(text[:first]), source=text[first:])


def _lines(text: str) -> list[re.Match[str]]:
    """In the language that fits most of them."""
    by_language = (
        [line for line in re.finditer(_pattern(*units), text) if _says_its_time(line)]
        for units in _UNITS
    )
    return max(by_language, key=len)


def _pattern(one: str, several: str) -> str:
    # The number tells where the last word ends: "1 secondso", but "2 secondso".
    amount = rf"(?:(?!1 )\d{{1,2}} (?:{several})|[01] (?:{one}))"
    return (
        r"(?<![\d:])(?P<time>\d{1,2}:\d\d(?::\d\d)?)\s{0,3}"
        rf"(?P<spoken>{amount}(?:(?:,| et| y| und| e| en| and) {amount}){{0,2}})"
    )


def _says_its_time(line: re.Match[str]) -> bool:
    parts = [int(part) for part in line["time"].split(":") if int(part)]
    return parts == [int(part) for part in re.findall(r"\d+", line["spoken"]) if int(part)]
