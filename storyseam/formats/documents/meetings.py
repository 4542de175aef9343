"""The text that Zoom, Google Meet and Teams save. Their headings and notices are not speech."""

import re

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents import markdown, named_turns, passages
from storyseam.formats.times import seconds

_DAY_SECONDS = 24 * 3600
#: More words than this before the first time are notes, and no mere heading.
_HEADING_WORDS = 60

_ZOOM_HEADER = re.compile(
    r"(?m)^\[(?P<speaker>[^\n]{1,80}?)\] (?P<start>\d?\d:\d\d:\d\d)(?: ?(?P<half>[AP]M))?:?(?!\S)"
)
#: A time alone opens the line, or a range stands above it.
_ZOOM_TIME = re.compile(
    r"(?m)^(?P<speaker>)(?P<start>\d\d:\d\d:\d\d)(?P<half>)"
    r"(?:[ \t](?=[^\W\d])| --> \d\d:\d\d:\d\d[ \t]*+$)"
)
#: A first time past this is a time of day: few transcripts begin so deep in their recording.
_EARLIEST_MEETING = "05:00:00"

_MEET_TIME = re.compile(r"\d\d:\d\d:\d\d")
_MEET_START = re.compile(r"(?m)^00:00:00[ \t]*+$(?=\s++[^\n:]{1,80}: )")
_MEET_END = re.compile(r"(?m)^(?:Transcription|Meeting) ended after (\d\d:\d\d:\d\d)")
#: In most other languages of Europe. A notice may follow it.
_MEET_END_TRANSLATED = re.compile(
    r"(?im)^[^\n:]{0,30}trans[ck]ri[^\n:]{0,40}(\d\d:\d\d:\d\d)[^\n:]{0,20}\s*+.{0,300}+\s*+\Z"
)
_MEET_NOTICE = re.compile(r"(?m)^[*_]?This editable transcript was computer generated.*")
_MEET_HEADING = re.compile(r"(?m)^(?:.{0,200} [-–] )?Transcript[ \t]*+$")  # noqa: RUF001
_MEET_LABEL = re.compile(r"([^:]{1,80}): ")

TEAMS_NOTICE = re.compile(
    r"(?m)^[^\n.?!]{0,80}+(?:\.[^\n.?!]{0,40}+){0,2}"
    r"(?:(?<= started transcription)|(?<= stopped transcription)"
    r"|(?<= joined the meeting)|(?<= left the meeting))$"
)
_TEAMS_SIGN = re.compile(r"(?m) (?:started|stopped) transcription *$|-Meeting Recording *$")
#: The date and time in a recording's name, in any language.
_TEAMS_TITLE = re.compile(r"\A\s*+.{0,200}-20\d{6}_\d{6}(?:UTC)?-")
_TEAMS_HEADER = re.compile(
    r"(?m)^(?P<speaker>[^\n]{1,80}?)(?P<gap>[ \t]++)(?P<start>\d{1,2}:\d\d(?::\d\d)?)(?P<end>)"
    r"(?:$|(?![\d:]| ?[AP]M\b)(?P<glued>))"
)


def is_zoom(text: str) -> bool:
    text = text.strip()
    if _ZOOM_HEADER.match(text) or len(_ZOOM_HEADER.findall(text)) > 2:
        return True
    return has_times_of_day(text)


def has_times_of_day(text: str) -> bool:
    text = text.strip()
    first = _ZOOM_TIME.match(text)
    is_late = first is not None and first["start"] >= _EARLIEST_MEETING
    return is_late and len(_ZOOM_TIME.findall(text)) > max(1, text.count("\n") / 4)


def read_zoom(text: str) -> Reading:
    """Its times are times of day, so they count from the first caption."""
    headers = list(_ZOOM_HEADER.finditer(text)) or list(_ZOOM_TIME.finditer(text))
    if not headers:
        return Reading()
    cues, first = [], _time_of_day(headers[0])
    for header, words in zip(headers, passages.between(headers, text), strict=True):
        since = _time_of_day(header) - first
        since += _DAY_SECONDS * (since < -_DAY_SECONDS / 2)
        cues.append(Cue(words.strip(), max(since, 0.0), speaker=header["speaker"] or None))
    return Reading(cues, warnings=passages.left_out(text[: headers[0].start()]))


