"""A time or a range opens each line, or stands above it: Whisper's console, SBV, Premiere."""

import re
from collections import Counter
from collections.abc import Sequence

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents import passages
from storyseam.formats.times import CLOCK, TIME_CODE, TimeReader, seconds
from storyseam.text.speaker_marks import find_labels

_SECONDS = r"\d{1,6}\.\d{1,6}"
_TIMED_LINE = re.compile(
    rf"""^[ \t]{{0,8}} (?:(?:[-*]|\#{{1,6}})[ ])? [\[(*]{{0,3}}
    (?P<start> {TIME_CODE} | (?=\d{{1,4}}:\d\d|\d:\d:\d{{1,2}}\.){CLOCK}
        | (?<=\[){_SECONDS}(?:s|(?=[ ]?->)) | {_SECONDS}(?=\t{_SECONDS}\t) )
    (?: (?:[ ]?(?:-->|->|[-–—,])[ ]?|\t) (?P<end>{TIME_CODE} | {CLOCK} | {_SECONDS}s?) )?
    [\])*]{{0,3}} (?:[ \t]{{0,8}}[-–—:|](?![ ]\[))?
    (?=\s|\Z|(?<=\])) (?![ ][ap]\.?m\b)""",  # noqa: RUF001
    re.MULTILINE | re.VERBOSE,
)
_BARE_TIME = re.compile(r"[\s#*\[(]*+\d\d?:\d\d:\d\d[\])*]*+")
_NAME = re.compile(r"[^\W\d_][\w.'’-]*+(?:,? [\w(][\w.'’()-]*+){0,5}")  # noqa: RUF001


def is_timed_lines(text: str) -> bool:
    timed = list(_TIMED_LINE.finditer(text))
    lines = sum(1 for line in text.split("\n") if line.strip())
    has_ranges = any(match["end"] for match in timed)
    if len(timed) >= max(1 if has_ranges else 2, lines / 4):
        return True
    # A few times among many lines are stamps if they run forward, as a timetable's need not.
    stamps = [match["start"] for match in timed if _BARE_TIME.fullmatch(match[0])]
    stamps = max(stamps, passages.STAMP_IN_LINE.findall(text), key=len)
    times = [seconds(stamp) or 0 for stamp in stamps]
    return len(times) > 2 and times == sorted(times)


def read(text: str, frame_rate: float | None) -> Reading:
    times = list(_TIMED_LINE.finditer(text))
    cues = timed_cues(text, frame_rate)
    preamble = text[: times[0].start()] if times else text
    speech = _start_of_speech(text, preamble, len(times))
    cues = [Cue(preamble[speech:]), *with_names_from_first_lines(cues)]
    return Reading(
        list(passages.cut_at_stamps(cues)),
        warnings=passages.left_out(preamble[:speech]),
        source=text[speech:],
    )


def timed_cues(text: str, frame_rate: float | None = None) -> list[Cue]:
    times = list(_TIMED_LINE.finditer(text))
    read_time = TimeReader((each for match in times for each in match.groups()), frame_rate)
    return [
        # whisper.cpp puts two spaces before a token, and a third if it opens a word.
        Cue(" " * words.startswith("   ") + words.strip(), *map(read_time, match.groups()))
        for match, words in zip(times, passages.between(times, text), strict=True)
    ]


def with_names_from_first_lines(cues: Sequence[Cue]) -> list[Cue]:
    """Premiere, and Teams of old, put the speaker's name alone on the first line of every cue."""
    parts = [cue.text.strip().partition("\n") for cue in cues]
    names = Counter(name.strip() for name, _, speech in parts if speech and _is_name(name.strip()))
    is_everywhere = names.total() >= 0.8 * sum(bool(name) for name, _, _ in parts)
    # Short first lines of captions are capitalised too, but do not come back.
    come_back = len(names) < names.total() and len(names) <= 3 + names.total() / 3
    are_full = all(" " in name and not name.isupper() for name in names)
    if not (names and is_everywhere and (come_back or are_full)):
        return list(cues)
    return [
        cue._replace(text=speech, speaker=name.strip()) if name.strip() in names else cue
        for cue, (name, _, speech) in zip(cues, parts, strict=True)
    ]


def _is_name(line: str) -> bool:
    if len(line) > 60 or line.endswith(".") or not _NAME.fullmatch(line):
        return False
    return not line.split()[0].islower() and not line.split()[-1].islower()


def _start_of_speech(text: str, preamble: str, timed_lines: int) -> int:
    """Where times are few, speech may come before the first."""
    if not preamble.strip() or timed_lines >= max(1, text.strip().count("\n") / 8):
        return len(preamble)
    labels = find_labels(text)
    return min(labels[0].start, len(preamble)) if labels else 0
