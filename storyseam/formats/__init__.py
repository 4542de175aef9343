"""Read transcripts. The content decides the format; ``input_format`` overrides."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from storyseam.errors import InputError
from storyseam.formats import (
    chapters,
    cnn,
    corpus,
    json_text,
    newsscape,
    recognizers,
    source,
    subtitles,
    table,
    tdt2,
    timed_text,
    ttml,
)
from storyseam.formats.chapters import chapters_names, is_chapters_name
from storyseam.formats.cues import Reading, assemble
from storyseam.text.sentences import split_text
from storyseam.transcript import Transcript

__all__ = [
    "INPUT_FORMATS",
    "apply_chapters",
    "chapters_names",
    "corpus",
    "is_chapters_name",
    "parse",
    "read_all",
    "read_labelled",
]

#: How to recognise each format, and how to read it. The surest signs come first.
_TEXT_FORMATS: dict[str, tuple[Callable[[str], bool], Callable[[str], Reading]]] = {
    "vtt": (subtitles.is_vtt, subtitles.read),
    "newsscape": (newsscape.is_newsscape, newsscape.read),
    "tdt2": (tdt2.is_tdt2, tdt2.read),
    "cnn": (cnn.is_cnn, cnn.read),
    "ttml": (ttml.is_ttml, ttml.read),
    "srt": (subtitles.is_srt, subtitles.read),
    "csv": (table.is_table, table.read),
    "otter": (timed_text.is_otter, timed_text.read_otter),
    "timed-lines": (timed_text.is_timed_lines, timed_text.read_timed_lines),
}
_JSON_FORMATS: dict[str, Callable[[Any], Reading]] = {
    "whisper": recognizers.read_whisper,
    "whisper-cpp": recognizers.read_whisper_cpp,
    "aws": recognizers.read_aws,
    "podcast": recognizers.read_podcast,
}
INPUT_FORMATS = ("text", "corpus", *_TEXT_FORMATS, *_JSON_FORMATS)

_CHAPTERS = "a chapters file, which holds no speech. Pass the transcript"
#: Files that would pass for plain text, and give nonsense.
_FOREIGN = {
    r"%PDF|\{\\rtf": "a PDF or RTF document. Save it as plain text",
    r"(?i:<\?xml|<!doctype|<html)": "HTML or XML, but not TTML or a CNN page. Save it as text",
    r"\[Script Info\]|Scenarist_SCC": "ASS or SCC subtitles. Convert it: ffmpeg -i FILE out.srt",
    r"SPEAKER \S+ \d+ [\d.]+ [\d.]+ <NA>": "RTTM, which holds no words. Pass the transcript",
    r";FFMETADATA": _CHAPTERS,
}


def read_all(path: str | Path, input_format: str | None = None) -> list[Transcript]:
    """The transcripts in a file: one, or a corpus's many. ``-`` is standard input."""
    name = "stdin" if path == "-" else str(path)
    with _naming(name):
        data = source.load(str(path))
    return parse(data, name, input_format)


def read_labelled(path: str | Path, input_format: str | None = None) -> list[Transcript]:
    """As ``read_all``, with story labels from a chapters file beside the transcript, if any."""
    transcripts = read_all(path, input_format)
    beside = next((name for name in chapters_names(str(path)) if Path(name).is_file()), None)
    if beside is None:
        return transcripts
    with _naming(beside):
        if len(transcripts) > 1:
            raise InputError(f"it cannot label {path}, which holds several transcripts. Move it.")
        data = source.load(beside)
    return [apply_chapters(transcripts[0], data, beside)]


def parse(data: bytes, name: str, input_format: str | None = None) -> list[Transcript]:
    """The transcripts in a file's bytes. ``name`` is its path, for messages and the id."""
    with _naming(name):
        if input_format not in (None, *INPUT_FORMATS):
            raise InputError(
                f"{input_format!r} is no input format. Choose from {', '.join(INPUT_FORMATS)}."
            )
        text = source.decode(data)
        stem = Path(name.removesuffix(".gz")).stem
        input_format = input_format or _format_of(source.as_typed(text), name)
        if input_format in _TEXT_FORMATS:
            _, read = _TEXT_FORMATS[input_format]
            return [_assemble(stem, read(source.as_typed(text)), input_format)]
        if input_format == "text":
            return [_with_words(Transcript(stem, split_text(text)), input_format)]
        return _parse_json(text, stem, input_format)


def apply_chapters(transcript: Transcript, data: bytes, name: str) -> Transcript:
    """Label a transcript's stories from the bytes of the chapters file called ``name``."""
    with _naming(name):
        return chapters.label(transcript, source.as_typed(source.decode(data)))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: it is nested far deeper than any transcript.") from None


def _format_of(text: str, name: str) -> str | None:
    """None for JSON, whose format shows only once it is parsed."""
    if json_text.is_json(text):
        return None
    for input_format, (recognises, _) in _TEXT_FORMATS.items():
        if recognises(text):
            return input_format
    for opening, what in _FOREIGN.items():
        if re.match(opening, text.lstrip()):
            raise InputError(f"unknown format. This is {what}.")
    # A table with no text column gets the table's message.
    is_table = name.lower().endswith((".csv", ".tsv")) and re.search(r"[,;\t]\S", text[:1000])
    return "csv" if is_table else "text"


def _parse_json(text: str, stem: str, input_format: str | None) -> list[Transcript]:
    items = [
        (f"line {line}", item)
        for line, document in json_text.documents(text)
        for item in (document if isinstance(document, list) else [document])
    ]
    values = [value for _, value in items]
    is_corpus = any(isinstance(value, dict) and "sentences" in value for value in values)
    if input_format == "corpus" or (input_format is None and is_corpus):
        return [_record(*item) for item in items or [("line 1", [])]]
    # A list, or JSON Lines, holds segments.
    document = values[0] if len(values) == 1 and recognizers.format_of(values[0]) else values
    input_format = input_format or recognizers.format_of(document)
    if input_format is None and values and isinstance(values[0], dict) and "chapters" in values[0]:
        raise InputError(f"unknown format. This is {_CHAPTERS}.")
    if input_format is None:
        raise InputError(
            "unknown format. This JSON is not from Whisper, WhisperX, whisper.cpp or AWS "
            'Transcribe, nor a Podcasting 2.0 transcript, nor a corpus with "id" and "sentences".'
        )
    return [_assemble(stem, _JSON_FORMATS[input_format](document), input_format)]


def _record(where: str, record: Any) -> Transcript:
    with _naming(where):
        return corpus.from_record(record)


def _assemble(stem: str, reading: Reading, input_format: str) -> Transcript:
    return _with_words(assemble(stem, reading), input_format)


def _with_words(transcript: Transcript, input_format: str) -> Transcript:
    if not transcript.sentences:
        cause = f" ({transcript.warnings[0]})" if transcript.warnings else ""
        raise InputError(
            f"read as {input_format}, it holds no words{cause}. "
            "If that is not its format, pass --input-format."
        )
    return transcript
