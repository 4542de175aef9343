"""What ``segment`` returns. Stories cover every sentence once, in order, and so do turns."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from storyseam.transcript import Kind, Sentence
from storyseam.words import join_sentences

RESULT_FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Span:
    """A run of sentences, both ends included. Times are seconds, or None if the input has none."""

    first_sentence: int
    last_sentence: int
    start: float | None
    end: float | None
    #: The probability that a boundary lies at the start (within 50 words, for a story).
    confidence: float


@dataclass(frozen=True, slots=True)
class Story(Span):
    title: str
    keywords: tuple[str, ...]
    kind: Kind = "story"
    #: Its most telling sentences.
    summary: str = ""


@dataclass(frozen=True, slots=True)
class Turn(Span):
    """One stretch of one voice. Two turns are one person only if the input names both alike."""

    speaker: str | None


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    #: For each task that a model did, its ``name/version``.
    models: Mapping[str, str]
    sentences: tuple[Sentence, ...]
    stories: tuple[Story, ...]
    #: Empty when turns were not asked for.
    turns: tuple[Turn, ...]
    #: For each sentence, the probability that a story begins at it.
    story_probabilities: tuple[float, ...]
    #: A BCP 47 code, if the language is known.
    language: str | None = None
    #: What the models could not do in that language. Each was also raised as a Python warning.
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def text(self, span: Span) -> str:
        """The words of a story or turn."""
        sentences = self.sentences[span.first_sentence : span.last_sentence + 1]
        return join_sentences(sentence.text for sentence in sentences)

    def to_dict(self) -> dict[str, Any]:
        """The result as ``--format json`` prints it."""
        sentences = zip(self.sentences, self.story_probabilities, strict=True)
        return {
            "format_version": RESULT_FORMAT_VERSION,
            "id": self.id,
            "language": self.language,
            "models": dict(self.models),
            "sentences": [_sentence_fields(*pair) for pair in sentences],
            "stories": [
                asdict(story) | {"keywords": list(story.keywords)} for story in self.stories
            ],
            "turns": [asdict(turn) for turn in self.turns],
        }


def _sentence_fields(sentence: Sentence, story_probability: float) -> dict[str, Any]:
    fields: dict[str, Any] = {"text": sentence.text, "start": sentence.start, "end": sentence.end}
    if sentence.time_estimated:
        fields["time_estimated"] = True
    if sentence.offsets is not None:
        fields["offsets"] = list(sentence.offsets)
    return fields | {"story_probability": story_probability}
