"""A segmenter whose every decision is known in advance, so that scores can be worked out."""

from contextlib import AbstractContextManager
from itertools import pairwise

from storyseam.result import Result, Story, Turn
from storyseam.transcript import Sentence, Transcript


def transcript(*rows):
    """From rows of text, story and speaker."""
    return Transcript("show", tuple(Sentence(t, story=n, speaker=who) for t, n, who in rows))


def result(source, story_starts=(), turn_starts=(), confidence=0.75):
    def spans(kind, starts, *fields):
        edges = pairwise([0, *starts, len(source.sentences)])
        return tuple(kind(a, b - 1, None, None, confidence, *fields) for a, b in edges)

    return Result(
        source.id,
        {"stories": "rules/1", "speakers": "rules/2"},
        source.sentences,
        spans(Story, story_starts, "Title", ()),
        spans(Turn, turn_starts, None),
        (0.0,) * len(source.sentences),
    )


class CueWords(AbstractContextManager):
    """Begins a story at "next" and a turn at "well", and keeps what it was asked."""

    def __init__(self):
        self.calls = []

    def __exit__(self, *error):
        return None

    def segment(self, source, **options):
        self.calls.append((source, options))
        texts = list(enumerate(s.text.lower().lstrip("- ") for s in source.sentences))[1:]
        starts = ([i for i, text in texts if text.startswith(cue)] for cue in ("next", "well"))
        return result(source, *starts)
