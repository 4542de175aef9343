"""From bytes to lines. A read may end anywhere, also inside a character."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from storyseam.formats.options import check_encoding

#: Far more than any caption. Input with no line ends must not fill the memory.
MAX_LINE_CHARACTERS = 2**20

_LINE_END = re.compile(r"\r\n?|\n")
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Line(NamedTuple):
    number: int
    #: Bytes that the encoding lacks stand here as lone surrogates. None if it is past the limit.
    text: str | None


class LineSplitter:
    """UTF-8 unless ``encoding`` or a byte-order mark says otherwise."""

    def __init__(self, encoding: str | None = None) -> None:
        check_encoding(encoding or "utf-8")
        self._encoding = encoding
        self._decoder: codecs.IncrementalDecoder | None = None
        self._opening = b""
        self._unfinished: str | None = ""
        self._after_return = False
        self._number = 0

    def add(self, data: bytes) -> Iterator[Line]:
        """The lines that ``data`` completes. No data ends the input, and its last line."""
        is_last = not data
        if self._decoder is None:
            data = self._opening = self._opening + data
            if data in (b"\xff", b"\xfe") and not is_last:
                return
            self._decoder = _decoder_for(data, self._encoding)
        text = self._decoder.decode(data, is_last)
        if text:
            follows_return, self._after_return = self._after_return, text.endswith("\r")
            text = text.removeprefix("\n") if follows_return else text
        *whole, rest = _LINE_END.split(text)
        for part in whole:
            self._extend(part)
            yield self._finish()
        self._extend(rest)
        if is_last and self._unfinished != "":
            yield self._finish()

    def _extend(self, part: str) -> None:
        if self._unfinished is not None:
            joined = self._unfinished + part
            self._unfinished = joined if len(joined) <= MAX_LINE_CHARACTERS else None

    def _finish(self) -> Line:
        text, self._unfinished = self._unfinished, ""
        self._number += 1
        return Line(self._number, text and text.removeprefix("\ufeff"))


def _decoder_for(opening: bytes, encoding: str | None) -> codecs.IncrementalDecoder:
    encoding = encoding or ("utf-16" if opening.startswith(_UTF_16_MARKS) else "utf-8")
    is_utf_8 = codecs.lookup(encoding).name == "utf-8"
    return codecs.getincrementaldecoder(encoding)("surrogateescape" if is_utf_8 else "replace")
