"""A scorer for each task, plus the decoders."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from storyseam import titles
from storyseam.decoding.by_settings import decode_stories, decode_turns
from storyseam.decoding.cut import Cut
from storyseam.decoding.limits import Limits
from storyseam.errors import InputError
from storyseam.result import Result, Story, Turn
from storyseam.scorer import Scorer, Scores, Task, scorer_arguments
from storyseam.text.sentences import split_text
from storyseam.transcript import Sentence, Transcript

#: Enough for any use, and few enough that every transport gives the same digits nearly always.
_DIGITS = 4


class Segmenter:
    """Finds stories and turns. ``storyseam.load`` and ``storyseam.connect`` make one."""

    def __init__(
        self, find_scorers: Callable[[], Mapping[Task, Scorer]], fallback: Callable[[Task], Scorer]
    ) -> None:
        self._find_scorers, self._fallback = find_scorers, fallback

    @cached_property
    def _scorers(self) -> Mapping[Task, Scorer]:
        return self._find_scorers()

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The tasks that the chosen model does itself. ``fast`` does any other."""
        return tuple(self._scorers)

    def segment(
        self,
        transcript: Transcript | str | Sequence[str],
        *,
        turns: bool = True,
        min_words: int | None = None,
        max_words: int | None = None,
        min_seconds: float | None = None,
        stories: int | None = None,
        sensitivity: float = 0.5,
    ) -> Result:
        """Segment a transcript, running text, or a list of sentences (which stay as they are).

        The limits hold for every story; if no cut can honour them, ``InputError`` says so.
        ``sensitivity`` runs from 0 (fewest stories) to 1 (most).
        """
        limits = Limits(min_words, max_words, min_seconds, stories, sensitivity)
        transcript = _as_transcript(transcript)
        sentences = transcript.sentences
        turn_cut = _given_turns(transcript) if turns else None

        # The networks work while the titles are made. The speakers' takes longest, so it is first.
        shared: dict[Any, Any] = {}
        turn_scores = None
        if turns and turn_cut is None:
            turn_scores = self._begin("speakers", transcript.unlabelled(), shared)
        story_scores = self._begin("stories", transcript, shared)
        tokens = titles.Tokens([sentence.text for sentence in sentences])

        scores = story_scores()
        models = {"stories": scores.model}
        cut = decode_stories(scores, sentences, limits)
        titled = _stories(cut, sentences, tokens)
        if turn_scores:
            scores = turn_scores()
            models["speakers"] = scores.model
            turn_cut = decode_turns(scores, sentences)

        return Result(
            transcript.id,
            models,
            sentences,
            titled,
            _turns(turn_cut, sentences) if turn_cut else (),
            tuple(np.round(cut.probabilities, _DIGITS).tolist()),
        )

    def close(self) -> None:
        """Release any connections."""
        for scorer in self.__dict__.pop("_scorers", {}).values():
            scorer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _begin(self, task: Task, transcript: Transcript, shared: dict) -> Callable[[], Scores]:
        scorer = self._scorers.get(task) or self._fallback(task)
        return scorer.begin(*scorer_arguments(transcript), shared)


def _as_transcript(given: Transcript | str | Sequence[str]) -> Transcript:
    if isinstance(given, Transcript):
        transcript = given
    elif isinstance(given, str):
        transcript = Transcript("text", split_text(given))
    elif isinstance(given, Sequence) and all(isinstance(text, str) for text in given):
        transcript = Transcript("text", tuple(map(Sentence, given)))
    else:
        raise InputError(
            f"Cannot segment this {type(given).__name__}. Give text, a list of sentences as "
            "strings, or storyseam.read(path) for a file."
        )
    if not transcript.sentences:
        raise InputError("There are no words to segment.")
    return transcript


def _given_turns(transcript: Transcript) -> Cut | None:
    """The input's own turns, if it names its speakers or marks them with ``>>``."""
    sentences = transcript.sentences
    if not any(s.speaker is not None or (s.turn_mark and not s.story_mark) for s in sentences):
        return None
    starts = transcript.turn_starts()
    return Cut(starts, [1.0] * len(starts), np.isin(range(len(sentences)), [0, *starts]) * 1.0)


def _spans(cut: Cut, sentences: Sequence[Sentence]) -> Iterator[tuple[Any, ...]]:
    """The fields of each ``Span``."""
    ranges = pairwise([0, *cut.starts, len(sentences)])
    for (first, end), confidence in zip(ranges, [1.0, *cut.confidences], strict=True):
        yield (
            first,
            end - 1,
            sentences[first].start,
            sentences[end - 1].end,
            round(confidence, _DIGITS),
        )


def _stories(cut: Cut, sentences: Sequence[Sentence], tokens: titles.Tokens) -> tuple[Story, ...]:
    described = zip(_spans(cut, sentences), titles.describe(tokens, cut.starts), strict=True)
    return tuple(Story(*span + description) for span, description in described)


def _turns(cut: Cut, sentences: Sequence[Sentence]) -> tuple[Turn, ...]:
    return tuple(Turn(*(*span, sentences[span[0]].speaker)) for span in _spans(cut, sentences))
