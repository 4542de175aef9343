"""From cues to sentences. Every timed reader ends here.

The cues are joined into one running text and split like any other, so sentences run across cues
and end inside them. Each sentence then looks up its times by its place in that text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from storyseam.text.language_tags import language_code
from storyseam.text.sentences import split_at_marks
from storyseam.text.speaker_marks import Mark, Spellings, find_chevrons, find_labels
from storyseam.transcript import Sentence, Transcript
from storyseam.words import separator, unwrapped

#: A silence this long ends a sentence, punctuation or not.
PAUSE_SECONDS = 2.0
#: Text with no punctuation is cut at a silence this long, where there is one nearby.
BREATH_SECONDS = 0.3

_PUNCTUATION = re.compile(r"[^\w\s]{1,4}")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Word(NamedTuple):
    """A piece of a cue's text that has times of its own."""

    text: str
    start: float | None
    end: float | None


class Cue(NamedTuple):
    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    story: int | None = None
    words: Sequence[Word] = ()
    #: The cue is a word or two in mid-line, so its end is no place to cut.
    inline: bool = False


@dataclass
class Reading:
    """What a reader made of one file."""

    cues: list[Cue] = field(default_factory=list)
    #: By ``Cue.story``.
    titles: dict[int, str | None] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    #: As the file spells it.
    language: str | None = None
    #: The times are numbers whose unit the file does not state, and stand here as written.
    has_bare_times: bool = False
    #: The unit of bare times that are too large for seconds, where the layout gives it away.
    likely_unit: str | None = None
    #: The part of the file that should be speech, where much of the rest is not. See ``check``.
    source: str | None = None
    #: Several channels were merged, so one cue may start before the last has ended.
    has_crosstalk: bool = False
    #: A cue may end inside a word. See ``word_pieces``.
    cuts_words: bool = False

    def unreadable_time(self, where: str, value: object) -> None:
        self.warnings.append(f"{where}: cannot read the time {value!r:.60}; its words are kept")


