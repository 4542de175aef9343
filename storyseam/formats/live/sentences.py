"""From cues to sentences, one cue at a time. Only the last sentence may still change."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

from storyseam.formats.cues import PAUSE_SECONDS, Cue
from storyseam.formats.live.labels import LabelFinder
from storyseam.text.languages import ENGLISH
from storyseam.text.sentences import MAX_SENTENCE_WORDS, split_at_marks
from storyseam.text.speaker_marks import Mark, Spellings, find_chevrons
from storyseam.transcript import Sentence
from storyseam.words import count_words, separator, unwrapped

#: A feed that gains or loses its punctuation is noticed within this many words.
_MOST_CREDIT = 5 * MAX_SENTENCE_WORDS
_FULL_STOP = re.compile(r"[.?!](?!\w)|[。？！।؟۔։]")  # noqa: RUF001


@dataclass(frozen=True, slots=True)
class Splitter:
    """``>>`` is no word. A label such as ``MAN:`` stays one, so that a caller can count along."""

    last: Sentence | None = None
    speaker: str | None = None
    #: Of a mark that no word has followed yet.
    chevrons: int = 0
    #: Each full stop pays for a sentence of the greatest length. Text in debt has no punctuation.
    credit: int = MAX_SENTENCE_WORDS // 2
    labels: LabelFinder = field(default_factory=LabelFinder)

    def add(self, cue: Cue, language: str | None) -> tuple[Self, list[Sentence]]:
        """The splitter after ``cue``, and the sentences that take the place of ``last``.

        ``turn_mark`` is set on every known change of speaker, by name too.
        """
        credit = self.credit + MAX_SENTENCE_WORDS * len(_FULL_STOP.findall(cue.text))
        credit = max(-_MOST_CREDIT, min(credit - count_words(cue.text), _MOST_CREDIT))
        names = [Mark(0, 0, cue.speaker)] if cue.speaker else self.labels.find(cue.text)
        names = [
            name._replace(speaker=self.speaker) if _is_same(name.speaker, self.speaker) else name
            for name in names
        ]
        speaker, marks = self._changes(cue.text, names)

        held = self.last.text if self.last else ""
        text = held + self._separator(cue) + cue.text
        opening = len(text) - len(cue.text)
        marks = [
            mark._replace(start=mark.start + opening, end=mark.end + opening) for mark in marks
        ]
        pieces = split_at_marks(text, marks, punctuated=credit > 0, language=language or ENGLISH)
        spans = [piece.offsets for piece in pieces if piece.offsets]

        def start_of(offset: int, previous_end: int) -> float | None:
            if offset < opening and self.last:
                return time_at(offset / len(held), self.last)
            is_first = previous_end <= opening
            return time_at(0 if is_first else (offset - opening) / len(cue.text), cue)

        starts = [start_of(span[0], before[1]) for before, span in pairwise([(0, 0), *spans])]
        sentences = []
        for piece, (first, end), start, stop in zip(
            pieces, spans, starts, [*starts[1:], cue.end], strict=False
        ):
            if self.last and end == len(held):
                stop = self.last.end
            if self.last and first < opening:
                piece = self.last if first == 0 else replace(piece, speaker=self.last.speaker)
            else:
                named = [name.speaker for name in names if name.start + opening <= first]
                piece = replace(piece, speaker=named[-1] if named else None)
            words = unwrapped(text[first:end])
            sentences.append(replace(piece, text=words, start=start, end=stop, offsets=None))

        spoken = spans[-1][1] if spans else 0
        after = replace(
            self,
            last=sentences[-1] if sentences else None,
            speaker=speaker,
            chevrons=max((mark.chevrons for mark in marks if mark.start >= spoken), default=0),
            credit=credit,
            labels=self.labels.after(cue.text),
        )
        return after, sentences

    def _changes(self, text: str, names: list[Mark]) -> tuple[str | None, list[Mark]]:
        """Who speaks at the end of ``text``, and a mark for each change of speaker in it."""
        speaker = self.speaker
        marks = [Mark(0, 0, chevrons=self.chevrons)] if self.chevrons else []
        is_named_throughout = bool(names) and names[0].start == 0
        for mark in sorted(names + find_chevrons(text), key=lambda mark: mark[:2]):
            if mark.chevrons:
                marks.append(mark)
                speaker = speaker if is_named_throughout else None
            elif mark.speaker != speaker:
                marks.append(Mark(mark.start, mark.start, chevrons=2))
                speaker = mark.speaker
        return speaker, marks

    def _separator(self, cue: Cue) -> str:
        if self.last is None:
            return ""
        end, start = self.last.end, cue.start
        if end is not None and start is not None and start - end >= PAUSE_SECONDS:
            return "\n\n"
        return "\n" if separator(self.last.text, cue.text) else ""


def _is_same(name: str | None, other: str | None) -> bool:
    if not name or not other or name == other:
        return name == other
    spellings = Spellings()
    return spellings.resolve(name) == spellings.resolve(other)


def time_at(share: float, span: Cue | Sentence) -> float | None:
    if not share or span.start is None or span.end is None or span.end < span.start:
        return span.start
    return round(span.start + share * (span.end - span.start), 3)
