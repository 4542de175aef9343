"""LRC, the format of lyrics: ``[01:02.50]words``, perhaps with ``<01:03.10>`` before a word."""

import re
from itertools import pairwise

from storyseam.formats.captions.markup import plain, timed_words
from storyseam.formats.cues import Cue, Reading, Word
from storyseam.formats.times import after, seconds

_STAMP = re.compile(r"\[(\d{1,3}:\d\d)(?:[.:](\d{1,3}))?\]")
_LINE = re.compile(rf"[ \t]*+(?P<stamps>(?:{_STAMP.pattern})++)(?P<words>.*)")
_TAG = re.compile(r"[ \t]*+\[([a-z#]{1,12}):(.*)\][ \t]*+")
_SIGN = re.compile(
    r"\[\d{1,3}:\d\d\.\d{1,3}\]|\[(?:ti|ar|al|au|by|re|ve|la|id|tool|length|offset):"
)
#: Some editors write a colon before the hundredths, which shows once there are 60 of them.
_HUNDREDTHS = re.compile(r"(?m)^\[\d\d:\d\d:[6-9]\d\]")


def is_lrc(text: str) -> bool:
    lines = [line for line in text[:4000].lstrip().split("\n")[:30] if line.strip()]
    if not lines or not (_SIGN.match(lines[0]) or _HUNDREDTHS.search(text, 0, 4000)):
        return False
    known = sum(bool(_LINE.match(line) or _TAG.fullmatch(line)) for line in lines)
    return known >= 0.8 * len(lines)


def read(text: str) -> Reading:
    tags: dict[str, str] = {}
    cues: list[Cue] = []
    more_lines: dict[int, list[str]] = {}
    has_refrains = False
    for line in text.split("\n"):
        if match := _LINE.match(line):
            stamps = _STAMP.findall(match["stamps"])
            has_refrains |= len(stamps) > 1
            sung = _STAMP.sub(lambda stamp: f"<{stamp[1]}.{stamp[2] or 0}>", match["words"])
            words = timed_words(sung) if len(stamps) == 1 else []
            # A line is sung once for each of its times, within reason.
            for clock, fraction in stamps[: 1 + 10_000 // (len(line) + 100)]:
                start = seconds(f"{clock}.{fraction or 0}")
                cues.append(Cue(plain(sung), start, words=words))
        elif tag := _TAG.fullmatch(line):
            tags[tag[1]] = tag[2].strip()
        elif line.strip() and cues:
            more_lines.setdefault(len(cues) - 1, [cues[-1].text]).append(line)
    for index, lines in more_lines.items():
        cues[index] = cues[index]._replace(text="\n".join(lines))
    if has_refrains:
        cues.sort(key=lambda cue: cue.start or 0)
    # An empty line marks the end of the one before.
    cues = [
        cue if following.text else cue._replace(end=following.start)
        for cue, following in pairwise([*cues, Cue("")])
    ]
    if re.fullmatch(r"[-+]?\d{1,9}", tags.get("offset", "")):
        cues = [_earlier(cue, int(tags["offset"]) / 1000) for cue in cues]
    return Reading(cues, language=tags.get("la"))


def _earlier(cue: Cue, offset: float) -> Cue:
    def moved(time: float | None) -> float | None:
        return None if time is None else max(after(time, -offset) or 0.0, 0.0)

    words = [Word(text, moved(start), moved(end)) for text, start, end in cue.words]
    return cue._replace(start=moved(cue.start), end=moved(cue.end), words=words)