def _time_of_day(header: re.Match[str]) -> float:
    time, noon = seconds(header["start"]) or 0, _DAY_SECONDS / 2
    return time % noon + noon * (header["half"] == "PM") if header["half"] else time


def is_meet(text: str) -> bool:
    if not any(sign in text for sign in ("ended after ", "editable transcript", "00:00:00")):
        return False
    text = markdown.plain(text)
    if _MEET_END.search(text) or _MEET_NOTICE.search(text):
        return True
    start = _MEET_START.search(text)
    return bool(start and (_MEET_HEADING.search(text, 0, start.start()) or _meet_ending(text)))


def _meet_ending(text: str) -> re.Match[str] | None:
    return _MEET_END.search(text) or _MEET_END_TRANSLATED.search(text, max(len(text) - 500, 0))


def read_meet(text: str) -> Reading:
    """Each line is ``Name: words``, and a time stands alone every minute or five."""
    text = _MEET_NOTICE.sub("", markdown.plain(text))
    ending = _meet_ending(text)
    text = text[: ending.start()] if ending else text
    if opening := _MEET_START.search(text):
        first = opening.start()
    else:
        first = max((heading.end() for heading in _MEET_HEADING.finditer(text)), default=0)
    cues: list[Cue] = []
    start: float | None = 0.0
    for line in filter(None, map(str.strip, text[first:].split("\n"))):
        if _MEET_TIME.fullmatch(line):
            start = seconds(line)
        elif (label := _MEET_LABEL.match(line)) or cues:
            speaker = label[1] if label else cues[-1].speaker
            cues.append(Cue(line[label.end() if label else 0 :], start, speaker=speaker))
            start = None
    if cues and ending:
        cues[-1] = cues[-1]._replace(end=seconds(ending[1]))
    return Reading(cues, warnings=beyond_a_heading(text[:first]), source=text[first:])


def is_teams(text: str) -> bool:
    has_title = bool(_TEAMS_TITLE.match(text))
    if not (has_title or " transcription" in text or "-Meeting Recording" in text):
        return False
    text = _tidy(text)
    return bool((has_title or _TEAMS_SIGN.search(text)) and _teams_headers(text))


def read_teams(text: str, frame_rate: float | None) -> Reading:
    text = _without_translated_notice(TEAMS_NOTICE.sub("", _tidy(text)))
    headers = _teams_headers(text)
    reading = named_turns.read_turns(text, headers, frame_rate)
    reading.warnings = beyond_a_heading(text[: headers[0].start()] if headers else "")
    return reading


def _without_translated_notice(text: str) -> str:
    """The last paragraph says who stopped the transcription, and ends with no full stop."""
    rest, _, last = text.rstrip().rpartition("\n\n")
    is_notice = re.fullmatch(r"(?i)[^\n]{1,100}trans[ck]ri[\w ]{1,30}", last)
    return rest if is_notice and not _TEAMS_HEADER.search(last) and rest else text


def _tidy(text: str) -> str:
    return "\n".join(line.strip() for line in markdown.plain(text).split("\n"))


def _teams_headers(text: str) -> list[re.Match[str]]:
    """Speech may end in a time too, but has neither a wide space nor an empty line before it."""
    # Tools that take the text out of a Word file may lose the line break after the time.
    found = [m for m in _TEAMS_HEADER.finditer(text) if m["glued"] is None or len(m["gap"]) > 1]
    sure = {
        match["speaker"]
        for match in found
        if len(match["gap"]) > 1
        or (text.endswith("\n\n", 0, match.start()) and not re.search(r"\d{4}", match["speaker"]))
    }
    return [match for match in found if match["speaker"] in sure]


def beyond_a_heading(preamble: str) -> list[str]:
    return passages.left_out(preamble) if len(preamble.split()) > _HEADING_WORDS else []
