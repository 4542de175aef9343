"""Read transcripts. The content decides the format; ``input_format`` overrides."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from storyseam.errors import InputError
from storyseam.formats import (
    chapters,
    check,
    corpus,
    json_text,
    repeats,
    results,
    source,
    speech_rate,
    word_pieces,
)
from storyseam.formats.captions import broadcast, youtube
from storyseam.formats.chapters import chapters_names, is_chapters_name
from storyseam.formats.cues import Reading, assemble
from storyseam.formats.documents import word
from storyseam.formats.options import ReadOptions
from storyseam.formats.recognizers import choice, reader
from storyseam.formats.recognizers.choice import is_corpus_record
from storyseam.formats.registry import CHAPTERS, INPUT_FORMATS, TEXT_FORMATS, format_of
from storyseam.text import size_limit
from storyseam.text.sentences import split_text
from storyseam.transcript import Transcript

__all__ = [
    "INPUT_FORMATS",
    "ReadOptions",
    "apply_chapters",
    "chapters_names",
    "corpus",
    "is_chapters_name",
    "is_corpus_record",
    "parse",
    "parse_string",
    "read_all",
    "read_labelled",
]

_DEFAULTS = ReadOptions()
_OPENING_CHARACTERS = 4000
_MOST_WARNINGS = 20
#: Reading so much STL or SCC takes the memory of a word in other formats.
_BROADCAST_BYTES_A_WORD = 6


def read_all(path: source.Source, options: ReadOptions = _DEFAULTS) -> list[Transcript]:
    """The transcripts in a file: one, or a corpus's many. ``-`` is standard input."""
    name = source.name_of(path)
    with _naming(name):
        data = source.load(path)
    return parse(data, name, options)


def read_labelled(path: str | Path, options: ReadOptions = _DEFAULTS) -> list[Transcript]:
    """As ``read_all``, with story labels from a chapters file beside the transcript, if any."""
    transcripts = read_all(path, options)
    beside = next((name for name in chapters_names(str(path)) if Path(name).is_file()), None)
    if beside is None:
        return transcripts
    with _naming(beside):
        if len(transcripts) > 1:
            raise InputError(f"it cannot label {path}, which holds several transcripts. Move it.")
        data = source.load(beside)
    return [apply_chapters(transcripts[0], data, beside, options.encoding)]


