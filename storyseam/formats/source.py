"""From a source to its bytes, and from bytes to text."""

import codecs
import gzip
import io
import logging
import os
import re
import sys
import zlib
from pathlib import Path
from typing import IO, Any

from storyseam import storage
from storyseam.errors import InputError

#: A day's broadcast is 2 MB as captions, and 100 MB in the wordiest recognizer's JSON.
MAX_BYTES = 256 * 2**20

#: A path, a URL, a file's content, or an open file.
Source = str | os.PathLike[str] | bytes | IO[Any]

_BLOCK = 8 << 20
_SAMPLE = 4096
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
#: What Windows-1252 has beyond ASCII, less its no-break space.
_UPPER_HALF = "[\x81-\x9f\xa1-\xff\u0152-\u02dc\u2013-\u2122]+"
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")

# It warns of a binary file, which gets a message of ours.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def name_of(source: Source) -> str:
    """For messages, and for the transcript's id."""
    if isinstance(source, str | os.PathLike):
        return "stdin" if source == "-" else storage.shown(os.fspath(source))
    name = getattr(source, "name", None)
    return name if isinstance(name, str) else "text"


def load(source: Source) -> bytes:
    """Its bytes. ``-`` is standard input."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    try:
        if not isinstance(source, str | os.PathLike):
            return _rest_of(source)
        path = os.fspath(source)
        if "://" in path:
            with storage.open_file(path) as remote:
                return _rest_of(remote)
        if path == "-":
            if sys.stdin is None or sys.stdin.closed:
                raise InputError("it is closed. Pipe a transcript in, or name a file.")
            return sys.stdin.buffer.read(MAX_BYTES + 1)
        _check_size(Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except IsADirectoryError:
        raise InputError("this is a folder. Name the files in it.") from None
    except OSError as error:
        raise InputError(f"{error.strerror or error}. Check the path.") from None


def _rest_of(file: IO[Any]) -> bytes:
    """A stream may give less than it is asked for. Reading stops once it is past the limit."""
    if not hasattr(file, "read"):
        raise TypeError(f"Give a path, a URL, bytes or an open file, not {type(file).__name__}.")
    data = bytearray()
    try:
        while len(data) <= MAX_BYTES and (block := file.read(_BLOCK)):
            data += block.encode(errors="replace") if isinstance(block, str) else block
    except UnicodeDecodeError as error:
        raise InputError(f'it is not {error.encoding} text. Open it in the mode "rb".') from None
    return bytes(data)


def unpack(data: bytes) -> bytes:
    """The bytes inside gzipped data. Other data stays as it is."""
    _check_size(len(data))
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"its gzip data is broken: {error}. Copy it again.") from None
        _check_size(len(data))
    return data


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, with line feeds for line ends. Gzipped data is unpacked first.

    A byte-order mark outranks ``encoding``.
    """
    from bs4 import UnicodeDammit  # Slow to import, and text that is given in Python needs none.

    data = unpack(data)
    if encoding and not data.startswith(_BYTE_ORDER_MARKS):
        try:
            data = data.decode(encoding).encode()
        except UnicodeError as error:
            raise InputError(f"it is not in {encoding} ({error}). Correct --encoding.") from None
    if data in (b"", *_BYTE_ORDER_MARKS):
        raise InputError("the file is empty.")
    # Latin-1 takes the five bytes that Windows-1252 lacks.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if not text.strip():
        raise InputError("the file is empty.")
    if "\0" in text or len(_CONTROL.findall(text, 0, _SAMPLE)) > 4 + min(len(text), _SAMPLE) / 50:
        raise InputError(
            "this is a binary file, or UTF-16 with no byte-order mark. Transcribe audio and video "
            "first, and save a document as UTF-8 text."
        )
    if not str(decoded.original_encoding).startswith("utf"):
        # It may be UTF-8 but for a stray byte.
        from ftfy import fix_encoding

        text = fix_encoding(text)
        if _is_garbled(text[: 16 * _SAMPLE]):
            raise InputError(
                "it is not UTF-8, and makes no words as Windows-1252. Name its encoding with "
                "--encoding, such as cp1251, gbk or shift_jis."
            )
    return with_line_feeds(text)


def _is_garbled(text: str) -> bool:
    """Another script, read as Windows-1252, is runs of accented letters and signs."""
    sizes = [len(set(run)) for run in re.findall(_UPPER_HALF, text)]
    return sum(size for size in sizes if size > 2) > 10 + sum(sizes) / 4


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def as_typed(text: str) -> str:
    """Without what copying adds: a web page's no-break spaces and a terminal's colours."""
    return _COLOUR.sub("", text.replace("\xa0", " "))


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it holds more than the limit of {MAX_BYTES >> 20} MB. Split it.")