def assemble(name: str, reading: Reading) -> Transcript:
    spellings = Spellings()
    cues = [
        cue._replace(speaker=valid(spellings.resolve(cue.speaker))) if cue.speaker else cue
        for cue in reading.cues
        if cue.text.strip()
    ]
    text, cue_offsets, clock = _join(cues)
    labels = [] if any(cue.speaker or cue.inline for cue in cues) else find_labels(text)
    changes = [
        Mark(offset, offset)
        for offset, (before, cue) in zip(cue_offsets[1:], pairwise(cues), strict=True)
        if cue.speaker != before.speaker
    ]
    marks = sorted(find_chevrons(text) + labels + changes, key=lambda mark: mark[:2])
    pieces = split_at_marks(*_without_repeated_labels(text, marks))
    spans = [(0, 0), *(piece.offsets for piece in pieces if piece.offsets), (len(text), len(text))]
    sentences = []
    for piece, before, span, after in zip(pieces, spans, spans[1:], spans[2:], strict=False):
        start, end, estimated = clock.times(before[1], *span, after[0])
        # The middle, so that a label inside a sentence snaps to the nearer end and cuts nothing.
        cue = cues[bisect_right(cue_offsets, sum(span) // 2) - 1]
        sentences.append(
            Sentence(
                unwrapped(piece.text),
                start,
                end,
                speaker=cue.speaker or piece.speaker,
                story=cue.story,
                time_estimated=estimated,
                turn_mark=piece.turn_mark,
                story_mark=piece.story_mark,
            )
        )
    warnings = (*reading.warnings, *(() if reading.has_crosstalk else _steps_back(cues)))
    titles = titles_in_order(sentences, reading.titles)
    language = language_code(reading.language)
    return Transcript(name, tuple(sentences), titles, warnings, language=language)


def end_at_next_start(cues: Sequence[Cue]) -> list[Cue]:
    """For captions that stay on screen while the next line is spoken."""
    spoken = [cue for cue in cues if cue.text.strip()]
    return [
        cue._replace(end=following.start)
        if (cue.start or 0) < (following.start or 0) < (cue.end or 0)
        else cue
        for cue, following in pairwise([*spoken, Cue("")])
    ]


def titles_in_order(
    sentences: Iterable[Sentence], titles: Mapping[int, str | None]
) -> tuple[str | None, ...]:
    """One title for each story that has a sentence."""
    if not titles:
        return ()
    stories = (story for story, _ in groupby(sentence.story for sentence in sentences))
    return tuple(titles.get(story) if isinstance(story, int) else None for story in stories)


class _Clock:
    """The times that the source gives, by offset in the running text."""

    def __init__(self, starts: dict[int, float], ends: dict[int, float]) -> None:
        self._starts, self._ends = starts, ends
        self._offsets = [offset for offset, _ in groupby(sorted([*starts, *ends]))]
        self._times = [starts[at] if at in starts else ends[at] for at in self._offsets]

    def times(
        self, previous_end: int, first: int, last: int, next_start: int
    ) -> tuple[float | None, float | None, bool]:
        """The start and end of ``text[first:last]``, and whether either is an estimate.

        Only white space and speakers' marks lie between a sentence and its neighbours, so a time
        given there is the sentence's own.
        """
        if not self._offsets:
            return None, None, False
        starts = [self._starts[at] for at in self._known(previous_end, first) if at in self._starts]
        ends = [self._ends[at] for at in self._known(last, next_start) if at in self._ends]
        start = starts[-1] if starts else self._estimate(first)
        # An estimated end meets the next start: a gap would be an invented pause.
        end = ends[0] if ends else self._estimate(next_start)
        return start, max(start, end), not (starts and ends)

    def _known(self, first: int, last: int) -> list[int]:
        return self._offsets[bisect_left(self._offsets, first) : bisect_right(self._offsets, last)]

    def _estimate(self, offset: int) -> float:
        after = bisect_right(self._offsets, offset)
        if after in (0, len(self._offsets)):
            return self._times[max(after - 1, 0)]
        early = self._times[after - 1]
        # A cue may stay on screen after the next one has begun.
        late = max(early, min(self._times[after : after + 2]))
        share = (offset - self._offsets[after - 1]) / (
            self._offsets[after] - self._offsets[after - 1]
        )
        return min(late, max(early, round(early + share * (late - early), 3)))


def _join(cues: Sequence[Cue]) -> tuple[str, list[int], _Clock]:
    """The running text, the offset of each cue in it, and its clock."""
    parts: list[str] = []
    offsets = []
    starts: dict[int, float] = {}
    ends: dict[int, float] = {}
    length = 0
    previous = None
    for cue in cues:
        # Lines that were on screen together share one span of time.
        shared = previous is not None and (cue.start, cue.end) == (previous.start, previous.end)
        if shared and cue.start != cue.end:
            ends.pop(length, None)
        between = _separator(previous, cue) if previous else ""
        text = valid(cue.text.strip())
        length += len(between)
        offsets.append(length)
        if cue.start is not None and not (shared and cue.start != cue.end):
            starts[length] = cue.start
        if cue.end is not None:
            ends[length + len(text)] = cue.end
        for first, last, word in _place(cue.words, text):
            if word.start is not None:
                starts[length + first] = word.start
            if word.end is not None:
                ends[length + last] = word.end
        parts += between, text
        length += len(text)
        previous = cue
    return "".join(parts), offsets, _Clock(starts, ends)


def _without_repeated_labels(text: str, marks: Iterable[Mark]) -> tuple[str, list[Mark]]:
    """Zoom names the speaker in every cue. Blank the repeats, so that a sentence can run on."""
    kept: list[Mark] = []
    parts: list[str] = []
    position = 0
    for mark in marks:
        if kept and mark.speaker and mark.speaker == kept[-1].speaker and not mark.stray:
            parts += text[position : mark.start], " " * (mark.end - mark.start)
            position = mark.end
        else:
            kept.append(mark)
    return "".join([*parts, text[position:]]), kept


def _separator(before: Cue, cue: Cue) -> str:
    pause = 0.0 if before.end is None or cue.start is None else cue.start - before.end
    if cue.speaker != before.speaker or pause >= PAUSE_SECONDS or before.text.endswith("\n\n"):
        return "\n\n"
    if cue.inline and not separator(before.text, cue.text.lstrip()):
        return ""
    return " " if cue.inline and pause < BREATH_SECONDS else "\n"


def _place(words: Sequence[Word], text: str) -> Iterable[tuple[int, int, Word]]:
    """Where each word stands in its cue's text. A token that is not there is passed over."""
    position = 0
    # Azure lists the words in lower case. A few letters change their length with their case.
    folds = bool(words) and len(text.lower()) == len(text)
    text = text.lower() if folds else text
    for word in words:
        spelling = word.text.strip().lower() if folds else word.text.strip()
        first = text.find(spelling, position, position + len(spelling) + 40)
        if spelling and first >= 0:
            position = first + len(spelling)
            punctuation = _PUNCTUATION.match(text, position)
            yield first, punctuation.end() if punctuation else position, word


def valid(text: str) -> str:
    """JSON can escape half of a surrogate pair, which nothing can write out again."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _steps_back(cues: Iterable[Cue]) -> Iterable[str]:
    latest = 0.0
    for cue in cues:
        if cue.start is not None:
            if cue.start < latest - PAUSE_SECONDS:
                yield f"time runs back from {latest:g} s to {cue.start:g} s; the order is kept"
            latest = cue.start
