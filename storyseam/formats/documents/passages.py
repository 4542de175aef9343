"""Text that is cut into passages by the times or names written in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from storyseam.formats.cues import Cue
from storyseam.formats.times import seconds

#: ``[00:12:30]`` in mid-line. ``[inaudible 00:12:30]`` is a note, and stays.
STAMP_IN_LINE = re.compile(r"[\[(](\d{1,2}:\d\d:\d\d(?:[.,]\d{1,3})?|\d\d:\d\d(?=\]))[\])]")

#: Rev times a long turn's paragraphs so: ``(12:30)``.
_STAMP_ABOVE = re.compile(r"(?m)^\((\d{1,2}:\d\d)\):?[ \t]*+$")


def between(matches: Sequence[re.Match[str]], text: str) -> list[str]:
    """The text after each match, up to the next."""
    spans = [*(match.span() for match in matches), (len(text), len(text))]
    return [text[before[1] : after[0]] for before, after in pairwise(spans)]


def left_out(preamble: str) -> list[str]:
    """A title, a summary or a recognizer's log comes before the first time."""
    words = preamble.split()
    opening = " ".join(words[:8])[:100]
    return [f"{len(words)} words before the first time are left out: {opening!r}"] if words else []


def cut_at_stamps(cues: Sequence[Cue]) -> Iterator[Cue]:
    """A time in brackets inside a passage is no speech, and times what follows it."""
    for cue in cues:
        first, *rest = STAMP_IN_LINE.split(_STAMP_ABOVE.sub(_in_full, cue.text))
        if not rest:
            yield cue
            continue
        starts = [cue.start, *map(seconds, rest[::2])]
        pieces = [first, *rest[1::2]]
        spoken = [(text, start) for text, start in zip(pieces, starts, strict=True) if text.strip()]
        for index, (text, start) in enumerate(spoken, start=1):
            is_last = index == len(spoken)
            yield cue._replace(text=text, start=start, end=cue.end if is_last else None)


def _in_full(stamp: re.Match[str]) -> str:
    return f"[0:{stamp[1]:0>5}]"
