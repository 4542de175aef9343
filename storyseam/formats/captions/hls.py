"""Joined segments of an HLS stream. Each repeats the header, and the cues that reach into it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from storyseam.formats.captions.blocks import Block, find_blocks
from storyseam.formats.times import CLOCK, seconds

# A segment's last line may lack its line end.
_HEADER = re.compile(r"(?:(?<=\n)|\ufeff)WEBVTT(?!\S)|WEBVTT(?=\nX-TIMESTAMP-MAP)")
_MAP = re.compile(r"\nX-TIMESTAMP-MAP=(.*)")
_LOCAL = re.compile(rf"LOCAL:({CLOCK})")
_MPEG_TIME = re.compile(r"MPEGTS:(\d{1,20})")
_MPEG_TICKS_A_SECOND = 90_000
_MPEG_CYCLE_SECONDS = 2**33 / _MPEG_TICKS_A_SECOND
_TOUCHING_SECONDS = 0.05


class SegmentClock:
    """Counts each segment's times from the first segment's."""

    def __init__(self) -> None:
        self._origin: float | None = None
        self._shift = 0.0

    def enter(self, segment: str) -> None:
        if (offset := _offset(segment)) is None:
            return
        self._origin = offset if self._origin is None else self._origin
        # MPEG's clock starts again after 26 hours.
        half = _MPEG_CYCLE_SECONDS / 2
        step = (offset - self._origin - self._shift + half) % _MPEG_CYCLE_SECONDS
        self._shift = round(self._shift + step - half, 3)

    def shifted(self, block: Block) -> Block:
        if not self._shift or block.start is None or block.end is None:
            return block
        start, end = (max(round(time + self._shift, 3), 0.0) for time in (block.start, block.end))
        return block._replace(start=start, end=end)


def joined_blocks(text: str, frame_rate: float | None = None) -> tuple[list[Block], list[str]]:
    """As ``find_blocks``, with each cue once, and times that count from the first segment's."""
    found: list[Block] = []
    warnings: list[str] = []
    on_screen: dict[str, int] = {}
    clock = SegmentClock()
    for first_line, segment in _segments(text):
        clock.enter(segment)
        blocks, damage = find_blocks(segment, first_line, frame_rate)
        warnings += damage
        earlier, on_screen = on_screen, {} if blocks else on_screen
        for block in map(clock.shifted, blocks):
            key = "\n".join(map(str.strip, block.lines)).strip()
            index = earlier.pop(key, None)
            if index is not None and touches(found[index], block):
                end = max(found[index].end or 0, block.end or 0)
                found[index] = found[index]._replace(end=end)
            elif key in on_screen and is_copy(found[on_screen[key]], block):
                continue
            else:
                index = len(found)
                found.append(block)
            on_screen[key] = index
    return found, warnings


def _segments(text: str) -> Iterator[tuple[int, str]]:
    """Each segment, with the number of its first line."""
    headers = [match.end() - len("WEBVTT") for match in _HEADER.finditer(text)]
    line = 1
    for start, end in pairwise(dict.fromkeys([0, *headers, len(text)])):
        yield line, text[start:end].removesuffix("\ufeff")
        line += text.count("\n", start, end)


def _offset(segment: str) -> float | None:
    """The stream's time, less the cues' time."""
    mapping = _MAP.search(segment, 0, 1000)
    local = mapping and _LOCAL.search(mapping[1])
    stream = mapping and _MPEG_TIME.search(mapping[1])
    if not (local and stream):
        return None
    return int(stream[1]) / _MPEG_TICKS_A_SECOND - (seconds(local[1]) or 0)


def touches(before: Block, block: Block) -> bool:
    """Some packagers repeat a cue whole, and some cut it in two."""
    if before.start is None or before.end is None or block.start is None:
        return False
    return before.start - _TOUCHING_SECONDS <= block.start <= before.end + _TOUCHING_SECONDS


def is_copy(before: Block, block: Block) -> bool:
    """Tools that join segments may drop the headers and keep the repeats."""
    is_phrase = " " in "".join(block.lines).strip() and block.start != block.end
    return is_phrase and (before.start, before.end) == (block.start, block.end)
