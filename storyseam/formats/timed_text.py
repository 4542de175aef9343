"""Text with times written in it: a time on each line, or a speaker and a time above each turn."""

import re
from collections.abc import Sequence
from itertools import pairwise

from storyseam.formats.cues import Cue, Reading
from storyseam.formats.times import CLOCK, seconds

_TIMED_LINE = re.compile(
    rf"""^[ \t]{{0,8}} (?:[-*][ ])? [\[(*]{{0,3}}
    (?P<start>(?=\d+:\d\d){CLOCK} | (?<=\[)\d{{1,6}}\.\d{{1,3}}s)
    (?: [ ]? (?:-->|->|[-–—,]) [ ]? (?P<end>{CLOCK} | \d{{1,6}}\.\d{{1,3}}s) )?
    [\])*]{{0,3}} (?:[ \t]{{0,8}}[-–—:|])? (?=\s|\Z) (?![ ][ap]\.?m\b)""",  # noqa: RUF001
    re.MULTILINE | re.VERBOSE,
)
_HEADER = re.compile(
    rf"""(?:\A|(?<=\n\n)) (?P<speaker>[^\W\d][^\n:?!]{{0,60}}?)
    (?:[ \t]{{2,8}}|\t|[ ](?=[(\[])|(?P<tight>[ ])) [(\[]? (?P<start>{CLOCK}) [)\]]? :? [ \t]*+$""",
    re.MULTILINE | re.VERBOSE,
)
_OTTER_FOOTER = re.compile(r"^Transcribed by https://otter\.ai\s*+\Z", re.MULTILINE)
_BLANK_LINE = re.compile(r"(?<=\n)[ \t]++(?=\n)")


def is_timed_lines(text: str) -> bool:
    timed = list(_TIMED_LINE.finditer(text))
    lines = sum(1 for line in text.split("\n") if line.strip())
    has_ranges = any(match["end"] for match in timed)
    return len(timed) >= max(1 if has_ranges else 2, lines / 4)


def is_otter(text: str) -> bool:
    text = _BLANK_LINE.sub("", text).lstrip()
    headers = _headers(text)
    return len(headers) >= 2 or any(not match.start() for match in headers)


def read_timed_lines(text: str) -> Reading:
    times = list(_TIMED_LINE.finditer(text))
    cues = [
        Cue(words.strip(), seconds(match["start"]), seconds(match["end"]))
        for match, words in zip(times, _between(times, text), strict=True)
    ]
    return Reading(cues, warnings=_preamble(times, text))


def read_otter(text: str) -> Reading:
    text = _OTTER_FOOTER.sub("", _BLANK_LINE.sub("", text)).lstrip()
    headers = _headers(text)
    cues = [
        Cue(words + "\n\n", seconds(match["start"]), speaker=match["speaker"].strip())
        for match, words in zip(headers, _between(headers, text), strict=True)
    ]
    return Reading(cues, warnings=_preamble(headers, text))


def _headers(text: str) -> list[re.Match[str]]:
    """``Emma  0:37`` is a header. With one space it may be prose, unless some name comes back."""
    found = [
        match
        for match in _HEADER.finditer(text)
        if not (match["tight"] and match["speaker"].split()[-1].islower())
    ]
    recurs = len({match["speaker"] for match in found}) < len(found)
    return [match for match in found if recurs or not match["tight"]]


def _between(matches: Sequence[re.Match[str]], text: str) -> list[str]:
    """The text after each match, up to the next."""
    spans = [*(match.span() for match in matches), (len(text), len(text))]
    return [text[before[1] : after[0]] for before, after in pairwise(spans)]


def _preamble(matches: Sequence[re.Match[str]], text: str) -> list[str]:
    """A title, a summary or a recognizer's log comes before the first time."""
    words = text[: matches[0].start()].split() if matches else []
    opening = " ".join(words[:8])
    return [f"{len(words)} words before the first time are left out: {opening!r}"] if words else []
