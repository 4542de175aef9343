"""The text that Zoom, Google Meet and Teams save. Their headings and notices are not speech."""

import re

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents import named_turns, passages
from storyseam.formats.times import seconds

_DAY_SECONDS = 24 * 3600
#: More words than this before the first time are notes, and no mere heading.
_HEADING_WORDS = 60

_ZOOM_HEADER = re.compile(r"(?m)^\[(?P<speaker>[^\n]{1,80}?)\] (?P<start>\d\d:\d\d:\d\d)[ \t]*+$")

_MEET_TIME = re.compile(r"\d\d:\d\d:\d\d")
_MEET_END = re.compile(r"(?m)^(?:Transcription|Meeting) ended after (\d\d:\d\d:\d\d)")
_MEET_NOTICE = re.compile(r"(?m)^[*_]?This editable transcript was computer generated.*")
_MEET_HEADING = re.compile(r"(?m)^(?:.{0,200} \\?[-–] )?Transcript[ \t]*+$")  # noqa: RUF001
_MEET_LABEL = re.compile(r"([^:]{1,80}): ")

_TEAMS_NOTICE = re.compile(
    r"(?m)^[^\n.?!]{0,80}+(?:\.[^\n.?!]{0,40}+){0,2}"
    r"(?:(?<= started transcription)|(?<= stopped transcription)"
    r"|(?<= joined the meeting)|(?<= left the meeting))$"
)
_TEAMS_SIGN = re.compile(r"(?m) (?:started|stopped) transcription *$|-Meeting Recording *$")
_TEAMS_HEADER = re.compile(
    r"(?m)^(?P<speaker>[^\n]{1,80}?)[ \t]++(?P<start>\d{1,2}:\d\d(?::\d\d)?)(?P<end>)$"
)


def is_zoom(text: str) -> bool:
    return bool(_ZOOM_HEADER.match(text.lstrip())) or len(_ZOOM_HEADER.findall(text)) > 2


def read_zoom(text: str) -> Reading:
    """Its times are times of day, so they count from the first caption."""
    headers = list(_ZOOM_HEADER.finditer(text))
    if not headers:
        return Reading()
    cues, first = [], seconds(headers[0]["start"]) or 0
    for header, words in zip(headers, passages.between(headers, text), strict=True):
        since = (seconds(header["start"]) or 0) - first
        since += _DAY_SECONDS * (since < -_DAY_SECONDS / 2)
        cues.append(Cue(words.strip(), max(since, 0.0), speaker=header["speaker"]))
    return Reading(cues, warnings=passages.left_out(text[: headers[0].start()]))


def is_meet(text: str) -> bool:
    if "ended after " not in text and "editable transcript" not in text:
        return False
    text = passages.without_markdown(text)
    return bool(_MEET_END.search(text) or _MEET_NOTICE.search(text))


def read_meet(text: str) -> Reading:
    """Each line is ``Name: words``, and a time stands alone every minute or five."""
    text = _MEET_NOTICE.sub("", passages.without_markdown(text))
    ending = _MEET_END.search(text)
    text = text[: ending.start()] if ending else text
    first = max((heading.end() for heading in _MEET_HEADING.finditer(text)), default=0)
    cues: list[Cue] = []
    start: float | None = 0.0
    for line in filter(None, map(str.strip, text[first:].split("\n"))):
        # Markdown's headings carry an anchor.
        if _MEET_TIME.fullmatch(line.partition(" {#")[0]):
            start = seconds(line[:8])
        elif (label := _MEET_LABEL.match(line)) or cues:
            speaker = label[1] if label else cues[-1].speaker
            cues.append(Cue(line[label.end() if label else 0 :], start, speaker=speaker))
            start = None
    if cues and ending:
        cues[-1] = cues[-1]._replace(end=seconds(ending[1]))
    return Reading(cues, warnings=_beyond_a_heading(text[:first]), source=text[first:])


def is_teams(text: str) -> bool:
    if " transcription" not in text and "-Meeting Recording" not in text:
        return False
    text = _tidy(text)
    return bool(_TEAMS_SIGN.search(text) and _teams_headers(text))


def read_teams(text: str, frame_rate: float | None) -> Reading:
    text = _TEAMS_NOTICE.sub("", _tidy(text))
    headers = _teams_headers(text)
    reading = named_turns.read_turns(text, headers, frame_rate)
    reading.warnings = _beyond_a_heading(text[: headers[0].start()] if headers else "")
    return reading


def _tidy(text: str) -> str:
    return "\n".join(line.strip() for line in passages.without_markdown(text).split("\n"))


def _teams_headers(text: str) -> list[re.Match[str]]:
    """Speech may end in a time too, but has neither a wide space nor an empty line before it."""
    found = list(_TEAMS_HEADER.finditer(text))
    sure = {
        match["speaker"]
        for match in found
        if match.start("start") - match.end("speaker") > 1
        or (text.endswith("\n\n", 0, match.start()) and not re.search(r"\d{4}", match["speaker"]))
    }
    return [match for match in found if match["speaker"] in sure]


def _beyond_a_heading(preamble: str) -> list[str]:
    return passages.left_out(preamble) if len(preamble.split()) > _HEADING_WORDS else []
