"""WebVTT and SRT, cue by cue."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from storyseam.formats.captions import hls
from storyseam.formats.captions.blocks import NOT_A_CUE, Block, find_blocks, is_srt, is_vtt
from storyseam.formats.cues import Cue
from storyseam.formats.live.labels import LabelFinder
from storyseam.formats.live.screens import Screens
from storyseam.formats.live.sentences import time_at
from storyseam.text.speaker_marks import Mark, find_chevrons

#: No cue has as many. Lines that nothing ends must not fill the memory.
_MOST_LINES = 50
#: A segment of HLS repeats no more cues of the one before.
_REMEMBERED_CUES = 8
_HEADER = "WEBVTT\n\n"


class SubtitleReader:
    """A cue is complete at an empty line, or at the next cue's times."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._lines: list[str] = []
        self._first_line = 0
        self._clock = hls.SegmentClock()
        self._latest: deque[Block] = deque(maxlen=_REMEMBERED_CUES)
        self._segment_before: list[Block] = []
        self._screens = Screens()
        self._labels = LabelFinder()

    def add(self, number: int, line: str) -> Iterator[Cue]:
        lines = self._lines
        if not line and len(lines) < _MOST_LINES and lines and is_srt(lines[-1]):
            return  # Some tools put an empty line between a cue's times and its words.
        if is_vtt(line) or not line or len(lines) >= _MOST_LINES:
            yield from self._finish()
        elif is_srt(line) and any(map(is_srt, lines)):
            if lines[-1].strip().isdigit():
                lines.pop()
            yield from self._finish()
        if line:
            self._first_line = self._first_line if self._lines else number
            self._lines.append(line)

    def flush(self) -> Iterator[Cue]:
        if self._lines and not is_srt(self._lines[-1]):
            yield from self._finish()
        yield from self._without_labels(self._screens.flush())

    def _finish(self) -> Iterator[Cue]:
        text, self._lines = "\n".join(self._lines), []
        if is_vtt(text):
            self._clock.enter(text)
            self._segment_before = list(self._latest)
        blocks, warnings = find_blocks(_HEADER + text, self._first_line - _HEADER.count("\n"))
        words = NOT_A_CUE.sub("", "\n\n" + text).strip()
        if not blocks and words and not words.isdigit():
            blocks = [Block(None, None, words.split("\n"))]
            warnings = [f"line {self._first_line}: {words[:60]!r} has no times; its words are kept"]
        for warning in warnings:
            self._warn(warning)
        for block in map(self._clock.shifted, blocks):
            if not self._is_repeat(block):
                yield from self._without_labels(self._screens.add(block))
            self._latest.append(block)

    def _without_labels(self, cues: Iterable[Cue]) -> Iterator[Cue]:
        """Some tools name the speaker in every cue, which would break up each sentence."""
        for cue in cues:
            labels = [] if cue.speaker else self._labels.find(cue.text)
            self._labels = self._labels.after(cue.text)
            yield from _split_at(labels, cue) if labels else [cue]

    def _is_repeat(self, block: Block) -> bool:
        for index, before in enumerate(self._segment_before):
            if before.lines == block.lines and hls.touches(before, block):
                del self._segment_before[index]
                return True
        return any(
            before.lines == block.lines and hls.is_copy(before, block) for before in self._latest
        )


def _split_at(labels: list[Mark], cue: Cue) -> Iterator[Cue]:
    size = len(cue.text)
    marks = sorted(labels + find_chevrons(cue.text), key=lambda mark: mark[:2])
    first, start, speaker = 0, cue.start, None
    for mark in [*marks, Mark(size, size)]:
        if text := cue.text[first : mark.start].strip():
            has_words = text.strip("> ")
            end = time_at(mark.start / size, cue) if has_words else start
            yield Cue(text, start, end, speaker)
            start = end
        first, speaker = mark.end if mark.speaker else mark.start, mark.speaker
