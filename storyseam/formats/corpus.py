"""The corpus format: JSON Lines, one transcript a line. Sentences stay exactly as given."""

import re
import reprlib
import sys
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from storyseam.errors import InputError
from storyseam.transcript import KINDS, Sentence, Transcript

CORPUS_FORMAT_VERSION = 1


def _is_seconds(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= sys.float_info.max


def is_text(value: Any) -> bool:
    # JSON can escape half of a surrogate pair, which nothing can write out again.
    return type(value) is str and (value.isascii() or not re.search("[\ud800-\udfff]", value))


def _is_label(value: Any) -> bool:
    return type(value) is int or is_text(value)


def _is_flag(value: Any) -> bool:
    return type(value) is bool


def _is_offsets(value: Any) -> bool:
    return type(value) is list and [type(offset) for offset in value] == [int, int]


_OPTIONAL_FIELDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "start": (_is_seconds, "a number of seconds, zero or more"),
    "end": (_is_seconds, "a number of seconds, zero or more"),
    "speaker": (_is_label, "a string or an integer"),
    "story": (_is_label, "a string or an integer"),
    "time_estimated": (_is_flag, "true or false"),
    "offsets": (_is_offsets, "a list of two integers"),
    "turn_mark": (_is_flag, "true or false"),
    "story_mark": (_is_flag, "true or false"),
}
_DEFAULTS = {field.name: field.default for field in fields(Sentence)}


def from_record(record: Any) -> Transcript:
    """Check one record, from JSON or Parquet. A null counts as absent; unknown keys are ignored."""
    if not isinstance(record, dict):
        raise wrong("a transcript", 'an object with "id" and "sentences"', record)
    version = record.get("format_version")
    if version is not None and (type(version) is not int or version < 1):
        raise wrong("format_version", "a positive integer", version)
    if version is not None and version > CORPUS_FORMAT_VERSION:
        raise InputError(
            f"format_version is {version}, and this storyseam reads up to "
            f"{CORPUS_FORMAT_VERSION}. Upgrade storyseam."
        )
    name, sentences, titles = record.get("id"), record.get("sentences"), record.get("titles") or []
    if not _is_label(name) or name == "":
        raise wrong("id", "a string or an integer that names the transcript", name)
    if not isinstance(sentences, list) or not sentences:
        raise wrong("sentences", "a list of at least one sentence", sentences)
    if not isinstance(titles, list) or not all(each is None or is_text(each) for each in titles):
        raise wrong("titles", "a list of strings and nulls", titles)
    kinds, language = record.get("kinds") or [], record.get("language")
    if not isinstance(kinds, list) or not all(kind in KINDS for kind in kinds):
        raise wrong("kinds", f"a list of {', '.join(KINDS)}", kinds)
    if language is not None and not is_text(language):
        raise wrong("language", "a BCP 47 code, such as en or pt-BR", language)
    all_turns_marked = record.get("all_turns_marked") or False
    if not _is_flag(all_turns_marked):
        raise wrong("all_turns_marked", "true or false", all_turns_marked)
    checked = tuple(_sentence(index, given) for index, given in enumerate(sentences))
    return Transcript(
        str(name),
        checked,
        tuple(titles),
        kinds=tuple(kinds),
        language=language,
        all_turns_marked=all_turns_marked,
    )


def to_record(transcript: Transcript) -> dict[str, Any]:
    """The record that ``from_record`` reads back. Fields at their defaults are left out."""
    record: dict[str, Any] = {"format_version": CORPUS_FORMAT_VERSION, "id": transcript.id}
    if transcript.titles:
        record["titles"] = list(transcript.titles)
    if transcript.kinds:
        record["kinds"] = list(transcript.kinds)
    if transcript.language:
        record["language"] = transcript.language
    if transcript.all_turns_marked:
        record["all_turns_marked"] = True
    return record | {"sentences": [_fields(sentence) for sentence in transcript.sentences]}


def _sentence(index: int, given: Any) -> Sentence:
    if not isinstance(given, dict):
        raise wrong(f"sentences[{index}]", 'an object with "text"', given)
    if not is_text(given.get("text")):
        raise wrong(f"sentences[{index}].text", "a string of valid Unicode", given.get("text"))
    values = {}
    for key, value in given.items():
        if value is not None and key in _OPTIONAL_FIELDS:
            is_valid, expected = _OPTIONAL_FIELDS[key]
            if not is_valid(value):
                raise wrong(f"sentences[{index}].{key}", expected, value)
            values[key] = value
    if "speaker" in values:
        values["speaker"] = str(values["speaker"])
    if "offsets" in values:
        values["offsets"] = tuple(values["offsets"])
    return Sentence(given["text"], **values)


def _fields(sentence: Sentence) -> dict[str, Any]:
    values = {key: getattr(sentence, key) for key in _DEFAULTS}
    if sentence.offsets is not None:
        values["offsets"] = list(sentence.offsets)
    return {key: value for key, value in values.items() if value is not _DEFAULTS[key]}


def wrong(what: str, expected: str, value: Any) -> InputError:
    found = "missing" if value is None else reprlib.repr(value)
    return InputError(f"{what} must be {expected}, but is {found}.")
