"""Find the cues of WebVTT and SRT, as tools really write them: unpadded times, lost blank lines."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from storyseam.formats.cues import Word
from storyseam.formats.times import TimeReader

_TIME = r"(\d[\d:;.,]{0,24})"
_TIMING = re.compile(rf"\s*+{_TIME}\s*+(?:-{{1,3}} ?>|[–—]>|→)\s*+{_TIME}(?:\s.*)?")  # noqa: RUF001
_BROKEN_TIMING = re.compile(
    r"\s*+(?:\d+:\d\d:\d\d[.,]\d{3}\b|[^\s<]{0,24}\d[:.,][^\s<]{1,24}\s*+-->)"
)
NOT_A_CUE = re.compile(r"(?<=\n\n)\ufeff?(?:NOTE|STYLE|REGION|WEBVTT)(?!\S).*(?:\n(?!.*-->).+)*+")


class Block(NamedTuple):
    """A cue before its markup is read."""

    start: float | None
    end: float | None
    lines: list[str]
    #: Times of words that are known from elsewhere than the markup.
    words: Sequence[Word] = ()


def is_vtt(text: str) -> bool:
    return text.lstrip().startswith("WEBVTT")


def is_srt(text: str) -> bool:
    opening = text.lstrip().split("\n", 20)[:20]
    return any(_TIMING.fullmatch(line) and not _has_words(line) for line in opening)


def find_blocks(
    text: str, first_line: int = 1, frame_rate: float | None = None
) -> tuple[list[Block], list[str]]:
    """The cues, and a warning for each that is damaged. Damaged cues keep their words."""
    lines = NOT_A_CUE.sub(lambda block: "\n" * block[0].count("\n"), text).split("\n")
    timings = [index for index in range(len(lines)) if _is_timing(lines, index)]
    first = timings[0] if timings else len(lines)
    found, warnings = [], []
    header = [line for line in lines[:first] if line.strip()]
    if not is_vtt(text) and not all(map(_is_number, header)):
        warnings.append("the text before the first cue is left out")
    is_numbered = bool(header) and _is_number(header[-1])
    matches = [_TIMING.fullmatch(lines[index]) for index in timings]
    read_time = TimeReader(
        (time for match in matches if match for time in match.groups()), frame_rate
    )
    for match, (index, following) in zip(matches, pairwise([*timings, len(lines)]), strict=True):
        start, end = map(read_time, match.groups()) if match else (None, None)
        if start is None or end is None:
            start = end = None
            warnings.append(
                f"line {index + first_line}: cannot read the times {lines[index][:60]!r}; "
                "the cue's words are kept"
            )
        body = lines[index + 1 : following]
        if following < len(lines):
            body = _without_identifier(body, is_numbered)
        own, *strays = _paragraphs(body)
        found.append(Block(start, end, own))
        for stray in strays:
            if "".join(stray).strip():
                warnings.append(
                    f"after line {index + first_line}: {stray[-1][:60]!r} has no times; "
                    "its words are kept"
                )
                found.append(Block(None, None, stray[_is_number(stray[0]) :]))
    return found, warnings


def _has_words(timing: str) -> bool:
    """Whether speech follows the times, as in timed lines, and not just cue settings."""
    return any(":" not in word for word in timing.partition(">")[2].split()[1:])


def _is_timing(lines: list[str], index: int) -> bool:
    line = lines[index]
    if ">" in line or "→" in line:
        if _TIMING.fullmatch(line):
            return True
        before = lines[index - 1]
        if "-->" in line and index and (not before or _is_number(before)):
            return True
    return bool(_BROKEN_TIMING.match(line)) and (">" in line or line.count(":") > 1)


def _is_number(line: str) -> bool:
    return line.strip().lstrip("\ufeff").isdigit()


def _without_identifier(body: list[str], is_numbered: bool) -> list[str]:
    """The lines up to the next cue's times, less that cue's number or name."""
    filled = [index for index, line in enumerate(body) if line.strip()]
    if not filled:
        return body
    last = filled[-1]
    touches_times = last == len(body) - 1
    is_apart = last > 0 and (not body[last - 1].strip() if len(filled) > 1 else not body[last - 1])
    if is_numbered and _is_number(body[last]):
        is_identifier = touches_times or is_apart
    else:
        is_identifier = touches_times and (is_apart or "-->" in body[last])
    return body[:last] if is_identifier else body


def _paragraphs(body: list[str]) -> list[list[str]]:
    """Only an empty line ends a cue: in YouTube's captions a line of one space is a line."""
    paragraphs: list[list[str]] = [[]]
    for line in body:
        if line:
            paragraphs[-1].append(line)
        elif paragraphs[-1]:
            paragraphs.append([])
    return paragraphs
