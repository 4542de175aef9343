"""A chapters file beside a transcript gives it story labels."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from storyseam.errors import InputError
from storyseam.formats import json_text
from storyseam.formats.archives import tdt2
from storyseam.formats.captions import blocks, markup
from storyseam.formats.cues import titles_in_order
from storyseam.formats.documents import timed_lines
from storyseam.formats.times import seconds
from storyseam.transcript import Kind, Transcript


class Chapter(NamedTuple):
    start: float
    title: str | None
    #: Players leave it out of their list.
    is_hidden: bool = False


_ENDINGS = (".chapters.json", ".chapters.vtt", ".chapters.txt", ".ffmetadata")
_TDT2_STREAM = re.compile(r"\.(tkn|as0|as1)$")
_EXTENSION = re.compile(r"(?:\.[^./\\]*)?(?:\.gz)?$")


def chapters_names(path: str) -> list[str]:
    """Where the chapters of the transcript at ``path`` may be, best first. Opens nothing."""
    if stream := _TDT2_STREAM.search(path):
        in_own_folder = re.sub(rf"(?<![^/]){stream[1]}(?=/[^/]*$)", f"{stream[1]}_bnd", path)
        return list(dict.fromkeys([f"{path}_bnd", f"{in_own_folder}_bnd"]))
    stem = _EXTENSION.sub("", path, count=1)
    return [stem + ending for ending in _ENDINGS]


def is_chapters_name(path: str) -> bool:
    return path.endswith((*_ENDINGS, ".tkn_bnd", ".as0_bnd", ".as1_bnd"))


def label(transcript: Transcript, text: str) -> Transcript:
    """Each chapter begins at the sentence whose start is nearest to its own."""
    sentences = transcript.sentences
    places: list[float]
    if "<BOUNDARY" in text:
        chapters = [Chapter(*each) for each in tdt2.boundaries(text)]
        places = [0, *accumulate(sentence.word_count for sentence in sentences[:-1])]
        finish: float = places[-1] + sentences[-1].word_count
    else:
        chapters = _chapters(text)
        if all(sentence.start is None for sentence in sentences):
            raise InputError(f"{transcript.id} has no times to place these chapters by.")
        places = list(accumulate((sentence.start or 0.0 for sentence in sentences), max))
        finish = max(places[-1], sentences[-1].end or 0.0)
    if not chapters:
        raise InputError(
            "it holds no chapters. Use WebVTT, Podcasting 2.0, ffmetadata or YouTube's."
        )
    inside = sorted(
        (each for each in chapters if each.start <= finish), key=lambda each: each.start
    )
    firsts = [_nearest(places, chapter.start) for chapter in inside]
    labelled = tuple(
        replace(sentence, story=bisect_right(firsts, index))
        for index, sentence in enumerate(sentences)
    )
    titles = {story: chapter.title for story, chapter in enumerate(inside, start=1)}
    warnings = transcript.warnings
    if late := len(chapters) - len(inside):
        warnings += (f"{late} of its chapters start after its end and are left out",)
    stories = [story for story, _ in groupby(bisect_right(firsts, n) for n in range(len(labelled)))]
    return replace(
        transcript,
        sentences=labelled,
        titles=titles_in_order(labelled, titles),
        warnings=warnings,
        kinds=_kinds(inside, stories),
    )


def _kinds(chapters: list[Chapter], stories: list[int]) -> tuple[Kind, ...]:
    """Only a file that hides some chapters says anything of kinds. Story 0 precedes them all."""
    kinds: list[Kind] = ["opening"]
    kinds += ["break" if chapter.is_hidden else "story" for chapter in chapters]
    return tuple(kinds[story] for story in stories) if "break" in kinds else ()


def _nearest(places: list[float], place: float) -> int:
    after = bisect_left(places, place)
    around = range(max(after - 1, 0), min(after + 1, len(places)))
    return min(around, key=lambda index: abs(places[index] - place))


def _chapters(text: str) -> list[Chapter]:
    found: list[tuple[float | None, str]]
    hidden: list[bool] = []
    if json_text.is_json(text):
        listed = _podcast(text)
        found = [(seconds(each.get("startTime")), str(each.get("title") or "")) for each in listed]
        hidden = [each.get("toc") is False for each in listed]
    elif text.lstrip().startswith(";FFMETADATA"):
        # A [STREAM] section has a title of its own.
        sections = re.split(r"(?m)^\[(?=CHAPTER\]|STREAM\])", text)
        found = [_ffmetadata(section) for section in sections if section.startswith("CHAPTER]")]
    elif blocks.is_vtt(text) or blocks.is_srt(text):
        cued, _ = blocks.find_blocks(text)
        found = [(block.start, markup.plain(" ".join(block.lines))) for block in cued]
    else:
        # A description goes on after its last chapter.
        cues = timed_lines.timed_cues(text)
        found = [(cue.start, cue.text.partition("\n")[0]) for cue in cues]
    chapters = []
    for number, (start, title) in enumerate(found, start=1):
        if start is None:
            raise InputError(f"chapter {number} has no start time that can be read. Correct it.")
        is_hidden = bool(hidden) and hidden[number - 1]
        chapters.append(Chapter(start, " ".join(title.split()) or None, is_hidden))
    return chapters


def _podcast(text: str) -> list[dict[str, Any]]:
    _, document = next(json_text.documents(text))
    listed = document.get("chapters") if isinstance(document, dict) else None
    if not isinstance(listed, list) or not all(isinstance(chapter, dict) for chapter in listed):
        raise InputError('it has no list of "chapters", as Podcasting 2.0 chapters have.')
    return listed


def _ffmetadata(section: str) -> tuple[float | None, str]:
    start = re.search(r"(?m)^START=(\d{1,20}) *$", section)
    base = re.search(r"(?m)^TIMEBASE=(\d{1,20})/([1-9]\d{0,19})", section)
    title = re.search(r"(?ims)^title=((?:\\.|[^\\\n])*+)", section)
    unit = int(base[1]) / int(base[2]) if base else 1e-9
    return (
        int(start[1]) * unit if start else None,
        re.sub(r"(?s)\\(.)", r"\1", title[1]) if title else "",
    )
