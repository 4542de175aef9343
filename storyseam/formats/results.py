"""A result, as ``--format json`` wrote it or as a person then edited it, read as a transcript.

Its stories become labels, and so do turns that its input gave. Turns that a model guessed do not:
they come back only with ``keep_stories``, from ``Transcript.result``.
"""

import reprlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from storyseam.errors import InputError
from storyseam.formats import corpus
from storyseam.result import RESULT_FORMAT_VERSION, Result, Story, Turn
from storyseam.transcript import KINDS, Sentence, Transcript

Fields = dict[str, Any]


def _is_probability(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(map(corpus.is_text, value))


#: The fields that may be left out or null: how to check each, what it must be, and its default.
_OPTIONAL: dict[str, tuple[Callable[[Any], bool], str, Any]] = {
    "confidence": (_is_probability, "a number from 0 to 1", 1.0),
    "story_probability": (_is_probability, "a number from 0 to 1", 0.0),
    "title": (corpus.is_text, "a string", ""),
    "summary": (corpus.is_text, "a string", ""),
    "keywords": (_is_texts, "a list of strings", ()),
    "kind": (lambda value: value in KINDS, f"one of {', '.join(KINDS)}", "story"),
    "speaker": (corpus.is_text, "a string", None),
}


def is_result(record: Any) -> bool:
    return isinstance(record, dict) and {"models", "sentences", "stories"} <= record.keys()


def from_record(record: Fields) -> Transcript:
    version = record.get("format_version")
    if type(version) is int and version > RESULT_FORMAT_VERSION:
        raise InputError(
            f"format_version is {version}, and this storyseam reads results up to "
            f"{RESULT_FORMAT_VERSION}. Upgrade storyseam."
        )
    plain = corpus.from_record({key: record.get(key) for key in ("id", "language", "sentences")})
    result = _result(record, plain)
    turns_were_given = bool(result.turns) and "speakers" not in result.models
    sentences = _labelled(result, turns_were_given)
    return replace(
        plain,
        sentences=sentences,
        titles=tuple(story.title or None for story in result.stories),
        kinds=tuple(story.kind for story in result.stories),
        all_turns_marked=turns_were_given,
        warnings=tuple(_disagreements(record, result)),
        result=replace(result, sentences=sentences),
    )


def _result(record: Fields, plain: Transcript) -> Result:
    models = record["models"]
    if not isinstance(models, dict) or not _is_texts([*models, *models.values()]):
        raise corpus.wrong("models", "an object of names", models)
    stories = tuple(
        Story(
            *span,
            title=_field(given, "title", where),
            keywords=tuple(_field(given, "keywords", where)),
            kind=_field(given, "kind", where),
            summary=_field(given, "summary", where),
        )
        for span, given, where in _spans(record, "stories", plain.sentences)
    )
    turns = tuple(
        Turn(*span, speaker=_field(given, "speaker", where))
        for span, given, where in _spans(record, "turns", plain.sentences)
    )
    if not stories:
        raise corpus.wrong("stories", "a list of at least one story", record["stories"])
    probabilities = tuple(
        _field(given, "story_probability", f"sentences[{index}]")
        for index, given in enumerate(record["sentences"])
    )
    return Result(plain.id, models, plain.sentences, stories, turns, probabilities, plain.language)


def _spans(
    record: Fields, name: str, sentences: Sequence[Sentence]
) -> Iterator[tuple[tuple[int, int, float | None, float | None, float], Fields, str]]:
    """Each span runs from its ``first_sentence`` to the next one's, whatever else it says."""
    listed = record.get(name) or []
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise corpus.wrong(name, "a list of objects", listed)
    firsts = [each.get("first_sentence") for each in listed]
    allowed = range(1)
    for number, first in enumerate(firsts):
        if type(first) is not int or first not in allowed:
            expected = f"above {allowed.start - 1} and below {len(sentences)}" if number else "0"
            raise corpus.wrong(f"{name}[{number}].first_sentence", expected, first)
        allowed = range(first + 1, len(sentences))
    for number, (first, end) in enumerate(pairwise([*firsts, len(sentences)])):
        where = f"{name}[{number}]"
        confidence = _field(listed[number], "confidence", where)
        span = first, end - 1, sentences[first].start, sentences[end - 1].end, confidence
        yield span, listed[number], where


def _field(given: Fields, name: str, where: str) -> Any:
    is_valid, expected, default = _OPTIONAL[name]
    if (value := given.get(name)) is None:
        return default
    if not is_valid(value):
        raise corpus.wrong(f"{where}.{name}", expected, value)
    return value


def _labelled(result: Result, turns_were_given: bool) -> tuple[Sentence, ...]:
    labels: list[Fields] = [
        {"story": number}
        for number, story in enumerate(result.stories)
        for _ in range(story.first_sentence, story.last_sentence + 1)
    ]
    before = None
    for turn in result.turns:
        first = turn.first_sentence
        last = turn.last_sentence if turns_were_given else first
        if turn.speaker is not None:
            for label in labels[first : last + 1]:
                label["speaker"] = turn.speaker
        if turns_were_given and first and turn.speaker in (None, before):
            labels[first]["turn_mark"] = True
        before = turn.speaker
    return tuple(replace(s, **label) for s, label in zip(result.sentences, labels, strict=True))


def _disagreements(record: Fields, result: Result) -> Iterator[str]:
    """An edit of one of these alone would otherwise be dropped without a word."""
    for number, (given, story) in enumerate(zip(record["stories"], result.stories, strict=True)):
        for name in ("start", "last_sentence"):
            if given.get(name) not in (None, getattr(story, name)):
                yield (
                    f"stories[{number}].{name} is {reprlib.repr(given[name])}, but is read as "
                    f"{getattr(story, name)}: only first_sentence places a story"
                )
