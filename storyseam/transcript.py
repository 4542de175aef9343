"""A transcript: sentences in order, with whatever times, speakers and labels its source has."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Literal, get_args

from storyseam.words import count_words

if TYPE_CHECKING:
    from storyseam.result import Result

#: What a segment is: a greeting and headlines open, and adverts and teasers are breaks.
Kind = Literal["story", "opening", "break", "closing"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True, slots=True)
class Sentence:
    """One sentence, or a few words of text that has no punctuation. Times are seconds."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    #: A label for training and scoring. ``segment`` reads it only with ``keep_stories``.
    story: int | str | None = None
    #: The start or end was interpolated inside a cue.
    time_estimated: bool = False
    #: For plain text, ``source[offsets[0]:offsets[1]]`` is this sentence.
    offsets: tuple[int, int] | None = None
    #: The source marks a new speaker here without naming one (``>>`` or ``>>>``).
    turn_mark: bool = False
    #: The source marks a new story here (``>>>``). Captioners are often wrong: it is evidence.
    story_mark: bool = False

    @property
    def word_count(self) -> int:
        return count_words(self.text)


def many_sentences(texts: list[str], **columns: Iterable[object]) -> tuple[Sentence, ...]:
    """From other fields' values by name, in a third of the time that a frozen class takes."""
    sentences = tuple(map(object.__new__, repeat(Sentence, len(texts))))
    columns["text"] = texts
    for each in fields(Sentence):
        values = columns.get(each.name, repeat(each.default))
        deque(map(getattr(Sentence, each.name).__set__, sentences, values), maxlen=0)
    return sentences


@dataclass(frozen=True, slots=True)
class Transcript:
    id: str
    sentences: tuple[Sentence, ...]
    #: One for each labelled story, in order; None marks an opening, adverts or credits.
    titles: tuple[str | None, ...] = ()
    #: What the reader could not use, such as a broken cue.
    warnings: tuple[str, ...] = ()
    #: One for each labelled story, in order, where the source says.
    kinds: tuple[Kind, ...] = ()
    #: A BCP 47 code, where the source states one.
    language: str | None = None
    #: A person has checked the turns, so no model adds to them, however few they are.
    all_turns_marked: bool = False
    #: The stored result that this was read from. ``keep_stories`` keeps what it found.
    result: "Result | None" = field(default=None, repr=False, compare=False)

    @property
    def has_stories(self) -> bool:
        return any(sentence.story is not None for sentence in self.sentences)

    def story_starts(self) -> list[int]:
        """The sentences, after the first, whose ``story`` differs from the one before."""
        pairs = enumerate(pairwise(self.sentences), start=1)
        return [index for index, (before, after) in pairs if after.story != before.story]

    def turn_starts(self) -> list[int]:
        """The sentences, after the first, where the source marks or names another speaker.

        A sentence with no speaker continues the turn before it.
        """
        starts = []
        current = None
        for index, sentence in enumerate(self.sentences):
            renamed = sentence.speaker is not None and sentence.speaker != current
            if index and (sentence.turn_mark or renamed):
                starts.append(index)
            if renamed or sentence.turn_mark:
                current = sentence.speaker
        return starts

    def unlabelled(self) -> "Transcript":
        """The words and times alone, as a model sees them when it is scored."""
        hidden = (
            sentence
            if sentence.story is None and sentence.speaker is None and not sentence.turn_mark
            else replace(sentence, story=None, speaker=None, turn_mark=False)
            for sentence in self.sentences
        )
        return replace(
            self, sentences=tuple(hidden), titles=(), kinds=(), all_turns_marked=False, result=None
        )


def labelled_kinds(transcript: Transcript) -> tuple[Kind, ...]:
    """One for each labelled story, or none if the source does not say.

    Without ``kinds``, a null title beside real ones marks what is not a story, and its place in the
    programme says which.
    """
    titles = transcript.titles
    if transcript.kinds or not any(titles):
        return transcript.kinds
    at_the_ends: dict[int, Kind] = {0: "opening", len(titles) - 1: "closing"}
    return tuple(
        "story" if title is not None else at_the_ends.get(number, "break")
        for number, title in enumerate(titles)
    )
