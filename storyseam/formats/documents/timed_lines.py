"""A time or a range opens each line, or stands above it: Whisper's console, SBV, Premiere."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.documents import markdown, passages
from storyseam.formats.times import CLOCK, TIME_CODE, TimeReader, seconds
from storyseam.text.speaker_marks import find_labels

_SECONDS = r"\d{1,6}\.\d{1,6}"
_TIMED_LINE = re.compile(
    rf"""^[ \t]{{0,8}} (?:(?:[-*]|\#{{1,6}})[ ])? [\[(*@]{{0,3}}
    (?P<start> (?P<code>{TIME_CODE}) | (?=\d{{1,4}}:\d\d|\d:\d:\d{{1,2}}\.){CLOCK}
        | (?<=\[){_SECONDS}(?:s|(?=[ ]?[-–][ ]?\d))
        | {_SECONDS}(?:s(?=[ ]?[-–])|(?=\t{_SECONDS}\t|[ ]?--?>)) )
    (?: (?:[ ]?(?:-->|->|[-–—,])[ ]?|\t|(?(code)[ ]{{1,4}}|(?!)))
        (?P<end>{TIME_CODE} | {CLOCK} | {_SECONDS}s?) )?
    [\])*]{{0,3}} (?:[ \t]{{0,8}}[-–—:|](?![ ]\[)|(?(code)[ ]?,|(?!)))?
    (?=\s|\Z|(?<=\])|[^\W\d_]) (?![ ]?(?i:[ap]\.?m)\b)""",  # noqa: RUF001
    re.MULTILINE | re.VERBOSE,
)
_BARE_TIME = re.compile(r"[\s#*\[(]*+\d\d?:\d\d:\d\d[\])*]*+")
_NAME = re.compile(r"[^\W\d_][\w.'’-]*+(?:,? [\w(][\w.'’()-]*+){0,5}")  # noqa: RUF001
#: A name has its own line or column, or closes the bracket that the time opened.
_AFTER_NAME = re.compile(r":?[ ]*+[\n\t]|\]:? ")
#: What whisper.cpp logs when it is done, and the marks of Avid's subtitle files.
_NOT_SPEECH = re.compile(r"(?m)^(?:(?:whisper|ggml|output)_\w++: .*|<(?:begin|end) subtitles>)")


def is_timed_lines(text: str) -> bool:
    text = markdown.plain(text)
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
    text = markdown.plain(_NOT_SPEECH.sub("", text))
    times = list(_TIMED_LINE.finditer(text))
    preamble = text[: times[0].start()] if times else text
    preamble, cues = _with_names_from_above(preamble, timed_cues(text, frame_rate))
    speech = _start_of_speech(text, preamble, len(times))
    cues = [Cue(preamble[speech:]), *with_names_from_first_lines(cues)]
    return Reading(
        list(passages.cut_at_stamps(cues)),
        warnings=passages.left_out(preamble[:speech]),
        source=text[speech:],
    )


def timed_cues(text: str, frame_rate: float | None = None) -> list[Cue]:
    times = list(_TIMED_LINE.finditer(text))
    spans = [(match["start"], match["end"]) for match in times]
    read_time = TimeReader(chain.from_iterable(spans), frame_rate)
    return [
        # whisper.cpp puts two spaces before a token, and a third if it opens a word.
        Cue(" " * words.startswith("   ") + words.strip(), read_time(start), read_time(end))
        for (start, end), words in zip(spans, passages.between(times, text), strict=True)
    ]


def with_names_from_first_lines(cues: Sequence[Cue]) -> list[Cue]:
    """Premiere, and Teams of old, put the speaker's name alone on the first line of every cue."""
    parts = [[*_AFTER_NAME.split(cue.text.strip(), maxsplit=1), ""][:2] for cue in cues]
    named = [(name, speech.strip()) for name, speech in parts if speech and _is_name(name)]
    names = Counter(name for name, _ in named)
    is_everywhere = len(named) >= 0.8 * sum(bool(name) for name, _ in parts)
    # Short first lines of captions are capitalised too, but do not come back, and run on.
    come_back = len(names) < len(named) and len(names) <= 3 + len(named) / 3
    stand_apart = all(
        not name.isupper() and (" " in name or (len(named) > 1 and speech[:1].isupper()))
        for name, speech in named
    )
    if not (names and is_everywhere and (come_back or stand_apart)):
        return list(cues)
    return [
        cue._replace(text=speech, speaker=name) if name in names and not cue.speaker else cue
        for cue, (name, speech) in zip(cues, parts, strict=True)
    ]


def _with_names_from_above(preamble: str, cues: list[Cue]) -> tuple[str, list[Cue]]:
    """A name may stand on the line above each time, and so ends the passage before."""
    above = [text.rstrip().rpartition("\n") for text in (preamble, *(c.text for c in cues[:-1]))]
    names = [name.strip().removesuffix(":") for _, _, name in above]
    has_speech = all(speech.strip() for speech, _, _ in above[1:])
    if not (has_speech and all(map(_is_name, names)) and len(set(names)) < len(names)):
        return preamble, cues
    texts = [*(speech.strip() for speech, _, _ in above[1:]), cues[-1].text]
    named = zip(cues, texts, names, strict=True)
    return above[0][0], [cue._replace(text=text, speaker=name) for cue, text, name in named]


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
