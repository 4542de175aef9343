"""From a feed's bytes to its captions: plain lines, lines of JSON, WebVTT or SRT."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from storyseam.errors import InputError
from storyseam.formats import json_text
from storyseam.formats.captions.blocks import is_srt, is_vtt
from storyseam.formats.cues import Cue
from storyseam.formats.live.lines import MAX_LINE_CHARACTERS, Line, LineSplitter
from storyseam.formats.live.subtitles import SubtitleReader
from storyseam.formats.source import as_typed, decode
from storyseam.formats.times import TimeReader

#: Control characters, and a byte-order mark of UTF-16 in a feed that is not.
_NO_TEXT = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f\udc81\udc8d\udc8f\udc90\udc9d]|\udcff\udcfe|\udcfe\udcff"
)
_SURROGATE = re.compile("[\udc80-\udcff]")
#: What is left of a line of JSON that has lost its start, or JSON that is no object.
_BROKEN_JSON = re.compile(
    r'\{.*|(?:.*["\dl]\s*)?\},?|\],?|\[[\d"\[{].*|".*",?|"\w+":.*|null|true|false'
)
_PASTED = re.compile(r"```\w*|// .*")


class FeedReader:
    """Lines are plain text or JSON until a header or a cue's times show WebVTT or SRT.

    ``warn`` is told of each line that cannot be read.
    """

    def __init__(self, warn: Callable[[str], None], encoding: str | None = None) -> None:
        self._warn = warn
        self._lines = LineSplitter(encoding)
        self._subtitles: SubtitleReader | None = None
        #: A number is a caption, unless a cue's times follow it.
        self._held_number: str | None = None
        self._is_json = self._has_plain_text = False

    def add(self, data: bytes) -> Iterator[Cue]:
        """The captions that ``data`` completes. No data ends the input."""
        for line in self._lines.add(data):
            try:
                yield from self._read(line.number, _readable(line))
            except InputError as error:
                self._warn(f"line {line.number} is skipped: {error}")
        if not data:
            yield from self.flush()

    def flush(self) -> Iterator[Cue]:
        """What waits for the next line, when none comes."""
        if self._subtitles:
            yield from self._subtitles.flush()
        if self._held_number:
            yield Cue(self._held_number)
        self._held_number = None

    def _read(self, number: int, text: str) -> Iterator[Cue]:
        if self._subtitles is None and not self._is_json and (is_vtt(text) or is_srt(text)):
            self._subtitles, self._held_number = SubtitleReader(self._warn), None
        if self._subtitles:
            yield from self._subtitles.add(number, text)
        elif text := text.strip():
            if (self._is_json or not self._has_plain_text) and _PASTED.fullmatch(text):
                return
            yield from self.flush()
            if text in ("{", "[") and not self._is_json:
                self._is_json = True
                raise InputError("JSON must have each caption on one line, as `jq -c` writes it")
            if json_text.is_json(text) or (self._is_json and _BROKEN_JSON.fullmatch(text)):
                yield self._from_json(number, text)
            elif text.isdigit():
                self._held_number = text
            else:
                if self._is_json and not self._has_plain_text:
                    self._warn(f"line {number} is not JSON; such lines are read as plain text")
                self._has_plain_text = True
                yield Cue(text)

    def _from_json(self, number: int, text: str) -> Cue:
        try:
            record = json.loads(text.removesuffix(","))
        except (ValueError, RecursionError):
            raise InputError(f"its JSON is broken: {text[:60]!r}") from None
        cue = cue_of(record, lambda message: self._warn(f"line {number}: {message}"))
        self._is_json = True
        return cue


def cue_of(record: Any, warn: Callable[[str], None]) -> Cue:
    """A caption from its fields. A time may also be a clock time, a time code or an ISO date."""
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise InputError(f'it is no object with a "text": {record!r:.60}')
    given = [record.get("start"), record.get("end")]
    times = list(map(TimeReader(given, None), given))
    for value, time in zip(given, times, strict=True):
        if value is not None and time is None:
            warn(f"cannot read the time {value!r:.60}; the caption's words are kept")
    speaker = record.get("speaker")
    name = None if speaker is None else str(speaker)
    return Cue(as_typed(record["text"]).strip("\0"), times[0], times[1], name)


def _readable(line: Line) -> str:
    if line.text is None:
        raise InputError(f"it is longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
    # Line 21 pads with NUL, and so does a log that is emptied under its writer.
    text = as_typed(line.text).strip("\0")
    if _SURROGATE.search(text) and not _NO_TEXT.search(text):
        text = decode(text.encode(errors="surrogateescape"))
    if _NO_TEXT.search(text):
        raise InputError("it holds bytes that are no text. If they are, give --encoding")
    return text
