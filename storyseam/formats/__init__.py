"""Read transcripts. The content decides the format."""

import gzip
import sys
from pathlib import Path

from storyseam.errors import InputError
from storyseam.formats import corpus
from storyseam.sentences import split_text
from storyseam.transcript import Transcript

INPUT_FORMATS = ("text", "corpus")


def read_all(path: str | Path, input_format: str | None = None) -> list[Transcript]:
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    return parse(data, "stdin" if path == "-" else str(path), input_format)


def read_labelled(path: str | Path, input_format: str | None = None) -> list[Transcript]:
    return read_all(path, input_format)


def parse(data: bytes, name: str, input_format: str | None = None) -> list[Transcript]:
    text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("utf-8-sig")
    if not text.strip():
        raise InputError(f"{name}: the file is empty.")
    if input_format == "corpus" or (input_format is None and text.startswith("{")):
        try:
            return corpus.read(text)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    return [Transcript(Path(name).stem, split_text(text))]
