"""Chapter lists for players: WebVTT, Podcasting 2.0, YouTube and FFmpeg.

page/script/chapters.js writes the same in the browser, and a test holds the two equal.
"""

import html
import json
import re
import warnings
from dataclasses import dataclass, replace

from storyseam.errors import InputError
from storyseam.result import Result
from storyseam.writers.plain import one_line
from storyseam.writers.selection import numbered_stories
from storyseam.writers.wording import clock, counted

YOUTUBE_MIN_SECONDS = 10
YOUTUBE_MIN_CHAPTERS = 3
YOUTUBE_MAX_BYTES = 5000


class ChapterWarning(UserWarning):
    """The chapters were written, but differ from the stories or may not be accepted."""


@dataclass(frozen=True)
class _Chapter:
    """Times are whole milliseconds, so that nothing rounds after their order is settled."""

    start: int
    end: int
    title: str
    kind: str


def webvtt(result: Result, *, only_stories: bool = False) -> str:
    cues = (
        f"\n{number}\n{_timestamp(chapter.start)} --> {_timestamp(chapter.end)}\n"
        f"{html.escape(chapter.title, quote=False)}\n"
        for number, chapter in enumerate(_chapters(result, only_stories), start=1)
    )
    return "WEBVTT\n" + "".join(cues)


def podcast(result: Result, *, only_stories: bool = False) -> str:
    chapters = [
        {"startTime": chapter.start / 1000, "endTime": chapter.end / 1000, "title": chapter.title}
        | ({"toc": False} if chapter.kind == "break" else {})
        for chapter in _chapters(result, only_stories)
    ]
    document = {"version": "1.2.0", "chapters": chapters}
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def ffmetadata(result: Result, *, only_stories: bool = False) -> str:
    sections = (
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={chapter.start}\nEND={chapter.end}\n"
        f"title={_ffmetadata_value(chapter.title)}\n"
        for chapter in _chapters(result, only_stories)
    )
    return ";FFMETADATA1\n" + "".join(sections)


def youtube(result: Result, *, only_stories: bool = False) -> str:
    chapters = _chapters(result, only_stories)
    chapters[0] = replace(chapters[0], start=0)
    # From the end, so that it is the short chapter that loses its title, not its neighbour.
    kept = []
    end = chapters[-1].end // 1000
    for chapter in reversed(chapters):
        if end - chapter.start // 1000 >= YOUTUBE_MIN_SECONDS:
            kept.append(chapter)
            end = chapter.start // 1000
    first, *rest = reversed(kept or chapters[:1])
    lines = [
        f"{clock(chapter.start / 1000)} {one_line(re.sub('[<>]', ' ', chapter.title))}\n"
        for chapter in (replace(first, start=0), *rest)
    ]
    description = "".join(lines)

    if merged := len(chapters) - len(lines):
        _warn(
            f"{counted(merged, 'story', 'stories')} under YouTube's {YOUTUBE_MIN_SECONDS} "
            "seconds joined a neighbouring chapter."
        )
    if len(lines) < YOUTUBE_MIN_CHAPTERS:
        _warn(
            f"YouTube shows chapters only if there are {YOUTUBE_MIN_CHAPTERS} or more, and this "
            f"list has {len(lines)}. Try --stories or a higher --sensitivity."
        )
    if (size := len(description.encode())) > YOUTUBE_MAX_BYTES:
        _warn(
            f"a YouTube description holds {YOUTUBE_MAX_BYTES:,} bytes, and this list has "
            f"{size:,}. Try --min-seconds or a lower --sensitivity."
        )
    return description


def _chapters(result: Result, only_stories: bool) -> list[_Chapter]:
    """At least one chapter. Each has some length, and ends where the next starts.

    What is left out joins the chapter before it or, at the start, the one after.
    """
    if all(story.start is None for story in result.stories):
        raise InputError(
            "chapters need times, and this transcript has none. Give captions or a recognizer's "
            "output, or choose --format text, json, csv, markdown or html."
        )
    if not (listed := numbered_stories(result, only_stories)):
        _warn("nothing here is of the kind story, so all is one chapter.")
        listed = {1: result.stories[0]}
    labels: dict[int, tuple[str, str]] = {}
    latest = -1
    for number, story in listed.items():
        start = _milliseconds((story if labels else result.stories[0]).start)
        if start > latest:
            labels[start] = one_line(story.title) or f"Story {number}", story.kind
            latest = start
    if merged := len(listed) - len(labels):
        _warn(
            f"{counted(merged, 'story', 'stories')} joined the chapter before, for want of a "
            "later start time."
        )
    last_time = max(_milliseconds(time) for s in result.sentences for time in (s.start, s.end))
    ends = [*list(labels)[1:], max(last_time, latest + 1)]
    return [_Chapter(start, end, *labels[start]) for start, end in zip(labels, ends, strict=True)]


def _milliseconds(seconds: float | None) -> int:
    return max(round((seconds or 0) * 1000), 0)


def _timestamp(milliseconds: int) -> str:
    seconds, fraction = divmod(milliseconds, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:03}"


def _ffmetadata_value(text: str) -> str:
    escaped = re.sub(r"[=;#\\]", r"\\\g<0>", text)
    # FFmpeg 5 joins a line that ends in a backslash to the next, even if that one is escaped.
    return f"{escaped} " if escaped.endswith("\\") else escaped


def _warn(message: str) -> None:
    warnings.warn(message, ChapterWarning, stacklevel=2)
