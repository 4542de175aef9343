"""The job: sentences, scores, decode, describe."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from storyseam import coverage, formats, titles
from storyseam.decoding import kept
from storyseam.decoding.by_settings import decode_stories, decode_turns, given_turns
from storyseam.decoding.counts import word_counts
from storyseam.decoding.cut import Cut
from storyseam.errors import InputError, LanguageWarning, StatedLanguageWarning
from storyseam.options import Options, StreamOptions
from storyseam.result import Result, Story, Turn
from storyseam.scorer import TASKS, PreparedText, Scorer, Task
from storyseam.stream import Stream
from storyseam.text import size_limit
from storyseam.text.speaker_marks import has_all_turns
from storyseam.transcript import Sentence, Transcript
from storyseam.two_cores import Job

#: Enough for any use, and few enough that every transport gives the same digits nearly always.
_DIGITS = 4


class Segmenter:
    """Finds stories and turns. ``storyseam.load`` and ``storyseam.connect`` make one.

    It can be shared between threads, and pickled for another process.
    """

    def __init__(self, scorer: Scorer, describer: titles.Describer | None = None) -> None:
        self._scorer = scorer
        self._describer = describer or titles.Describer()

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The tasks that the chosen model does itself. ``fast`` does any other."""
        return self._scorer.tasks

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
        target_seconds: float | None = None,
        keep_stories: bool = False,
        language: str | None = None,
    ) -> Result:
        """Segment a transcript, a string, or a list of sentences (which stay as they are).

        A string is running text, or the content of a file of captions.

        The limits hold for every story; if no cut can honour them, ``InputError`` says so.
        ``sensitivity`` runs from 0 (fewest stories) to 1 (most), and ``target_seconds`` is a length
        to aim for. With ``keep_stories``, a transcript's own stories, titles and kinds stand, and
        only what is missing is filled in.

        ``language`` is a BCP 47 code. Without it, the transcript's own counts, or it is detected.
        """
        options = Options.among(locals())
        transcript = _as_transcript(transcript)
        language, doubts = coverage.choose_language(transcript, options.language)
        transcript = replace(transcript, language=language)
        sentences = transcript.sentences
        find_turns = options.turns and not has_all_turns(transcript)
        keep = options.keep_stories and transcript.has_stories

        text = PreparedText.of(transcript)
        scores = self._scorer.score(text, TASKS if find_turns else ["stories"])
        # The second thread does these while this one waits for the scores, or computes them.
        prepared = Job(partial(self._describer.prepare, text.sentences, language)).offer()
        words = Job(partial(word_counts, sentences)).offer()

        cut = decode_stories(scores["stories"], sentences, options.limits, words())
        if keep:
            cut = kept.own_cut(transcript, cut)
        own_titles = transcript.titles if keep else ()
        spoken = prepared()
        descriptions = self._describer.describe(
            text.sentences, cut.starts, cut.kinds, own_titles, language=language, prepared=spoken
        )
        described = _stories(cut, sentences, descriptions)
        turn_cut, models = None, {"stories": scores["stories"].model}
        if find_turns and coverage.guesses_turns(scores.get("speakers"), language):
            models["speakers"] = scores["speakers"].model
            turn_cut = decode_turns(scores["speakers"], transcript)
        elif options.turns:
            turn_cut = given_turns(transcript)
        lacks_turns = find_turns and "speakers" not in models
        shortfalls = coverage.shortfalls(language, scores["stories"], lacks_turns)
        for doubt in doubts:
            warnings.warn(doubt, StatedLanguageWarning, stacklevel=2)
        for shortfall in shortfalls:
            warnings.warn(shortfall, LanguageWarning, stacklevel=2)

        result = Result(
            id=transcript.id,
            models=models | self._describer.models,
            sentences=sentences,
            stories=described,
            turns=_turns(turn_cut, sentences) if turn_cut else (),
            story_probabilities=tuple(np.round(cut.probabilities, _DIGITS).tolist()),
            language=language,
            warnings=(*doubts, *shortfalls),
        )
        return kept.with_earlier_findings(result, transcript) if keep else result

    def stream(
        self,
        delay_words: int = 100,
        *,
        silence_seconds: float = 8.0,
        turns: bool = True,
        min_words: int | None = None,
        max_words: int = 5000,
        sensitivity: float = 0.5,
        language: str | None = None,
    ) -> Stream:
        """Segment one channel's captions as they arrive, with ``push`` and ``close``.

        A boundary is announced within ``delay_words`` of it, or after ``silence_seconds`` with no
        caption. ``max_words`` bounds the memory. The rest are as for ``segment``.
        """
        return Stream(self._scorer, self._describer, StreamOptions.among(locals()))

    def close(self) -> None:
        """Release any connections."""
        self._scorer.close()
        self._describer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _as_transcript(given: Transcript | str | Sequence[str]) -> Transcript:
    if isinstance(given, Transcript):
        transcript = given
    elif isinstance(given, str):
        transcript = formats.parse_string(given)
        for warning in transcript.warnings:
            warnings.warn(warning, stacklevel=3)
    elif isinstance(given, Sequence) and all(isinstance(text, str) for text in given):
        transcript = Transcript("text", tuple(map(Sentence, given)))
    else:
        raise InputError(
            f"Cannot segment this {type(given).__name__}. Give text, a list of sentences as "
            "strings, or storyseam.read(path) for a file."
        )
    if not transcript.sentences:
        raise InputError("There are no words to segment.")
    size_limit.check_words([sentence.text for sentence in transcript.sentences])
    return transcript


def _spans(
    cut: Cut, sentences: Sequence[Sentence]
) -> Iterator[tuple[int, int, float | None, float | None, float]]:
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


def _stories(
    cut: Cut, sentences: Sequence[Sentence], descriptions: Sequence[titles.Description]
) -> tuple[Story, ...]:
    kinds = cut.kinds or ["story"] * len(descriptions)
    described = zip(_spans(cut, sentences), kinds, descriptions, strict=True)
    return tuple(
        Story(*span, title, keywords, kind, summary)
        for span, kind, (title, keywords, summary) in described
    )


def _turns(cut: Cut, sentences: Sequence[Sentence]) -> tuple[Turn, ...]:
    return tuple(Turn(*span, sentences[span[0]].speaker) for span in _spans(cut, sentences))