def parse(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> list[Transcript]:
    """The transcripts in a file's bytes. ``name`` is its path, for messages and the id."""
    with _naming(name):
        data = source.unpack(data)
        chosen = options.input_format
        if chosen == "stl" or (chosen is None and broadcast.is_stl(data)):
            size_limit.check_bulk(len(data) // _BROADCAST_BYTES_A_WORD)
            return [_finished(name, "", broadcast.read_stl(data), "stl", options)]
        if chosen == "docx" or word.is_zip(data):
            options = replace(options, input_format=None if chosen == "docx" else chosen)
            return _parse_text(word.text_of(data), name, options)
        return _parse_text(source.decode(data, options.encoding), name, options)


def parse_string(text: str) -> Transcript:
    """Text given in Python. Its opening decides whether it is prose, so that prose pays little."""
    try:
        opening = source.with_line_feeds(text[:_OPENING_CHARACTERS]).removeprefix("\ufeff")
        if format_of(source.as_typed(opening)) == "text":
            return Transcript("text", split_text(text), warnings=tuple(check.of_prose(text)))
        with _naming("text"):
            whole = source.with_line_feeds(text).removeprefix("\ufeff")
            first, *others = _parse_text(whole, "text", _DEFAULTS)
    except InputError as error:
        raise InputError(
            f"{error} In Python, storyseam.read takes these options, and a list of sentences is "
            "segmented as it is."
        ) from None
    if others:
        raise InputError(f"The text holds {len(others) + 1} transcripts. Use storyseam.read_all.")
    return first


def apply_chapters(
    transcript: Transcript, data: bytes, name: str, encoding: str | None = None
) -> Transcript:
    """Label a transcript's stories from the bytes of the chapters file called ``name``."""
    with _naming(name):
        return chapters.label(transcript, source.as_typed(source.decode(data, encoding)))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: it is nested far deeper than any transcript.") from None


def _parse_text(text: str, name: str, options: ReadOptions) -> list[Transcript]:
    typed = source.as_typed(text)
    input_format = options.input_format or format_of(typed, name)
    if input_format == "text":
        warnings = () if options.input_format else tuple(check.of_prose(text))
        return [_with_words(Transcript(_stem(name), split_text(text), (), warnings), "text")]
    if input_format in TEXT_FORMATS and not (input_format == "youtube" and json_text.is_json(text)):
        size_limit.check_markup(typed)
        if input_format == "scc":
            size_limit.check_bulk(len(typed) // _BROADCAST_BYTES_A_WORD)
        _, read, has_frames = TEXT_FORMATS[input_format]
        reading = read(typed, options.frame_rate) if has_frames else read(typed)
        return [_finished(name, typed, reading, input_format, options)]
    return _parse_json(text, name, options)


def _parse_json(text: str, name: str, options: ReadOptions) -> list[Transcript]:
    size_limit.check_json(text)
    chosen = options.input_format
    items = [
        (line, item)
        for line, document in json_text.documents(text)
        for item in (document if isinstance(document, list) else [document])
    ]
    values = [value for _, value in items]
    if chosen == "corpus" or (chosen is None and any(map(is_corpus_record, values))):
        return [_record(f"line {line}", item) for line, item in items or [(1, [])]]
    if chosen == "youtube" or (chosen is None and any(map(youtube.is_json3, values[:1]))):
        return [_finished(name, text, youtube.read_json3(values), "youtube", options)]
    if found := choice.choose(values, chosen):
        reading, layout = reader.read(found, options.frame_rate), found.layout.name
        del items, values, found  # They take more memory than all that follows.
        return [_finished(name, text, reading, layout, options)]
    if chosen:
        raise InputError(
            f"it is not laid out as {chosen}. Leave out --input-format, or correct it."
        )
    if any(isinstance(value, dict) and "chapters" in value for value in values[:1]):
        raise InputError(f"unknown format. This is {CHAPTERS}.")
    raise InputError(
        'unknown format. This JSON has no list of segments with "text" and "start", and is no '
        'known recognizer\'s, nor a corpus with "id" and "sentences".'
    )


def _record(where: str, record: Any) -> Transcript:
    with _naming(where):
        return (results if results.is_result(record) else corpus).from_record(record)


def _finished(
    name: str, text: str, reading: Reading, input_format: str, options: ReadOptions
) -> Transcript:
    """The steps that follow every reader of cues."""
    reading.cues = word_pieces.joined(reading.cues, reading.cuts_words)
    reading.cues = repeats.without_regrown_words(reading.cues)
    size_limit.check_words([cue.text for cue in reading.cues])
    size_limit.check_bulk(sum(2 + len(cue.words) for cue in reading.cues))
    speech_rate.settle(reading, options.time_unit)
    transcript = _with_words(assemble(_stem(name), reading), input_format)
    doubts = check.of_reading(
        text if reading.source is None else reading.source,
        [cue.text for cue in reading.cues],
        " ".join(sentence.text for sentence in transcript.sentences),
        input_format,
    )
    warnings = list(transcript.warnings)
    if (more := len(warnings) - _MOST_WARNINGS) > 1:
        warnings[_MOST_WARNINGS:] = [f"and {more:,} more warnings"]
    return replace(transcript, warnings=(*warnings, *doubts))


def _stem(name: str) -> str:
    return Path(name.removesuffix(".gz")).stem


def _with_words(transcript: Transcript, input_format: str) -> Transcript:
    if not transcript.sentences:
        cause = f" ({transcript.warnings[0]})" if transcript.warnings else ""
        raise InputError(
            f"read as {input_format}, it holds no words{cause}. "
            "If that is not its format, pass --input-format."
        )
    return transcript
