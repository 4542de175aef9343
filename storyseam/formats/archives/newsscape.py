"""Captions of the UCLA NewsScape archive and of Red Hen Lab, in the older and the newer layout."""

import re
from datetime import datetime

from storyseam.formats.cues import Cue, Reading

_ROW = re.compile(
    r"(?P<tag>CC\w|SegStart|SegEnd)\|(?P<start>[^|]*)\|?(?P<rest>.*)"
    r"|(?P<new_start>\d[^|]*)\|(?P<end>[^|]*)\|(?P<new_tag>CC\w|\d{3}|SEG(?:_\d+)?)\|(?P<text>.*)"
)
_TOP = re.compile(r"\s*+TOP\|(\d{14})")
_NO_STORY = re.compile(r"Commercial|Network|[^|]*:Teaser")


def is_newsscape(text: str) -> bool:
    return bool(_TOP.match(text))


def read(text: str) -> Reading:
    reading = Reading(source="")  # Most rows are annotations.
    top = _TOP.match(text)
    origin = _moment(top[1]) if top else None
    story = 0
    channel = None
    for number, line in enumerate(text.split("\n"), start=1):
        if not (row := _ROW.match(line)):
            continue
        tag, rest = row["tag"] or row["new_tag"], row["rest"] or row["text"] or ""
        if tag.upper().startswith("SEG"):
            story += 1
            if tag == "SegStart":
                reading.titles[story] = None if _NO_STORY.match(rest) else rest.strip()
            continue
        # A second channel carries the same programme in another language.
        channel = channel or tag
        if tag != channel:
            continue
        start, end = _moment(row["start"] or row["new_start"]), _moment(row["end"])
        origin = origin or start
        if start is None:
            reading.warnings.append(f"line {number}: cannot read the time; its words are kept")
        reading.cues.append(Cue(rest, _since(origin, start), _since(origin, end), story=story))
    if not story:
        reading.cues = [cue._replace(story=None) for cue in reading.cues]
    return reading


def _moment(stamp: str | None) -> datetime | None:
    """From ``20080811150001.349``."""
    try:
        return datetime.fromisoformat(f"{stamp[:8]}T{stamp[8:]}Z") if stamp else None
    except ValueError:
        return None


def _since(origin: datetime | None, moment: datetime | None) -> float | None:
    return max((moment - origin).total_seconds(), 0.0) if origin and moment else None
