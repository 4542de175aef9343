"""A name and a time open each turn, above its words (as Otter writes) or on their line."""

import re

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents import markdown, passages
from storyseam.formats.times import CLOCK, TIME_CODE, TimeReader, seconds

_TIME = rf"(?P<start>{TIME_CODE}|{CLOCK}) (?:[ ]?[-–][ ]?(?P<end>{TIME_CODE}|{CLOCK}))?"  # noqa: RUF001
_HEADER = re.compile(
    rf"""^ (?P<speaker>[^\W\d][^\n:?!]{{0,60}}?)
    (?: [ \t]{{2,8}} | \t | :?[ ](?=[(\[]) | [ ][-–|•][ ] | (?P<tight>[ ]) )
    [(\[]? {_TIME} [)\]]? :? [ \t]*+$""",  # noqa: RUF001
    re.MULTILINE | re.VERBOSE,
)
_OPENING = re.compile(
    rf"""^ (?:[-*][ ])? (?P<around>\[)? (?P<speaker>[^\W\d][^\n:?!\[\]]{{0,60}}?)
    (?: :?[ ]{{0,4}}(?P<bracket>[(\[]) | [ ]{{2,8}} | \t | [ ][-–|•@][ ](?=[\d:]++[ ])
      | (?P<tight>:?[ ]) )
    {_TIME} (?(bracket)[)\]]) (?(around)\]) (?:[ ]?:)? (?=\s|\Z|[A-Z][a-z ])
    (?![ ]?(?i:[ap]\.?m)\b)""",  # noqa: RUF001
    re.MULTILINE | re.VERBOSE,
)
_OTTER_FOOTER = re.compile(r"^Transcribed by https://otter\.ai\s*+\Z", re.MULTILINE)


def is_otter(text: str) -> bool:
    text = markdown.plain(text)
    found = headers(text)
    return _are_turns(found) and len(found) >= len(_openings(text))


def is_named_lines(text: str) -> bool:
    text = markdown.plain(text)
    found = _openings(text)
    lines = sum(1 for line in text.split("\n") if line.strip())
    return _are_turns(found) and (len(found) >= lines / 4 or _names_come_back(found))


def read_otter(text: str, frame_rate: float | None) -> Reading:
    text = _OTTER_FOOTER.sub("", markdown.plain(text))
    return read_turns(text, headers(text), frame_rate)


def read_named_lines(text: str, frame_rate: float | None) -> Reading:
    text = markdown.plain(text)
    return read_turns(text, _openings(text), frame_rate)


def read_turns(text: str, openings: list[re.Match[str]], frame_rate: float | None) -> Reading:
    written = (match[time] for match in openings for time in ("start", "end"))
    read_time = TimeReader(written, frame_rate)
    cues = [
        Cue(words + "\n\n", read_time(match["start"]), read_time(match["end"]), match["speaker"])
        for match, words in zip(openings, passages.between(openings, text), strict=True)
    ]
    first = openings[0].start() if openings else 0
    return Reading(
        list(passages.cut_at_stamps(cues)),
        warnings=passages.left_out(text[:first]),
        source=text[first:],
    )


def headers(text: str) -> list[re.Match[str]]:
    """``Emma  0:37`` is a header.

    With one space, or in mid-paragraph, it may be prose, unless some name comes back.
    """
    found = [
        match
        for match in _HEADER.finditer(text)
        if not (match["tight"] and match["speaker"].split()[-1].islower())
    ]
    come_back = _names_come_back(found)
    return [
        match
        for match in found
        if (come_back if match["tight"] else True) and (_opens_paragraph(match) or _is_name(match))
    ]


def _openings(text: str) -> list[re.Match[str]]:
    found = list(_OPENING.finditer(text))
    if not _are_stamps([match for match in found if match["tight"]]):
        found = [match for match in found if not match["tight"]]
    come_back = _names_come_back(found)
    # "We begin at the top (00:12)" is speech.
    return [m for m in found if _is_name(m) or (come_back and " " not in m["speaker"])]


def _are_stamps(found: list[re.Match[str]]) -> bool:
    """``Ann 0:37 words`` is written as ``John 3:16 says`` is, but counts up from near zero."""
    times = [seconds(match["start"]) or 0 for match in found]
    counts_up = len(set(times)) > 2 and times == sorted(times)
    return counts_up and found[0]["start"].startswith(("0:", "00:"))


def _are_turns(found: list[re.Match[str]]) -> bool:
    return len(found) >= 2 or any(not match.start() for match in found)


def _opens_paragraph(match: re.Match[str]) -> bool:
    return not match.start() or match.string.endswith("\n\n", 0, match.start())


def _is_name(match: re.Match[str]) -> bool:
    words = match["speaker"].split()
    return len(words) <= 6 and not words[0].islower() and not words[-1].islower()


def _names_come_back(found: list[re.Match[str]]) -> bool:
    return len({match["speaker"] for match in found}) < len(found)
