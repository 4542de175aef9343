"""Tells storyseam's output, of this release or an earlier one, from other files of its name.

Each test takes a file's whole text, and the result that would replace it. A file must have the
exact layout that a writer gives. Where a person might type that layout too, it must also show that
a program chose its titles or its times. In doubt, the answer is no.
"""

import html
import json
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from storyseam.result import Result
from storyseam.words import has_unspaced_script
from storyseam.writers.markdown import escaped

#: Captions run at 12 to 15 bytes a second, in any script. Chapters' titles run at 1 or 2.
_SPEECH_BYTES_PER_SECOND = 6
_SENTENCE_ENDS = tuple(".?!。？！؟।")  # noqa: RUF001

_CLOCK = r"\d+(?::\d\d){1,2}"
_TABLE = re.compile(
    r".*: [\d,]+ stor(?:y|ies)(?:, .*)?\n\n *# .* Confidence .*Title\n(?: *\d+  .*\n)*+"
)
_CSV = re.compile(
    r"id,story,first_sentence,last_sentence,start,end,confidence,title,keywords(?:,\w+)*\r\n"
    r'(?:".*",\d+,\d+,\d+,.*"\r\n)*+'
)
_MARKDOWN_TEXT = r"(?:[^\\`*_\[\]<>&|~#$\n]|\\.)*+"
_MARKDOWN_STORY = re.compile(
    rf"\n## (?P<time>{_CLOCK} )?(?P<title>{_MARKDOWN_TEXT})(?:\*\(\w+\)\*)?\n"
    rf"(?P<text>(?:\n(?:> |\*\*{_MARKDOWN_TEXT}\*\*)?{_MARKDOWN_TEXT}\n)++)"
)
_TIMESTAMP = r"(\d\d+:\d\d:\d\d\.\d{3})"
_CUE = re.compile(rf"\n\d+\n{_TIMESTAMP} --> {_TIMESTAMP}\n(.+)\n")
_FFMETADATA_CHAPTER = re.compile(
    r"\n\[CHAPTER\]\nTIMEBASE=1/1000\nSTART=(\d+)\nEND=(\d+)\ntitle=(.+)\n"
)
_YOUTUBE_LINE = re.compile(rf"({_CLOCK}) (.*)\n")


class _Chapter(NamedTuple):
    start: float
    end: float
    title: str


def is_table(text: str, result: Result) -> bool:
    return bool(_TABLE.fullmatch(text))


def is_json(text: str, result: Result) -> bool:
    fields = {"format_version", "id", "models", "sentences", "stories", "turns"}
    return text.count("\n") == 1 and fields <= _json_object(text).keys()


def is_csv(text: str, result: Result) -> bool:
    return bool(_CSV.fullmatch(text))


def is_page(text: str, result: Result) -> bool:
    data = '\n<script type="application/json" id="data">{"record":{"format_version":'
    return text.startswith("<!doctype html>\n") and data in text


def is_markdown(text: str, result: Result) -> bool:
    stories = _records(text, f"# {escaped(result.id)}\n", _MARKDOWN_STORY)
    if not _most([_words(story["title"]) <= _words(story["text"]) for story in stories]):
        return False
    if all(story["time"] for story in stories):
        return True
    spoken = _words(" ".join(sentence.text for sentence in result.sentences))
    return 2 * len(spoken & _words(text)) > len(spoken)


def is_webvtt(text: str, result: Result) -> bool:
    chapters = [
        _Chapter(_seconds(cue[1]), _seconds(cue[2]), html.unescape(cue[3]))
        for cue in _records(text, "WEBVTT\n", _CUE)
    ]
    return _are_generated(chapters, result) and not _are_captions(chapters)


def is_podcast(text: str, result: Result) -> bool:
    document = _json_object(text)
    if list(document) != ["version", "chapters"]:
        return False
    try:
        chapters = [
            _Chapter(float(each["startTime"]), float(each["endTime"]), str(each["title"]))
            for each in document["chapters"]
            if each.keys() <= {"startTime", "endTime", "title", "toc"}
        ]
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return False
    return (
        len(chapters) == len(document["chapters"])
        and text == json.dumps(document, ensure_ascii=False, indent=2) + "\n"
        and _are_generated(chapters, result)
    )


def is_ffmetadata(text: str, result: Result) -> bool:
    chapters = [
        _Chapter(float(section[1]) / 1000, float(section[2]) / 1000, section[3])
        for section in _records(text, ";FFMETADATA1\n", _FFMETADATA_CHAPTER)
    ]
    return _are_generated(chapters, result)


def is_youtube(text: str, result: Result) -> bool:
    lines = _records(text, "", _YOUTUBE_LINE)
    return _fit_transcript([(_seconds(line[1]), line[2]) for line in lines], result)


def _are_generated(chapters: Sequence[_Chapter], result: Result) -> bool:
    if any(one.end != other.start for one, other in pairwise(chapters)):
        return False
    # People round their times to the second.
    to_the_millisecond = _most([chapter.end % 1 > 0 for chapter in chapters])
    return to_the_millisecond or _fit_transcript([(c.start, c.title) for c in chapters], result)


def _are_captions(cues: Sequence[_Chapter]) -> bool:
    size = sum(len(cue.title.encode()) for cue in cues)
    is_dense = size > _SPEECH_BYTES_PER_SECOND * (cues[-1].end - cues[0].start)
    return is_dense or _most([cue.title.endswith(_SENTENCE_ENDS) for cue in cues])


def _fit_transcript(chapters: Sequence[tuple[float, str]], result: Result) -> bool:
    """The chapters start with sentences of this transcript, and their titles quote it."""
    sentence_starts = {round(sentence.start or 0, 3) // 1 for sentence in result.sentences}
    spoken = _words(" ".join(sentence.text for sentence in result.sentences))
    starts_fit = all(start // 1 in sentence_starts for start, _ in chapters[1:])
    return starts_fit and _most([_words(title) <= spoken for _, title in chapters])


def _records(text: str, header: str, record: re.Pattern[str]) -> list[re.Match[str]]:
    """The records after the header, or none if the text holds anything else."""
    found, position = [], len(header)
    while match := record.match(text, position):
        found.append(match)
        position = match.end()
    return found if text.startswith(header) and position == len(text) else []


def _json_object(text: str) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


def _seconds(clock: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))


def _words(text: str) -> set[str]:
    """Where words have no spaces, a quotation may start at any letter, so every pair counts."""
    words: set[str] = set()
    for run in re.findall(r"[^\W_]+", text.casefold()):
        words.update(map("".join, pairwise(run)) if has_unspaced_script(run) else [run])
    return words


def _most(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)
